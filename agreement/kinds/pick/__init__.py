"""Picks: alpha on the sentence, and on the tokens of a stretch."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agreement.display.document import Table
from agreement.figures.figure import Figure, figure_from
from agreement.figures.shapes import DocumentRow, Group, MarkedGroup
from agreement.figures.wording import MEASURES
from agreement.kinds.base import ListingKind, Panel, Raters, tile
from agreement.kinds.pick import figures, report, sums
from agreement.tallies.label_counts import Annotator, LabelCounts
from agreement.tallies.terms import People, Terms
from annotation.models import Member, ProjectDocument
from annotation.schemes.kinds import PickField


class Measures(ListingKind[PickField, figures.Summary]):
    measure = "krippendorff_alpha_jaccard"
    counted = "item"
    template = "agreement/dashboard_picks.html"

    def tally(
        self, document: ProjectDocument, judged: Mapping[int, Raters]
    ) -> list[figures.Picked]:
        return figures.of_document(document, self.field, judged)

    def summarize(self, group: str, study: LabelCounts) -> figures.Summary:
        return figures.of_field(group, study, self.field)

    def terms(self, document: str, tally: Any, people: People) -> Terms:
        return sums.terms(self.field, document, tally, people)

    def values(self, group: str, study: LabelCounts, summed: Terms) -> figures.Summary:
        return sums.values(group, study, self.field, summed)

    def compare(
        self, group: str, study: LabelCounts, pairs: Sequence[tuple[Annotator, Annotator]]
    ) -> Iterator[Figure]:
        for one, other in pairs:
            items = figures.compared(study, self.field, {one.id: 0, other.id: 1})
            if (result := figures.alpha(study, items, "jaccard")).n:
                yield figure_from(group, self.field.name, [one.name, other.name], result)

    def documents(self, study: LabelCounts) -> list[DocumentRow]:
        return figures.documents(study, self.field)

    def tables(self, groups: Sequence[MarkedGroup]) -> Iterator[Table]:
        return report.tables(self.field, self.summaries(groups))

    def methods(self, whole: Group, unit: str) -> Iterator[str]:
        return report.methods(self.field, self.summary(whole), unit)

    def panel(self, groups: Sequence[Group], viewer: Member, pair: str) -> Panel:
        tiles = [
            tile(f"{self.field.label}, {MEASURES[figure['measure']]}", figure)
            for figure in self.figures(groups[0])[:1]
        ]
        return {"tables": [each for each in self.tables(groups) if each.rows], "tiles": tiles}

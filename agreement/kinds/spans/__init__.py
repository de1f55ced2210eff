"""Spans: exact matches, kappa on their labels, and unitizing alpha."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agreement.display.document import Table
from agreement.figures.figure import Figure
from agreement.figures.shapes import DocumentRow, Group, MarkedGroup
from agreement.figures.wording import listed
from agreement.kinds.base import ListingKind, Panel, Raters, tile
from agreement.kinds.spans import figures, report, sums, tallies
from agreement.tallies.label_counts import Annotator, LabelCounts
from agreement.tallies.terms import People, Terms
from annotation.models import Member, ProjectDocument
from annotation.schemes.kinds import SpansField


class Measures(ListingKind[SpansField, figures.Summary]):
    measure = "span_f1"
    counted = "span"
    template = "agreement/dashboard_spans.html"

    def tally(self, document: ProjectDocument, judged: Mapping[int, Raters]) -> list[Any]:
        by_rater = {  # only models are scored against gold
            item: each.people | each.passes | each.models | (each.gold if each.models else {})
            for item, each in judged.items()
        }
        return tallies.of_document(document, self.field, by_rater)

    def summarize(self, group: str, study: LabelCounts) -> figures.Summary:
        return figures.of_field(group, study, self.field)

    def terms(self, document: str, tally: Any, people: People) -> Terms:
        return sums.terms(self.field, document, tally, people)

    def values(self, group: str, study: LabelCounts, summed: Terms) -> figures.Summary:
        return sums.values(group, study, self.field, summed)

    def compare(
        self, group: str, study: LabelCounts, pairs: Sequence[tuple[Annotator, Annotator]]
    ) -> list[Figure]:
        items = figures.items_of(study, self.field)
        found = (figures.of_pair(group, study, self.field, items, *pair) for pair in pairs)
        return [each["f1"] for each in found if each["items"]]

    def documents(self, study: LabelCounts) -> list[DocumentRow]:
        return figures.documents(study, self.field)

    def tables(self, groups: Sequence[MarkedGroup]) -> Iterator[Table]:
        return report.tables(self.field, self.summaries(groups))

    def panel(self, groups: Sequence[Group], viewer: Member, pair: str) -> Panel:
        alpha = self.summary(groups[0])["unitizing"]
        tiles = [tile(f"{self.field.label}, unitizing α", alpha)] if alpha["n"] else []
        return super().panel(groups, viewer, pair) | {"tiles": tiles}

    def methods(self, whole: Group, unit: str) -> Iterator[str]:
        if self.summary(whole)["pairs"] or not whole["workers"]:
            yield (
                "Two spans match if both their ends do. For each pair we report the share of each "
                "annotator’s spans that the other matched, span F1, and for labelled spans "
                "Cohen’s κ (Cohen, 1960) over the matches alone."
            )
            if others := [f"“{each.label}”" for each in tallies.compared_attributes(self.field)]:
                yield f"For {listed(others)}, we report the share of matches with the same value."
        yield (
            "Unitizing α (Krippendorff, 2004) runs over tokens, after merging one annotator’s "
            f"overlapping spans of a label; the {unit}s with the usual number of "
            "judgments are laid end to end, and the k-th judgment of each is rater k."
        )

"""Links: relation F1, and apart from it the ends, the linking and the labels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agreement.display.document import Table
from agreement.figures.figure import Figure
from agreement.figures.shapes import DocumentRow, Group, MarkedGroup
from agreement.kinds.base import ListingKind, Panel, Raters, tile
from agreement.kinds.relations import figures, report, sums, tallies
from agreement.tallies.label_counts import Annotator, LabelCounts
from agreement.tallies.terms import People, Terms
from annotation.models import Member, ProjectDocument
from annotation.schemes.kinds import RelationsField
from annotation.work import blind


class LinksPanel(Panel):
    diagnosis: list[Table]
    lowest: list[figures.Lowest]


class Measures(ListingKind[RelationsField, figures.Summary]):
    measure = figures.RELATION_F1
    counted = "link"
    template = "agreement/dashboard_relations.html"
    aside = "agreement/dashboard_relations_aside.html"

    def tally(self, document: ProjectDocument, judged: Mapping[int, Raters]) -> list[Any]:
        return tallies.of_document(document.project.scheme, self.field, judged)

    def summarize(self, group: str, study: LabelCounts) -> figures.Summary:
        return figures.of_field(group, study, self.field)

    def terms(self, document: str, tally: Any, people: People) -> Terms:
        return sums.terms(tally, people)

    def values(self, group: str, study: LabelCounts, summed: Terms) -> figures.Summary:
        return sums.values(group, study, self.field, summed)

    def compare(
        self, group: str, study: LabelCounts, pairs: Sequence[tuple[Annotator, Annotator]]
    ) -> list[Figure]:
        rows = figures.rows_by_pair(study, self.field)
        found = figures.of_pairs(group, study, self.field, rows, pairs)
        return [figure for each in found if each["items"] for figure in each["by_measure"].values()]

    def documents(self, study: LabelCounts) -> list[DocumentRow]:
        return figures.documents(study, self.field)

    def tables(self, groups: Sequence[MarkedGroup]) -> Iterator[Table]:
        return report.tables(self.field, self.summaries(groups))

    def methods(self, whole: Group, unit: str) -> Iterator[str]:
        return report.methods(self.field, self.summary(whole))

    def panel(self, groups: Sequence[Group], viewer: Member, pair: str) -> LinksPanel:
        summary = self.summary(groups[0])
        f1 = summary["everyone"]["by_measure"][self.measure]
        lowest = summary.get("lowest", [])
        listed = blind.items_for(viewer).filter(pk__in=[row["item"] for row in lowest])
        visible = set(listed.values_list("pk", flat=True))
        return {
            "tiles": [tile(f"{self.field.label}, relation F1", f1)] if f1["n"] else [],
            "tables": list(self.tables(groups)),
            "diagnosis": list(report.diagnosis(self.field, summary)),
            "lowest": [row for row in lowest if row["item"] in visible],
        }

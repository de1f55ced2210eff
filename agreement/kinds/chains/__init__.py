"""Coreference chains: the scores of the shared tasks, and alpha with MASI."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agreement.display.document import Table
from agreement.figures.figure import Figure
from agreement.figures.shapes import DocumentRow, Group, MarkedGroup
from agreement.kinds.base import Kind, Panel, Raters
from agreement.kinds.chains import figures, panel, report, sums, tallies
from agreement.tallies.label_counts import Annotator, LabelCounts
from agreement.tallies.terms import People, Terms
from annotation.models import Member, ProjectDocument
from annotation.schemes.kinds import ChainsField


class Measures(Kind[ChainsField, figures.Summary]):
    measure = "conll_f1"
    counted = "mention"
    template = "agreement/dashboard_chains.html"
    aside = "agreement/dashboard_chains_aside.html"

    def tally(self, document: ProjectDocument, judged: Mapping[int, Raters]) -> list[Any]:
        return tallies.of_document(document.project.scheme, self.field, judged)

    def summarize(self, group: str, study: LabelCounts) -> figures.Summary:
        return figures.of_field(group, study, self.field)

    def terms(self, document: str, tally: Any, people: People) -> Terms:
        return sums.terms(tally, people)

    def values(self, group: str, study: LabelCounts, summed: Terms) -> figures.Summary:
        return sums.values(group, study, self.field, summed)

    def figures(self, group: Group) -> Iterator[Figure]:
        summary = self.summary(group)
        if len(summary["pairs"]) != 1 or summary["has_crowd"]:  # or it repeats the one pair's
            yield from summary["alphas"].values()
        yield from figures.listed(summary["pairs"])

    def gold_figures(self, group: Group) -> Iterator[Figure]:
        return figures.listed(self.summary(group)["gold"])

    def compare(
        self, group: str, study: LabelCounts, pairs: Sequence[tuple[Annotator, Annotator]]
    ) -> Iterator[Figure]:
        found = figures.of_pairs(group, study, self.field, pairs)
        return figures.listed(figures.met(found))

    def documents(self, study: LabelCounts) -> list[DocumentRow]:
        return figures.documents(study, self.field)

    def tables(self, groups: Sequence[MarkedGroup]) -> Iterator[Table]:
        return report.tables(self.field, self.summaries(groups))

    def methods(self, whole: Group, unit: str) -> Iterator[str]:
        return report.methods(self.summary(whole), unit)

    def panel(self, groups: Sequence[Group], viewer: Member, pair: str) -> Panel:
        return panel.arrange(self.field, self.summaries(groups), viewer, pair)

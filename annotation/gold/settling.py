"""Act on the outcomes of a document's items: store gold, offer tie-breaks, move items on."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.gold.cases import Case, GoldRow
from annotation.gold.outcomes import Outcome, Policy
from annotation.models import Gold, Project, ProjectDocument
from annotation.work import stages, tiebreak


@dataclass(frozen=True)
class Settlement:
    """A document's items by their ids, as they were read and as they were decided."""

    document: ProjectDocument
    cases: dict[int, Case]
    outcomes: dict[int, Outcome]

    def only(self, items: Sequence[int]) -> "Settlement":
        outcomes = {item: self.outcomes[item] for item in items}
        return Settlement(self.document, {item: self.cases[item] for item in items}, outcomes)


def work_out(document: ProjectDocument, cases: dict[int, Case], policy: Policy) -> Settlement:
    """Writes nothing, so it can take its time outside a transaction."""
    return Settlement(document, cases, {item: policy.outcome(case) for item, case in cases.items()})


def carry_out(settlement: Settlement, project: Project, policy: Policy) -> None:
    """The caller's transaction must hold the project's lock."""
    _store_gold(settlement, policy)
    if policy.tie_breaks.is_on:
        tied = [item for item, outcome in settlement.outcomes.items() if outcome.needs_tie_break]
        tiebreak.offer(settlement.document, policy.tie_breaks, tied)
    if policy.scheme.stages:
        stages.advance(settlement.document, project)


def _store_gold(settlement: Settlement, policy: Policy) -> None:
    """Gold that was set meanwhile stands: it is neither deleted nor, by the conflict, replaced."""

    def content(row: GoldRow | None) -> object:
        return row and (policy.values(row.values), row.source, row.confidence)

    outdated, voted = {}, []
    for item, outcome in settlement.outcomes.items():
        before, after = settlement.cases[item].gold, outcome.gold
        if before == after or content(before) == content(after):
            continue
        if before:
            outdated[item] = before.basis
        if after:
            values, confidence = policy.values(after.values), after.confidence
            voted.append(
                Gold(item_id=item, values=values, confidence=confidence, source=after.source)
            )
    if outdated:
        bases = set(outdated.values())
        Gold.objects.filter(item__in=outdated, basis__in=bases, ruling=None).delete()
    Gold.objects.bulk_create(voted, ignore_conflicts=True)

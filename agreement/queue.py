"""The adjudicator's queue: which items are in it, and in what order."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from agreement.models import QueueEntry
from annotation import blind
from annotation.models import Item, Member

RULED = Q(item__gold__ruling__isnull=False)
CHANGED = RULED & ~Q(basis=F("item__gold__ruling__basis"))
CALLS_FOR_RULING = Q(flagged=True) | Q(vote=QueueEntry.Vote.UNSETTLED)


@dataclass(frozen=True)
class Status:
    label: str
    condition: Q


STATUSES = {
    "open": Status("To decide", (~RULED & CALLS_FOR_RULING) | CHANGED),
    "flagged": Status("Flagged", Q(flagged=True)),
    "changed": Status("Look again", CHANGED),
    "waiting": Status("Awaiting judgments", ~RULED & Q(vote=QueueEntry.Vote.WAITING)),
    "outvoted": Status(
        "Settled by majority", ~RULED & Q(vote=QueueEntry.Vote.SETTLED) & ~Q(split="")
    ),
    "ruled": Status("Ruled", RULED),
    "all": Status("All", Q(pk__isnull=False)),
}


@dataclass(frozen=True)
class Queue:
    member: Member
    status: str = "open"
    field: str = ""
    genre: str = ""
    document: int | None = None
    stage: int | None = None

    def entries(self) -> QuerySet[QueueEntry]:
        chosen = self._of_any_status().filter(STATUSES[self.status].condition)
        return chosen.order_by("document", "item__number", "item__stage")

    def counts(self) -> dict[str, int]:
        each = {f"n_{name}": Count("pk", filter=s.condition) for name, s in STATUSES.items()}
        counts = self._of_any_status().aggregate(**each)
        return {name: counts[f"n_{name}"] for name in STATUSES}

    def after(self, item: Item) -> int | None:
        """The next item's id, going round to the start."""
        others = self.entries().exclude(item=item).values_list("pk", flat=True)
        return others.filter(_beyond(item, "gt")).first() or others.first()

    def before(self, item: Item) -> int | None:
        return self.entries().filter(_beyond(item, "lt")).values_list("pk", flat=True).last()

    def _of_any_status(self) -> QuerySet[QueueEntry]:
        entries = QueueEntry.objects.filter(
            document__project=self.member.project_id, item__retired_at=None
        ).exclude(item__in=blind.owed_items(self.member))
        if self.field:
            entries = entries.filter(split__contains=f",{self.field},")
        if self.genre:
            entries = entries.filter(document__metadata__genre=self.genre)
        if self.document:
            entries = entries.filter(document=self.document)
        if self.stage is not None:
            entries = entries.filter(item__stage=self.stage)
        return entries


def _beyond(item: Item, side: str) -> Q:
    """The entries on one side of the item, in the queue's order."""
    by_stage = Q(item__number=item.number, **{f"item__stage__{side}": item.stage})
    by_number = Q(**{f"item__number__{side}": item.number}) | by_stage
    return Q(**{f"document__{side}": item.document_id}) | Q(by_number, document=item.document_id)

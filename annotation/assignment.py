"""Hand out passages: automatically with balanced pairings, or as a lead has assigned them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet, Sum

from accounts.errors import Refused
from annotation import batches, eligibility
from annotation.models import Assignment, Batch, Member, Passage, Project, ProjectDocument

# Reading on in one document is worth this many passages of imbalance with its other annotator.
SAME_DOCUMENT_SLACK = 2


@dataclass(frozen=True)
class Outlook:
    """How an annotator's work stands."""

    submitted: int
    open: int
    available: int
    expected: int
    waiting: bool
    next_repeat_at: datetime | None


def may_work(member: Member) -> bool:
    active = member.is_annotator and member.state == Member.State.ACTIVE
    return active and not member.project.is_paused


def annotators(project: Project) -> QuerySet[Member]:
    """The people of the team who can be given work now."""
    return project.members.filter(
        is_annotator=True, is_worker=False, state=Member.State.ACTIVE, kind=Member.Kind.PERSON
    ).order_by("name")


def next_batch(member: Member) -> Batch | None:
    """The batch that the member has open, or else a new one, or None if there is no work."""
    while may_work(member):
        if batch := member.batches.filter(state=Batch.State.OPEN).order_by("pk").first():
            return batch
        batches.release_abandoned(member.project)
        choices = (_best(member, eligibility.free(offer)) for offer in eligibility.offers(member))
        passage = next(filter(None, choices), None)
        if passage is None:
            break
        if batch := batches.take(passage, member):
            return batch
    return None


def outlook(member: Member) -> Outlook:
    states = Counter(member.batches.values_list("state", flat=True))
    *personal, shared = offers = eligibility.offers(member)
    counts = [eligibility.free(offer).count() for offer in offers]
    places = eligibility.free(shared).aggregate(n=Sum(F("overlap") - F("taken"), default=0))["n"]
    colleagues = annotators(member.project).exclude(user=None).count()
    to_come = sum(counts[: len(personal)]) + min(counts[-1], -(-places // max(colleagues, 1)))
    return Outlook(
        submitted=states[Batch.State.SUBMITTED],
        open=states[Batch.State.OPEN],
        available=sum(counts),
        expected=states[Batch.State.SUBMITTED] + states[Batch.State.OPEN] + to_come,
        waiting=any(offer.filter(batches__state=Batch.State.OPEN).exists() for offer in offers),
        next_repeat_at=eligibility.next_repeat_at(member),
    )


@transaction.atomic
def assign(
    project: Project,
    people: Collection[Member],
    *,
    document: ProjectDocument | None = None,
    genre: str = "",
) -> None:
    """Reserve a document or a genre for these people. With nobody, it is open to all again."""
    Assignment.objects.filter(member__project=project, document=document, genre=genre).delete()
    for member in people:
        member.assignments.create(document=document, genre=genre)


@transaction.atomic
def reassign(batch: Batch, successor: Member | None) -> None:
    """Take an open batch from its annotator, who keeps the drafts, for another or for the pool."""
    if not batches.release(batch):
        raise Refused("Only an open batch can be reassigned.")
    if successor is None:
        return
    offers = eligibility.offers(successor, by_hand=True)
    allowed = any(offer.filter(pk=batch.passage_id).exists() for offer in offers)
    if not allowed or not batches.take(batch.passage, successor):
        raise Refused(
            f"{successor.name} cannot take this passage: they have worked on it, "
            "are still in training, or it belongs to a round that is not open to them."
        )


def _best(member: Member, free: QuerySet[Passage]) -> Passage | None:
    """Prefer own drafts; then even pairings, the document just read, and joining someone."""
    if with_drafts := free.filter(batches__member=member).order_by("pk").first():
        return with_drafts
    last = member.batches.order_by("pk").values_list("passage__document", flat=True).last()
    fresh = free.filter(taken=0).order_by("pk")
    begun = list(free.filter(taken__gt=0).order_by("pk")[:30])
    candidates = [*begun, *free.filter(document=last or 0).order_by("pk")[:2], *fresh[:1]]
    if not candidates:
        return None
    excess = _excess_pairings(member, candidates, backlog=len(begun))

    def rank(passage: Passage) -> tuple[object, ...]:
        same = passage.document_id == last
        uneven = excess[passage.pk] > (SAME_DOCUMENT_SLACK if same else 0)
        return uneven, not same, -passage.taken, excess[passage.pk], passage.pk

    return min(candidates, key=rank)


def _excess_pairings(member: Member, passages: list[Passage], backlog: int) -> dict[int, int]:
    """For each passage: how much more the member has shared with its annotators than with some."""
    holding = Batch.objects.filter(
        member__in=annotators(member.project), passage__overlap__lt=Passage.UNLIMITED
    ).exclude(state=Batch.State.RELEASED)
    others = holding.exclude(member=member)
    colleagues = set(others.values_list("member", flat=True).distinct())
    excess: dict[int, int] = defaultdict(int)
    # A pile of half-done passages means that someone is away; waiting for them would hide kappa.
    if backlog <= 2 * len(colleagues):
        together = others.filter(passage__in=holding.filter(member=member).values("passage"))
        shared = Counter(together.values_list("member", flat=True))
        least = min((shared[colleague] for colleague in colleagues), default=0)
        for passage, holder in others.filter(passage__in=passages).values_list("passage", "member"):
            excess[passage] += shared[holder] - least
    return excess

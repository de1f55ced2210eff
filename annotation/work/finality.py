"""When a submission is final: somebody has built on it, or its annotator may have seen more."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import Signal

from annotation.models import Batch, Gold, Item, Judgment, Member, Passage, Round, Ruling
from annotation.work import blind
from common.bulk import insert_rows
from common.translation import tr

asking_who_builds_on = Signal()
"""Sent with `items`. A listener that keeps work of its own on them answers with a reason."""


def reason(batch: Batch) -> str | None:
    """Why the annotator cannot take this submitted batch back, if there is a reason."""
    items = Item.objects.current().filter(judgments__batch=batch)
    for reasons in (_of_its_kind(batch), _built_on(batch, items), _shown(batch)):
        if first := next(reasons, None):
            return first
    return None


def _of_its_kind(batch: Batch) -> Iterator[str]:
    member, kind = batch.member, batch.passage.round.kind
    if member.is_worker:  # The same for every batch, or it would give the gold questions away.
        yield tr("Your answers count towards your trust as soon as you submit them.")
    if not member.is_annotator or member.state != Member.State.ACTIVE or member.project.is_paused:
        yield tr("A lead has paused your work.")
    if kind == Round.Kind.TRAINING:
        yield tr("You have been shown the answers.")
    if kind == Round.Kind.REPEAT:
        yield tr("Your first pass has been open to you since.")
    if not batch.submission:
        yield tr("Its labels were imported.")


def _built_on(batch: Batch, items: QuerySet[Item]) -> Iterator[str]:
    saw_it = batch.judgments.filter(item=OuterRef("item"), submitted_at__lte=OuterRef("made_at"))
    if Ruling.objects.filter(Exists(saw_it), item__in=items, undone_at=None).exists():
        yield tr("An adjudicator has ruled on it.")
    yield from (why for _, why in asking_who_builds_on.send(Batch, items=items) if why)
    if Gold.objects.filter(item__in=items, source=Gold.Source.MODEL).exists():
        yield tr("A lead has estimated gold from it.")
    others = Judgment.objects.filter(item__in=items).exclude(batch=batch)
    held = others.exclude(batch__state=Batch.State.RELEASED)
    if held.filter(round__kind=Round.Kind.TIE_BREAK).exists():
        yield tr("It has gone to a tie-break.")
    if Passage.objects.questions().filter(items__in=items).exists():
        yield tr("It has become a gold question for the crowd.")
    same_place = items.filter(begin=OuterRef("begin"), stage__lt=OuterRef("stage"))
    later = Item.objects.current().filter(Exists(same_place), document=batch.passage.document_id)
    if later.filter(Q(judgments__isnull=False) | Q(gold__isnull=False)).exists():
        yield tr("Work on the next stage has begun.")
    repeat = batch.passage.followers.filter(round__kind=Round.Kind.REPEAT, round__is_on=True)
    if repeat.exists() or others.filter(round__kind=Round.Kind.REPEAT, member=batch.member):
        yield tr("It is your first pass in the repeat round.")


def _shown(batch: Batch) -> Iterator[str]:
    member, own = batch.member, batch.judgments.filter(item__retired_at=None)
    if member.reviews and _beside_others(own, member).exists():
        yield tr("Other people’s labels on it have been open to you since.")
    if member.project.gives_feedback and _with_feedback(own, member).exists():
        yield tr("Feedback on it has been open to you since.")
    if batch.passage.seen_by.filter(pk=member.pk).exists():
        yield tr("Feedback or other people’s labels on it have been open to you.")


def before_hiding(member: Member) -> None:
    """The member may be about to lose sight of feedback or labels. What was seen stays seen."""
    unmarked = member.batches.filter(state=Batch.State.SUBMITTED).exclude(passage__seen_by=member)
    # Batch by batch, since the first judgment usually settles it.
    own = Judgment.objects.filter(batch=OuterRef("pk"), item__retired_at=None)
    for could_see, seen in [
        (member.reviews, _beside_others),
        (member.project.gives_feedback, _with_feedback),
    ]:
        if could_see:
            ids = list(unmarked.filter(Exists(seen(own, member))).values_list("passage"))
            insert_rows(Passage.seen_by.through, ["passage_id"], ids, member_id=member.pk)


def _beside_others(own: QuerySet[Judgment], member: Member) -> QuerySet[Judgment]:
    # Drafts count too: a reviewer can read them in an item's history.
    labelled = _others(member).exclude(revision=0, submitted_at=None)
    gold = Gold.objects.filter(item=OuterRef("item")).exclude(source__in=Gold.VOTED)
    return own.filter(Exists(labelled) | Exists(gold))


def _with_feedback(own: QuerySet[Judgment], member: Member) -> QuerySet[Judgment]:
    # Gold lapses when a colleague's work goes back, but it may have been seen before.
    lapsed = _others(member).filter(submitted_at=None).exclude(batch__submission="")
    released = blind.feedback_for(member).filter(item=OuterRef("item"))
    return own.filter(Exists(released) | Exists(lapsed))


def _others(member: Member) -> QuerySet[Judgment]:
    return Judgment.objects.filter(item=OuterRef("item")).exclude(member=member)

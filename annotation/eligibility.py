"""Which passages an annotator may take, round by round."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import stages, training
from annotation.models import Assignment, Batch, Judgment, Member, Passage, Round


def offers(member: Member, *, by_hand: bool = False) -> list[QuerySet[Passage]]:
    """What the member could be given, places free or not, from the most urgent round down.

    A lead who hands a passage over `by_hand` is not bound by the standing assignments.
    """
    if training.is_required_of(member):
        return [_not_had(member, Round.Kind.TRAINING)]
    main = _main(member) if by_hand else _main(member).filter(_assigned_to(member))
    if member.is_worker:
        return [main.exclude(pk__in=Passage.objects.questions().values("follows"))]
    return [_tie_breaks(member), _repeats(member), main]


def questions(worker: Member) -> QuerySet[Passage]:
    """Gold questions that the worker has not met, as such or as ordinary work."""
    had = worker.batches.exclude(state=Batch.State.RELEASED).values("passage")
    asked = _not_had(worker, Round.Kind.QUESTION).filter(overlap=Passage.UNLIMITED)
    return asked.exclude(follows__in=had).exclude(items=None)


def free(passages: QuerySet[Passage]) -> QuerySet[Passage]:
    return passages.filter(taken__lt=F("overlap"))


def next_repeat_at(member: Member) -> datetime | None:
    """When the waiting time ends for the first of the member's repeat passages."""
    to_repeat = _not_had(member, Round.Kind.REPEAT).values("follows")
    first = member.batches.filter(passage__in=to_repeat).aggregate(at=Min("submitted_at"))["at"]
    return first + _wait(member) if first else None


def _not_had(member: Member, kind: Round.Kind) -> QuerySet[Passage]:
    passages = Passage.objects.filter(
        round__project=member.project_id,
        round__kind=kind,
        round__is_on=True,
        document__is_live=True,
    )
    had = member.batches.exclude(state=Batch.State.RELEASED)
    passages = passages.exclude(pk__in=had.values("passage"))
    if member.project.scheme.stages and kind != Round.Kind.TRAINING:
        passages = passages.filter(stages.open_to(member), ~Exists(_told_the_answer(member)))
    return passages


def _told_the_answer(member: Member) -> QuerySet[Judgment]:
    """A later stage shows what an earlier one agreed on, so there is no going back."""
    return member.judgments.filter(
        item__stage__gt=OuterRef("stage"),
        item__document=OuterRef("document"),
        item__document__items__passages=OuterRef("pk"),
        item__document__items__begin=F("item__begin"),
    )


def _main(member: Member) -> QuerySet[Passage]:
    # Whoever has broken a passage's ties already has a vote on its items.
    broke_ties = member.batches.filter(passage__follows=OuterRef("pk"))
    return _not_had(member, Round.Kind.MAIN).filter(~Exists(broke_ties))


def _assigned_to(member: Member) -> Q:
    """An assignment of a document beats one of its genre, which beats the automatic way."""
    project = member.project
    rows = Assignment.objects.filter(member__project=project).values_list(
        "document", "genre", "member"
    )
    people = defaultdict(set)
    for document, genre, assignee in rows:
        people[document or genre].add(assignee)
    if not people and project.assigns_automatically:
        return Q()
    anyone = {member.pk} if project.assigns_automatically else set()
    return Q(
        document__in=[
            pk
            for pk, metadata in project.documents.values_list("pk", "metadata")
            if member.pk in (people.get(pk) or people.get(metadata.get("genre")) or anyone)
        ]
    )


def _tie_breaks(member: Member) -> QuerySet[Passage]:
    if member.reviews:  # they may have seen the labels in dispute
        return Passage.objects.none()
    judged = member.judgments.submitted().filter(batch__passage=OuterRef("follows"))
    holds_place = member.batches.filter(passage=OuterRef("follows"), state=Batch.State.OPEN)
    return _not_had(member, Round.Kind.TIE_BREAK).filter(~Exists(judged), ~Exists(holds_place))


def _repeats(member: Member) -> QuerySet[Passage]:
    rested = member.batches.filter(submitted_at__lte=timezone.now() - _wait(member))
    return _not_had(member, Round.Kind.REPEAT).filter(follows__in=rested.values("passage"))


def _wait(member: Member) -> timedelta:
    return timedelta(days=member.project.round(Round.Kind.REPEAT).wait_days)

"""Which passages an annotator may take, round by round."""

from datetime import datetime, timedelta

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.models import Assignment, Batch, Judgment, Member, Passage, Project, Round
from annotation.models.work import FREE, PassageQuerySet
from annotation.work import sightings, stages, training
from annotation.work.conditions import NOT_HAD, where

FULLEST_FIRST = ("-taken", "-stage", "pk")
"""An order of free passages that an index has ready."""

# Whoever has had a passage that follows this one, such as its tie-break, has met its items.
NOT_MET = """NOT EXISTS (
    SELECT 1 FROM annotation_passage later JOIN annotation_batch had ON had.passage_id = later.id
    WHERE later.follows_id = {passage} AND had.member_id = {member}
)"""


def offers(member: Member, *, by_hand: bool = False) -> list[QuerySet[Passage]]:
    """What the member could be given, places free or not, from the most urgent round down.

    A lead who hands a passage over `by_hand` is not bound by the standing assignments.
    """
    rounds = {each.kind: each for each in member.project.rounds.all()}
    if rounds[Round.Kind.TRAINING].is_on and training.is_required_of(member):
        return [_not_had(member, rounds[Round.Kind.TRAINING])]
    main = _main(member, rounds).filter(sightings.unseen_by(member))
    if not by_hand:
        main = main.filter(_assigned_to(member.project, member.assignments.all()))
    if member.is_worker:
        asked = Passage.objects.questions().filter(round=rounds[Round.Kind.QUESTION])
        return [main.exclude(pk__in=asked.values("follows"))]
    personal = {
        Round.Kind.TIE_BREAK: _tie_breaks,
        Round.Kind.SECOND: _second_looks,
        Round.Kind.REPEAT: _repeats,
    }
    running = {kind for kind, round in rounds.items() if round.is_on}
    return [
        *(offer(member, rounds[kind]) for kind, offer in personal.items() if kind in running),
        main,
    ]


def for_new_worker(project: Project) -> QuerySet[Passage]:
    """The work, places free or not, that someone who came through the study link now would get."""
    main = project.main_round.passages.filter(stage__in=stages.of_the_crowd(project))
    asked = Passage.objects.questions().filter(round__project=project)
    unassigned = main.filter(
        _assigned_to(project, Assignment.objects.none()), document__is_live=True
    )
    return unassigned.exclude(pk__in=asked.values("follows"))


def questions(worker: Member) -> QuerySet[Passage]:
    """Gold questions that the worker has not met, as such or as ordinary work."""
    had = worker.batches.exclude(state=Batch.State.RELEASED).values("passage")
    asked = _not_had(worker, worker.project.round(Round.Kind.QUESTION)).questions()
    return asked.exclude(follows__in=had).exclude(items=None)


def withheld(member: Member) -> QuerySet[Passage]:
    """Free passages that would be the member's to take, had their labels not been open to them."""
    rounds = {each.kind: each for each in member.project.rounds.all()}
    seen = _main(member, rounds).filter(seen_by=member)
    return free(seen.filter(_assigned_to(member.project, member.assignments.all())))


def free(passages: QuerySet[Passage]) -> QuerySet[Passage]:
    return passages.filter(FREE)


def next_repeat_at(member: Member) -> datetime | None:
    """When the waiting time ends for the first of the member's repeat passages."""
    round = member.project.round(Round.Kind.REPEAT)
    to_repeat = _not_had(member, round).repeats().values("follows")
    first = member.batches.filter(passage__in=to_repeat).aggregate(at=Min("submitted_at"))["at"]
    return first + timedelta(days=round.wait_days) if first else None


def _not_had(member: Member, round: Round) -> PassageQuerySet:
    if not round.is_on:
        return Passage.objects.none()
    passages = Passage.objects.filter(where(NOT_HAD, member), round=round, document__is_live=True)
    if member.project.scheme.stages and round.kind != Round.Kind.TRAINING:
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


def _main(member: Member, rounds: dict[str, Round]) -> QuerySet[Passage]:
    return _not_had(member, rounds[Round.Kind.MAIN]).filter(where(NOT_MET, member))


def _assigned_to(project: Project, theirs: QuerySet[Assignment]) -> Q:
    """An assignment of a document beats one of its genre, which beats the automatic way."""
    given = Assignment.objects.filter(member__project=project)
    genres = set(given.values_list("genre", flat=True).distinct())
    if not genres and project.assigns_automatically:
        return Q()
    documents = Q(document__in=given.exclude(document=None).values("document"))
    own = Q(document__in=theirs.exclude(document=None).values("document"))
    own_genres = set(theirs.values_list("genre", flat=True))
    by_genre = _of_genres(project, own_genres)
    if project.assigns_automatically:
        by_genre = ~_of_genres(project, genres - own_genres)
    return own | (~documents & by_genre)


def _of_genres(project: Project, genres: set[str]) -> Q:
    named = project.documents.annotate(of=Cast(KT("metadata__genre"), TextField()))
    return Q(document__in=named.filter(of__in=genres - {""}).values("pk"))


def _tie_breaks(member: Member, round: Round) -> QuerySet[Passage]:
    if member.reviews:  # they may have seen the labels in dispute
        return Passage.objects.none()
    own = Judgment.objects.by(member)
    judged = own.submitted().filter(batch__passage=OuterRef("follows"))
    looks = Passage.objects.filter(follows=OuterRef("follows"), round__kind=Round.Kind.SECOND)
    looked = looks.filter(Exists(own.filter(batch__passage=OuterRef("pk"))))
    holds_place = member.batches.filter(passage=OuterRef("follows"), state=Batch.State.OPEN)
    return _not_had(member, round).filter(
        *(~Exists(each) for each in (judged, looked, holds_place)),
        sightings.unseen_by(member, "follows"),
    )


def _second_looks(member: Member, round: Round) -> QuerySet[Passage]:
    if member.reviews:  # they may have seen the first labels
        return Passage.objects.none()
    met = member.judgments.filter(item__passages=OuterRef("pk"))
    elsewhere = met.filter(~Q(batch__passage=OuterRef("pk")))
    offered = _not_had(member, round).filter(_assigned_to(member.project, member.assignments.all()))
    return offered.filter(~Exists(elsewhere), sightings.unseen_by(member, "follows"))


def _repeats(member: Member, round: Round) -> QuerySet[Passage]:
    long_ago = timezone.now() - timedelta(days=round.wait_days)
    rested = member.batches.filter(passage=OuterRef("follows"), submitted_at__lte=long_ago)
    return _not_had(member, round).repeats().filter(Exists(rested))

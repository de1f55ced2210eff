"""A worker's trust is the share of gold questions that they got right. Too little stops them."""

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest, Least

from annotation.crowd import chance, questions
from annotation.items import changes
from annotation.models import Batch, Crowd, Item, Judgment, Member, Passage, Project, Round, Worker
from annotation.schemes import Values
from annotation.work import batches, eligibility, sightings, training
from common.errors import Refused
from common.translation import tr


@transaction.atomic
def submit(batch: Batch, key: str, builds_on: dict[int, str]) -> None:
    """Hand in a worker's batch. The reply is the same whether or not it was a question."""
    member = batch.member
    # With the turn, no batch slips in after `stop` has set the rest aside.
    changes.lock_project(member.project_id)
    if not _working(member).exists():
        if batch.submission == key:
            return
        raise Refused(tr("Your part in this study has ended."))
    batches.submit(batch, key, builds_on)
    if batch.passage.round.kind == Round.Kind.QUESTION:
        # Read afresh: a lead may have vouched for them while we waited for the turn.
        rescore(Worker.objects.select_related("member__project", "crowd").get(member=member))


@transaction.atomic
def rescore(worker: Worker, key: dict[int, Values] | None = None) -> None:
    """Count again from the stored judgments, so that an answer sent five times counts once."""
    member, project = worker.member, worker.member.project
    changes.lock_project(project.pk)
    key = questions.answers(project) if key is None else key
    answered = member.judgments.filter(
        round__kind=Round.Kind.QUESTION, item__in=key, batch__state=Batch.State.SUBMITTED
    )
    marks = [
        training.is_right(project.scheme, values, key[item])
        for item, values in answered.values_list("item", "values")
    ]
    worker.questions_answered, worker.questions_right = len(marks), sum(marks)
    worker.save(update_fields=["questions_answered", "questions_right"])
    member.trust = sum(marks) / len(marks) if marks else 1
    moved = (
        Member.objects.filter(pk=member.pk).exclude(trust=member.trust).update(trust=member.trust)
    )
    if is_failing(worker):
        stop(worker)
    elif moved and project.vote == Project.Vote.WEIGHTED:
        _announce(member)


def is_failing(worker: Worker) -> bool:
    """Whether their trust is below the least by more than chance, and it is time to say so."""
    marks = worker.questions_right, worker.questions_answered
    is_short = chance.falls_short(*marks, worker.crowd.min_trust)
    return is_short and not (worker.is_vouched_for or in_quiz(worker))


def would_stop(crowd: Crowd) -> list[Worker]:
    """Whom these terms would stop if they were saved."""
    workers = crowd.workers.exclude(member__state=Member.State.STOPPED).order_by("pk")
    return [worker for worker in workers.select_related("member__project") if is_failing(worker)]


def rescore_all(project: Project) -> None:
    """After a change to the questions, their answers, or the trust that is asked for."""
    workers = Worker.objects.filter(member__project=project)
    key = questions.answers(project)
    for worker in workers.select_related("member__project", "crowd"):
        rescore(worker, key)


def follow_answer(item: Item) -> None:
    """The item's gold has changed, and with it perhaps the answer to a question or in training."""
    if item.document.for_training:
        training.follow_answers(item.document.project)
    if Passage.objects.questions().filter(items=item).exists():
        rescore_all(item.document.project)


def in_quiz(worker: Worker) -> bool:
    """The quiz is a worker's first questions, as many as there are up to the quiz's size."""
    if worker.questions_answered >= worker.crowd.quiz_size:
        return False
    had = worker.member.batches.exclude(passage__round__kind=Round.Kind.TRAINING)
    if had.filter(passage__round__kind=Round.Kind.MAIN).exists():
        return False
    return (
        had.filter(state=Batch.State.OPEN).exists() or eligibility.questions(worker.member).exists()
    )


@transaction.atomic
def stop(worker: Worker) -> None:
    """Set the worker's judgments aside, and offer their items again. Nothing is deleted."""
    member = worker.member
    changes.lock_project(member.project_id)
    if not _working(member).update(state=Member.State.STOPPED):
        return
    member.state = Member.State.STOPPED
    for batch in member.batches.filter(state=Batch.State.OPEN).order_by("passage"):
        batches.release(batch)
    counted = member.batches.filter(
        state=Batch.State.SUBMITTED, passage__round__kind=Round.Kind.MAIN
    )
    _vacate(Passage.objects.filter(pk__in=counted.values("passage")))
    Judgment.objects.by(member).counted().update(submitted_at=None)
    counted.update(state=Batch.State.RELEASED)
    _announce(member)


@transaction.atomic
def reinstate(worker: Worker) -> None:
    """Reverse a stop. An item that has been given to someone else meanwhile has one more vote."""
    member = worker.member
    changes.lock_project(member.project_id)
    stopped = Member.objects.filter(pk=member.pk, state=Member.State.STOPPED)
    if not stopped.update(state=Member.State.ACTIVE):
        return
    member.state, worker.is_vouched_for = Member.State.ACTIVE, True
    worker.save(update_fields=["is_vouched_for"])
    aside = member.batches.filter(state=Batch.State.RELEASED, submitted_at__isnull=False)
    Passage.objects.filter(pk__in=aside.values("passage")).update(
        taken=F("taken") + 1, overlap=Greatest(F("overlap"), F("taken") + 1)
    )
    then = Batch.objects.filter(pk=OuterRef("batch")).values("submitted_at")
    Judgment.objects.filter(batch__in=aside).update(submitted_at=Subquery(then))
    aside.update(state=Batch.State.SUBMITTED)
    _announce(member)


def _vacate(passages: QuerySet[Passage]) -> None:
    """Free a place in each. One that is not needed, as after a reinstatement, is not offered."""
    sightings.before_opening(passages)
    needed = Item.objects.filter(passages=OuterRef("pk")).values("overlap")[:1]
    left = F("taken") - 1
    wanted = Greatest(left, Coalesce(Subquery(needed), 0))
    passages.update(taken=left, overlap=Least(F("overlap"), wanted))


def _working(member: Member) -> QuerySet[Member]:
    return Member.objects.filter(pk=member.pk).exclude(state=Member.State.STOPPED)


def _announce(member: Member) -> None:
    judged = member.batches.filter(passage__round__kind=Round.Kind.MAIN)
    changes.announce_passages(member.project_id, judged.values_list("passage", flat=True))

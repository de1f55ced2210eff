"""What a worker is given next: the quiz, then work with gold questions hidden in it."""

import random
from datetime import timedelta
from math import ceil

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac

from annotation.crowd import trust
from annotation.items import changes
from annotation.models import Batch, Crowd, Judgment, Passage, Round, Worker
from annotation.work import assignment, batches, eligibility, stages, training

# Workers who ask at once all prefer the same passage, so each brings others to fall back on.
CHOICES = 12


def next_batch(worker: Worker) -> Batch | None:
    """The batch that the worker has open, or else a new one, or None if there is none for them."""
    member = worker.member
    while assignment.may_work(member):
        if batch := assignment.open_batch(member):
            return batch
        if has_done_enough(worker):
            break
        _release_idle(worker.crowd)
        if not (choices := _choices(worker)):
            break
        if batch := _take_first(choices, worker):
            return batch
    return None


def has_work_for_newcomer(crowd: Crowd) -> bool:
    _release_idle(crowd)  # or what the last workers left open would keep everyone out
    return eligibility.free(eligibility.for_new_worker(crowd.project)).exists()


def _release_idle(crowd: Crowd) -> None:
    everyones = Batch.objects.filter(member__worker__crowd=crowd)
    batches.release_idle(everyones, timedelta(minutes=crowd.abandoned_after_minutes))


def items_done(worker: Worker) -> int:
    """With what a stop has set aside, which is paid for too."""
    handed_in = Judgment.objects.by(worker.member).filter(batch__submitted_at__isnull=False)
    return handed_in.exclude(round__kind=Round.Kind.TRAINING).count()


def has_done_enough(worker: Worker) -> bool:
    quota = worker.crowd.items_per_worker
    return bool(worker.finished_at) or (quota is not None and items_done(worker) >= quota)


def more_may_come(worker: Worker) -> bool:
    """With nothing free: whether others hold work that may come back, or lead to a next stage."""
    member = worker.member
    if has_done_enough(worker):
        return False
    project, offered = member.project, eligibility.offers(member)[-1]
    last_stage = max(stages.of_the_crowd(project), default=0)
    in_hand = Batch.objects.filter(member__project=project, state=Batch.State.OPEN)
    held = Passage.objects.filter(pk__in=in_hand.values("passage")).filter(
        Exists(offered.filter(pk=OuterRef("pk")))
        | Q(stage__lt=last_stage, round=project.main_round)
    )
    # In the order in which work moves, so that none slips between two of the questions.
    return (
        project.is_paused
        or held.exists()
        or (last_stage > 0 and changes.are_pending(project.pk))
        or eligibility.free(offered).exists()
    )


@transaction.atomic
def _take_first(choices: list[Passage], worker: Worker) -> Batch | None:
    """Take a place, unless the worker has just been stopped, or given a batch in another tab."""
    member = worker.member
    changes.lock_project(member.project_id)
    member.refresh_from_db(fields=["state"])
    if not assignment.may_work(member) or member.batches.filter(state=Batch.State.OPEN).exists():
        return None
    return next(filter(None, (batches.take(passage, member) for passage in choices)), None)


def _choices(worker: Worker) -> list[Passage]:
    """The passages to try, the best first."""
    member = worker.member
    offered = eligibility.free(eligibility.offers(member)[-1])
    # Finishing what others have begun lets items move on, and shows the lead figures early.
    work = list(offered.order_by(*eligibility.FULLEST_FIRST)[:CHOICES])
    if not work or training.is_required_of(member):
        return work
    questions = eligibility.questions(member)
    if trust.in_quiz(worker):
        return _any_of(questions, worker) or work
    if _question_is_due(worker):
        # A question from another stage would stand out, so it is only the second choice.
        same_stage = questions.filter(stage=work[0].stage)
        return _any_of(same_stage, worker) or _any_of(questions, worker) or work
    return work


def _question_is_due(worker: Worker) -> bool:
    """One batch in every so many, at a position in that run that nobody can foresee."""
    if not (share := worker.crowd.question_share):
        return False
    done = worker.member.batches.filter(state=Batch.State.SUBMITTED).count()
    run = done * share // 100
    begin, end = (ceil(100 * each / share) for each in (run, run + 1))
    return done == _lots(worker, f"run {run}").randrange(begin, end)


def _any_of(questions: QuerySet[Passage], worker: Worker) -> list[Passage]:
    ids = list(questions.order_by("pk").values_list("pk", flat=True))
    return [Passage.objects.get(pk=_lots(worker, f"of {len(ids)}").choice(ids))] if ids else []


def _lots(worker: Worker, draw: str) -> random.Random:
    return random.Random(salted_hmac(__name__, f"{worker.external_id} {draw}").digest())

"""Ask for background work, and say which function does it."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from jobs.models import Job

logger = logging.getLogger(__name__)

Handler = Callable[[Job], None]
HANDLERS: dict[str, Handler] = {}

# How often Celery workers look at the rows without being woken.
SWEEP_SECONDS = settings.CLAUSEWISE_JOB_LEASE / 3
_leave_redis_until = 0.0


def handles(kind: str) -> Callable[[Handler], Handler]:
    """Register the function for a kind of job. It may be run twice, so it must be idempotent."""

    def register(handler: Handler) -> Handler:
        HANDLERS[kind] = handler
        return handler

    return register


@transaction.atomic(savepoint=False)
def enqueue(kind: str, key: object) -> None:
    """Make sure that a job of this kind and key starts after the current transaction commits."""
    waiting = Job.objects.filter(kind=kind, key=str(key), state=Job.State.QUEUED)
    # Updating the waiting row locks it, so no worker can claim it before our changes are visible.
    while not waiting.update(requested_at=timezone.now()):
        job = Job(kind=kind, key=str(key), requested_at=timezone.now())
        Job.objects.bulk_create([job], ignore_conflicts=True)
    if settings.REDIS_URL:
        transaction.on_commit(wake_celery)


def postpone_next(job: Job, rest: timedelta) -> None:
    """If this work was asked for again while it ran, let the machine do other things first."""
    waiting = Job.objects.filter(kind=job.kind, key=job.key, state=Job.State.QUEUED)
    if waiting.update(not_before=timezone.now() + rest) and settings.REDIS_URL:
        wake_celery(in_seconds=rest.total_seconds())


def note_rest(job: Job, rest: timedelta) -> None:
    """As `postpone_next`, and also for what `enqueue_after_rest` asks for later."""
    job.if_still_ours().update(not_before=timezone.now() + rest)
    postpone_next(job, rest)


@transaction.atomic
def enqueue_after_rest(kind: str, key: object) -> None:
    enqueue(kind, key)
    resting = Job.objects.filter(kind=kind, key=str(key), not_before__gt=timezone.now())
    if (job := resting.exclude(state=Job.State.QUEUED).last()) and job.not_before:
        postpone_next(job, job.not_before - timezone.now())


def latest(kind: str, key: object) -> Job | None:
    return Job.objects.filter(kind=kind, key=str(key)).order_by("pk").last()


def wake_celery(in_seconds: float = 0) -> None:
    """Never raises, since the work is saved and the next sweep will find it."""
    global _leave_redis_until
    from jobs.tasks import run_jobs  # brings Celery, which a site without Redis never loads

    if time.monotonic() < _leave_redis_until:
        return
    try:
        run_jobs.apply_async(countdown=in_seconds, expires=in_seconds + 60)
    except Exception as error:  # A Redis that is full or loading raises errors of its own.
        # One that hangs would otherwise cost every submit a timeout.
        _leave_redis_until = time.monotonic() + SWEEP_SECONDS
        logger.warning("Redis is out of reach, so jobs wait until it is back: %s", error)

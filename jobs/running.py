"""Claim job rows and run them. The local worker and the Celery task both come here."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from common.errors import Refused
from jobs.models import LEASE, Job, TakenOver
from jobs.outages import is_outage
from jobs.queue import HANDLERS

logger = logging.getLogger(__name__)

LONGEST_RETRY_DELAY = 10 * LEASE
MAX_ATTEMPTS = 3
KEEP_DONE = timedelta(days=7)
# On SQLite a job's own writes can keep its lease from being renewed. It is alive all the same.
_running_here: set[int] = set()


def run_pending() -> int:
    """Run jobs until none can be claimed. Returns how many ran."""
    count = 0
    while job := claim():
        run(job)
        count += 1
    return count


def claim(**only: str) -> Job | None:
    now = timezone.now()
    running = Job.objects.filter(state=Job.State.RUNNING)
    busy_twin = Exists(running.filter(kind=OuterRef("kind"), key=OuterRef("key")))
    claimable = Job.objects.filter(
        Q(~busy_twin, state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, leased_until__lt=now)
    ).exclude(not_before__gt=now)
    for job in claimable.filter(**only).exclude(pk__in=[*_running_here]).order_by("pk")[:10]:
        try:
            with transaction.atomic():
                until = timezone.now() + LEASE  # only now, since the wait for a lock can be long
                won = claimable.filter(pk=job.pk, attempts=job.attempts).update(
                    state=Job.State.RUNNING, attempts=job.attempts + 1, leased_until=until
                )
        except IntegrityError:  # another worker has just started its twin
            continue
        if won:
            job.refresh_from_db()
            return job
    return None


def run(job: Job) -> None:
    # An attempt that ended in an error leaves it on the row; one that died leaves none.
    if job.attempts > MAX_ATTEMPTS and not job.error:
        logger.error("%s is given up: its worker keeps dying", job)
        _finish(job, Job.State.FAILED, "The worker died each time it ran this job.")
        return
    logger.info("%s started, attempt %d", job, job.attempts)
    began = time.monotonic()
    try:
        if job.error:
            job.if_still_ours().update(error="")
        with _lease_kept(job):
            HANDLERS[job.kind](job)
    except TakenOver:
        logger.warning("%s was taken over after %.2f s", job, time.monotonic() - began)
    except Exception as error:
        logger.exception("%s failed after %.2f s", job, time.monotonic() - began)
        _retry_or_give_up(job, error)
    else:
        _finish(job, Job.State.DONE, "")
        logger.info("%s done in %.2f s", job, time.monotonic() - began)


def begin_here(kind: str, key: object) -> Job:
    """A job that this process does itself. Its handler runs only if the process dies."""
    now = timezone.now()
    begun = {"state": Job.State.RUNNING, "attempts": 1, "leased_until": now + LEASE}
    return Job.objects.create(kind=kind, key=str(key), requested_at=now, **begun)


@contextmanager
def held_here(job: Job) -> Iterator[None]:
    """If the block raises, the job is gone: whoever ran it has seen the error."""
    try:
        with _lease_kept(job):
            yield
    except BaseException:
        job.if_still_ours().delete()
        raise
    _finish(job, Job.State.DONE, "")


def _retry_or_give_up(job: Job, error: Exception) -> None:
    """An outage is waited out, and a race gets a few tries. A fault in the code would recur."""
    cause = str(error) if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
    if is_outage(error) or (isinstance(error, Error) and job.attempts < MAX_ATTEMPTS):
        delay = min(timedelta(seconds=job.attempts**2), LONGEST_RETRY_DELAY)
        _record(job, error=cause, leased_until=timezone.now() + delay)
    else:
        _finish(job, Job.State.FAILED, cause)


def _record(job: Job, **outcome: object) -> None:
    """Wait for the database if need be: an attempt with no outcome would count as a death."""
    while True:
        try:
            job.if_still_ours().update(**outcome)
            return
        except Error as error:
            if not is_outage(error):
                raise
            logger.warning("%s waits for the database: %s", job, error)
            connection.close()
            time.sleep(1)


def _finish(job: Job, state: Job.State, error: str) -> None:
    now = timezone.now()
    _record(job, state=state, error=error, finished_at=now)
    old = Job.objects.filter(kind=job.kind, key=job.key, finished_at__lt=now - KEEP_DONE)
    old.filter(state=Job.State.DONE).delete()


@contextmanager
def _lease_kept(job: Job) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        while not over.wait(LEASE.total_seconds() / 3):
            try:
                with transaction.atomic():
                    job.if_still_ours().update(leased_until=timezone.now() + LEASE)
            except Error as error:
                logger.warning("%s could not renew its lease: %s", job, error)
            finally:
                connection.close()

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    _running_here.add(job.pk)
    try:
        yield
    finally:
        _running_here.discard(job.pk)
        over.set()
        renewer.join()

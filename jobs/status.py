"""Say how background work stands and why it is late, and try a failed job again."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from jobs.models import Job
from jobs.queue import enqueue

PATIENCE = timedelta(seconds=15)


@dataclass(frozen=True)
class JobStatus:
    """Some work as a page shows it: its latest job, and whether its result is still to come."""

    job: Job | None
    is_awaited: bool

    @property
    def crashed(self) -> bool:
        return self.job is not None and self.job.state == Job.State.FAILED

    @property
    def running(self) -> bool:
        return self.is_awaited and not self.crashed


@dataclass(frozen=True)
class Delay:
    """`cause` is a short key. `job` is the one that is late or has failed."""

    cause: str
    job: Job

    @property
    def explanation(self) -> str:
        idle = "No worker is running" + (", or Redis is down." if settings.REDIS_URL else ".")
        return {
            "failed": f"The last attempt failed: {self.job.error}",
            "retrying": f"An attempt failed and will be repeated: {self.job.error}",
            "orphaned": "The worker stopped in the middle, and no other has taken over yet.",
            "slow": "The worker is still at it.",
            "crowded": "The workers are busy with other jobs.",
            "unattended": idle,
        }[self.cause]


def delay(kind: str, key: object) -> Delay | None:
    """Why this work is late. None if it is done, or has only just been asked for."""
    now = timezone.now()
    newest = list(Job.objects.filter(kind=kind, key=str(key)).order_by("-pk")[:2])
    if newest and newest[0].state == Job.State.FAILED:
        return Delay("failed", newest[0])
    job = next((each for each in reversed(newest) if each.finished_at is None), None)
    if job is None or not (job.error or (job.not_before or job.queued_at) < now - PATIENCE):
        return None
    alive = with_a_worker()
    if job.state == Job.State.QUEUED:
        return Delay("crowded" if alive.exists() else "unattended", job)
    if not alive.filter(pk=job.pk).exists():
        return Delay("orphaned", job)
    return Delay("retrying" if job.error else "slow", job)


def with_a_worker() -> QuerySet[Job]:
    """Those that are running, and whose lease holds."""
    return Job.objects.filter(state=Job.State.RUNNING, leased_until__gte=timezone.now())


def retriable(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those that failed, and whose work has not been asked for again since."""
    later = Job.objects.filter(kind=OuterRef("kind"), key=OuterRef("key"), pk__gt=OuterRef("pk"))
    return jobs.filter(~Exists(later), state=Job.State.FAILED)


def retry(job: Job) -> None:
    """The failed row stays as a record, and a new one does the work."""
    enqueue(job.kind, job.key)

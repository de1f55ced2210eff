from datetime import timedelta

from django.conf import settings
from django.db import connection, models
from django.utils import timezone

LEASE = timedelta(seconds=settings.CLAUSEWISE_JOB_LEASE)


class TakenOver(Exception):
    """This worker's lease ran out, and another has the job now."""


class Job(models.Model):
    """A piece of background work. Jobs of one kind and key never run side by side."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=50)
    key = models.CharField(max_length=100)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # A live worker keeps moving this forward. Once it has passed, anyone may take the job over.
    leased_until = models.DateTimeField(null=True)
    steps_done = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField(default=timezone.now)
    # Later than that if it was asked for again while it waited.
    requested_at = models.DateTimeField()
    not_before = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "key", "state"],
                condition=models.Q(state__in=["queued", "running"]),
                name="one_queued_and_one_running_job_per_key",
            )
        ]
        indexes = [models.Index(fields=["kind", "key"])]

    def __str__(self) -> str:
        return f"Job {self.pk} ({self.kind} {self.key})"

    def if_still_ours(self) -> "models.QuerySet[Job]":
        """The row, unless someone has claimed it since this copy was read."""
        return Job.objects.filter(pk=self.pk, attempts=self.attempts)

    def report_progress(self, done: int, steps: int) -> None:
        """Also stops a worker that was held up for so long that it has been replaced."""
        if not self.if_still_ours().update(steps_done=done, steps=steps):
            raise TakenOver

    def confirm_ours(self) -> None:
        """Call it last in a transaction that a worker who has been replaced must not commit.

        It renews the lease too, which nobody else could while the transaction had SQLite's lock.
        """
        if connection.vendor == "postgresql":
            # At the commit, the checks of foreign keys would keep the job's other thread waiting.
            connection.check_constraints()
        if not self.if_still_ours().update(leased_until=timezone.now() + LEASE):
            raise TakenOver

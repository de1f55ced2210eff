"""At each tick a worker reports on its machine, and asks for a backup if one is due."""

import socket
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from clausewise.backup import database
from clausewise.models import Machine
from clausewise.upkeep import shelf
from jobs import clock, queue
from jobs.models import Job

BACKUP, PING = "backup", "ping"
REST_AFTER_FAILURE = timedelta(hours=1)
SILENCE = 3 * clock.BEAT  # after which a worker counts as gone


def machines() -> QuerySet[Machine]:
    """Those that the workers last ran on, the one with the newest backup first."""
    return Machine.objects.order_by(F("backup_at").desc(nulls_last=True))


@receiver(clock.tick)
def _look_around(is_first: bool, **kwargs: Any) -> None:
    _report()
    # Not at once, since people wait for a site that has just started.
    if not is_first and _is_due():
        queue.enqueue(BACKUP, "")


def _report() -> None:
    now, kept = timezone.now(), shelf.kept()
    Machine.objects.update_or_create(
        name=socket.gethostname(),
        defaults={
            "seen_at": now,
            "backup_folder": str(settings.BACKUP_FOLDER),
            "free_bytes": shelf.free_bytes(settings.BACKUP_FOLDER),
            "backups": len(kept),
            "backup_bytes": kept[-1].size if kept else None,
            "backup_at": kept[-1].made_at if kept else None,
        },
    )
    Machine.objects.filter(seen_at__lt=now - SILENCE).delete()


def _is_due() -> bool:
    now, job = timezone.now(), queue.latest(BACKUP, "")
    if job and (not job.finished_at or (job.error and job.finished_at > now - REST_AFTER_FAILURE)):
        return False
    # A backup from the future was made while the clock was wrong, and says nothing about today.
    lately = now - shelf.period(), now + SILENCE
    is_fresh = Machine.objects.filter(backup_at__range=lately).exists()
    return bool(settings.BACKUP_HOURS) and not is_fresh and database.holds_data()


@queue.handles(BACKUP)
def _back_up(job: Job) -> None:
    shelf.add()
    _report()


@queue.handles(PING)
def _answer(job: Job) -> None:
    """Its end is the answer, and its report gives the doctor fresh figures."""
    _report()

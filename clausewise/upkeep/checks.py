"""How the server stands, and what to do about it. The Server page and `doctor` both say this."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db import connection
from django.utils import timezone

from clausewise import health
from clausewise.backup import database
from clausewise.upkeep import schedule, shelf
from jobs import queue

AMPLE_BYTES = 2 * 10**9


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    part: str
    state: State
    text: str
    remedy: str = ""


def urgent() -> list[Finding]:
    """What gets worse while nobody looks. It takes no call to another server."""
    return [each for each in (*disks(), backup()) if each.state != State.OK]


def in_brief() -> list[Finding]:
    return [database_size(), worker(), broker(), *disks(), backup()]


def database_size() -> Finding:
    file = database.sqlite_file()
    where = f"SQLite at {file}" if file else connection.display_name
    return Finding("Database", State.OK, f"{where}, {_size(database.size())}.")


def worker() -> Finding:
    last = max((each.seen_at for each in schedule.machines()), default=None)
    if last and last > timezone.now() - schedule.SILENCE:
        return Finding("Worker", State.OK, "A worker is running.")
    return no_worker(f"The last was seen {naturaltime(last)}." if last else "None is running.")


def no_worker(evidence: str) -> Finding:
    remedy = "`clausewise serve` starts one. Beside another web server, run `clausewise worker`."
    text = f"{evidence} Labels are saved, but figures, imports and backups wait."
    return Finding("Worker", State.FAILED, text, remedy)


def broker() -> Finding:
    match health.redis():
        case "unused":
            return Finding("Broker", State.OK, "None is needed, since REDIS_URL is not set.")
        case "ok":
            return Finding("Broker", State.OK, "Redis answers.")
    text = "Redis does not answer. Labels are saved, but jobs wait."
    return Finding("Broker", State.FAILED, text, "Start Redis, or correct REDIS_URL.")


def disks() -> Iterator[Finding]:
    file = database.sqlite_file()
    if file:
        yield _disk(str(file.parent), shelf.free_bytes(file.parent))
    for machine in schedule.machines():
        if not (file and Path(machine.backup_folder).is_relative_to(file.parent)):
            yield _disk(f"{machine.backup_folder} on {machine.name}", machine.free_bytes)


def _disk(place: str, free: int) -> Finding:
    text = f"{_size(free)} are free for {place}."
    # An upgrade or a large import can need the room of the database twice over.
    if free >= max(AMPLE_BYTES, 2 * database.size()):
        return Finding("Disk", State.OK, text)
    state = State.WARNING if free >= shelf.LEFT_FOR_LABELS else State.FAILED
    remedy = "Make room. On a full disk, new labels wait in the annotators' browsers."
    return Finding("Disk", state, f"Only {text}", remedy)


def backup() -> Finding:
    job, machine = queue.latest(schedule.BACKUP, ""), schedule.machines().first()
    made_at = machine.backup_at if machine else None
    text = "No scheduled backup has been made yet."
    if machine and made_at:
        text = (
            f"The last was made and checked {naturaltime(made_at)}, and has "
            f"{_size(machine.backup_bytes or 0)}. Kept in {machine.backup_folder}: "
            f"{machine.backups}."
        )
    if not settings.BACKUP_HOURS:
        return Finding("Backup", State.OK, "None are scheduled: CLAUSEWISE_BACKUP_HOURS is 0.")
    if job and job.error:
        remedy = "Make room, or set CLAUSEWISE_BACKUP_FOLDER to a folder that workers can write to."
        return Finding("Backup", State.FAILED, f"{job.error} {text}", remedy)
    # After a night with the lid closed it is late, and the worker is about to see to it.
    is_late = not made_at or timezone.now() - made_at > 2 * shelf.period()
    if is_late and worker().state != State.OK and database.holds_data():
        return Finding("Backup", State.WARNING, text, "Start a worker, which makes one.")
    return Finding("Backup", State.OK, text)


def _size(count: int) -> str:
    power, unit = (9, "GB") if count >= 10**9 else (6, "MB") if count >= 10**6 else (3, "kB")
    return f"{count / 10**power:,.1f} {unit}"

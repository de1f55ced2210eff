"""The folder of scheduled backups. No other file in it is ever touched."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from clausewise import home
from clausewise.backup import checking, database, writing
from clausewise.files import written_whole
from common.errors import Refused

STAMP = "%Y-%m-%d-%H%M%S"
LEFT_FOR_LABELS = 200 * 10**6  # bytes that a backup must leave free


@dataclass(frozen=True)
class Kept:
    path: Path
    made_at: datetime
    size: int


def kept() -> list[Kept]:
    """The oldest first. A name says when, since a copy of the folder has new dates."""
    start = _start()
    paths = sorted(settings.BACKUP_FOLDER.glob(f"{start}????-??-??-??????.zip"))
    return [
        Kept(path, _moment(path.stem.removeprefix(start)), path.stat().st_size) for path in paths
    ]


def period() -> timedelta:
    return timedelta(hours=settings.BACKUP_HOURS)


def free_bytes(folder: Path) -> int:
    """On the disk where the folder is, or will be."""
    return shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free


def add() -> Path:
    """Write a backup, read it back, and only then remove the oldest."""
    folder = home.created(settings.BACKUP_FOLDER)
    with database.schema_lock():
        for left_by_a_crash in folder.glob(f"{_start()}*.part"):
            left_by_a_crash.unlink()
        earlier = kept()
        expected = 2 * earlier[-1].size if earlier else database.size()
        if free_bytes(folder) < expected + LEFT_FOR_LABELS:
            raise Refused(f"No backup was written, because it could fill the disk of {folder}.")
        path = folder / f"{_start()}{timezone.now():{STAMP}}.zip"
        with written_whole(path, private=True) as file:
            writing.write(file)
            file.flush()
            with Path(file.name).open("rb") as written:
                checking.checked(written, path.name)
        # By age too, so that a few extra backups after an accident do not push out the good ones.
        oldest_due = timezone.now() - settings.BACKUPS_KEPT * period()
        for old in kept()[: -settings.BACKUPS_KEPT]:
            if old.made_at < oldest_due and old.path != path:
                old.path.unlink()
    return path


def _start() -> str:
    """It differs between servers, so that two which share a folder never prune each other's."""
    return f"scheduled-{salted_hmac(__package__, 'name', algorithm='sha256').hexdigest()[:6]}-"


def _moment(stamp: str) -> datetime:
    return datetime.strptime(stamp, STAMP).replace(tzinfo=UTC)

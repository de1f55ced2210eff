"""A lead's archive. That of a large project is written by the worker, as an export is."""

import tempfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from annotation.exporting import files
from annotation.models import Member
from annotation.work import blind
from clausewise.archive.writing import write
from common.errors import Refused

FORMAT = "archive"


def name_for(member: Member) -> str:
    return f"{member.project.slug}-archive.zip"


def check(member: Member) -> None:
    if blind.owed_items(member).exists():
        raise Refused("An archive holds every label, and some are still hidden from you.")


def written(member: Member, worker_ids: bool) -> IO[bytes]:
    """A temporary file, for the caller to close."""
    check(member)
    file = tempfile.TemporaryFile()  # noqa: SIM115
    write(member.project, file, worker_ids=worker_ids)
    file.seek(0)
    return file


def start(member: Member, worker_ids: bool) -> None:
    check(member)
    options = {"format": FORMAT, "worker_ids": worker_ids}
    if not any(files.status(each).running for each in member.exports.filter(options=options)):
        files.order(member, options, name_for(member))


def _pieces(member: Member, worker_ids: bool) -> Iterator[bytes]:
    with written(member, worker_ids) as file:
        yield from iter(partial(file.read, files.PIECE_BYTES), b"")


files.ZIPS[FORMAT] = _pieces

"""Exports that a worker writes, and that wait a week for the member who asked."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.exporting.source import Export
from annotation.exporting.writing import Options, write
from annotation.models import ExportFile, ExportPiece, Member
from common.errors import Refused
from jobs.models import Job
from jobs.queue import enqueue, handles, latest
from jobs.status import JobStatus

JOB = "export"
KEPT_FOR = timedelta(days=7)
PIECE_BYTES = 1_000_000
# By format, the writers of zips that this package does not know. Each gets the member and options.
ZIPS: dict[str, Callable[..., Iterator[bytes]]] = {}


@dataclass(frozen=True)
class Status(JobStatus):
    file: ExportFile


def status(file: ExportFile) -> Status:
    return Status(latest(JOB, file.pk), file.state == ExportFile.State.PENDING, file)


def files_of(member: Member) -> QuerySet[ExportFile]:
    """The member's exports of the last week, newest first."""
    return member.exports.filter(requested_at__gte=timezone.now() - KEPT_FOR).order_by("-pk")


def start(
    member: Member,
    *,
    format: str,
    content: str = "judgments",
    layout: str = "long",
    anonymous: bool = False,
    comments: bool = False,
) -> ExportFile:
    options = Options(format, content, layout)
    options.check(member.project.scheme)
    asked = asdict(options) | {"anonymous": anonymous, "comments": comments}
    return order(member, asked, options.file_name(member.project, anonymous=anonymous))


@transaction.atomic
def order(member: Member, options: dict[str, Any], name: str) -> ExportFile:
    file = member.exports.create(options=options, name=name)
    enqueue(JOB, file.pk)
    return file


def pieces(file: ExportFile) -> Iterator[bytes]:
    for pk in list(file.pieces.order_by("pk").values_list("pk", flat=True)):
        yield bytes(ExportPiece.objects.get(pk=pk).data)


@handles(JOB)
def _write_file(job: Job) -> None:
    ExportFile.objects.filter(requested_at__lt=timezone.now() - KEPT_FOR).delete()
    file = ExportFile.objects.filter(pk=int(job.key), state=ExportFile.State.PENDING).first()
    if file is None:
        return
    file.pieces.all().delete()  # of an attempt that died
    member, asked = file.requested_by, dict(file.options)
    notes: list[str] = []
    try:
        if asked["format"] in ZIPS:
            stream = ZIPS[asked.pop("format")](member, **asked)
        else:
            anonymous, comments = asked.pop("anonymous"), asked.pop("comments", False)
            export = Export(member.project, member, anonymous, job.report_progress, comments)
            stream, notes = write(export, Options(**asked)), export.notes
        for data in _evened(stream):
            file.pieces.create(data=data)
            file.size += len(data)
        file.state, file.notes = ExportFile.State.DONE, notes
    except Refused as refusal:
        file.pieces.all().delete()
        file.state, file.notes, file.size = ExportFile.State.FAILED, [str(refusal)], 0
    file.save(update_fields=["state", "notes", "size"])


def _evened(stream: Iterator[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for data in stream:
        held += data
        while len(held) >= PIECE_BYTES:
            yield bytes(held[:PIECE_BYTES])
            del held[:PIECE_BYTES]
    if held:
        yield bytes(held)

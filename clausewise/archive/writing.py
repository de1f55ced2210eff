import json
import secrets
import zipfile
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from importlib.metadata import version
from itertools import islice
from typing import IO, Any

from django.db import models
from django.db.models.functions import Cast

from agreement.adjudication import draft_rulings
from annotation.judgments import fingerprints
from annotation.models import Project, Worker
from clausewise.archive.tables import FORMAT, MANIFEST, PROJECT, TABLES, VERSION, ArchivedTable
from common.bulk import consistent_reads, sorting_on_disk

ROWS_AT_ONCE = 2000
TEXTS_AT_ONCE = 20


def write(project: Project, file: IO[bytes], *, worker_ids: bool = False) -> None:
    """Write the project as it stands at one moment, also while people work on it.

    Workers' ids on their platform are in it only with `worker_ids`.
    """
    with (
        sorting_on_disk(),
        consistent_reads(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        manifest: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": version("clausewise"),
            "project_id": project.pk,
            "corpus_id": project.corpus_id,
            "rows": {},
        }
        for table in (PROJECT, *TABLES):
            with archive.open(table.file, "w", force_zip64=True) as entry:
                manifest["rows"][table.name] = _write_table(table, project, entry, worker_ids)
        manifest["current_gold"] = fingerprints.current(fingerprints.documents_of(project))
        manifest["current_drafts"] = draft_rulings.current(project)
        archive.writestr(MANIFEST, json.dumps(manifest))


def _write_table(table: ArchivedTable, project: Project, entry: IO[bytes], worker_ids: bool) -> int:
    """The first line names the columns, and each further line is a row."""
    entry.write(json.dumps(["id", *(column.name for column in table.columns)]).encode() + b"\n")
    count, lines = 0, _lines(table, project, worker_ids)
    while piece := list(islice(lines, TEXTS_AT_ONCE)):
        entry.write("".join(piece).encode())
        count += len(piece)
    return count


def _as_text(cell: datetime | Decimal) -> str:
    return cell.isoformat() if isinstance(cell, datetime) else str(cell)


def _lines(table: ArchivedTable, project: Project, worker_ids: bool) -> Iterator[str]:
    # JSON columns travel as their text, which saves parsing them here and writing them there.
    selected = [
        Cast(column.name, models.TextField())
        if isinstance(column, models.JSONField)
        else column.attname
        for column in table.columns
    ]
    is_large = table.name in ("texts", "parses", "frozen_reports")
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    rows = table.rows_of(project).values_list("pk", *selected)
    withheld = selected.index("external_id") + 1 if table.model is Worker and not worker_ids else 0
    for row in rows.iterator(TEXTS_AT_ONCE if is_large else ROWS_AT_ONCE):
        cells = (*row[:withheld], _stand_in(), *row[withheld + 1 :]) if withheld else row
        yield encode(cells) + "\n"


def _stand_in() -> str:
    """Random, since any digest would give an id away to whoever has a list of ids to try."""
    return f"{Worker.WITHHELD}{secrets.token_hex(8)}"

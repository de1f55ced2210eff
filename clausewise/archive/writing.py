import json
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
from annotation import fingerprints
from annotation.models import Project
from clausewise.archive.tables import FORMAT, MANIFEST, PROJECT, TABLES, VERSION, ArchivedTable
from corpora.bulk import consistent_reads

ROWS_AT_ONCE = 2000
TEXTS_AT_ONCE = 20


def write(project: Project, file: IO[bytes]) -> None:
    """Write the project as it stands at one moment, also while people work on it."""
    with (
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
                manifest["rows"][table.name] = _write_table(table, project, entry)
        manifest["current_gold"] = fingerprints.current(fingerprints.documents_of(project))
        manifest["current_drafts"] = draft_rulings.current(project)
        archive.writestr(MANIFEST, json.dumps(manifest))


def _write_table(table: ArchivedTable, project: Project, entry: IO[bytes]) -> int:
    """The first line names the columns, and each further line is a row."""
    entry.write(json.dumps(["id", *(column.name for column in table.columns)]).encode() + b"\n")
    count, lines = 0, _lines(table, project)
    while piece := list(islice(lines, TEXTS_AT_ONCE)):
        entry.write("".join(piece).encode())
        count += len(piece)
    return count


def _as_text(cell: datetime | Decimal) -> str:
    return cell.isoformat() if isinstance(cell, datetime) else str(cell)


def _lines(table: ArchivedTable, project: Project) -> Iterator[str]:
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
    for row in rows.iterator(TEXTS_AT_ONCE if is_large else ROWS_AT_ONCE):
        yield encode(row) + "\n"

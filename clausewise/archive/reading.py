import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.db import DataError, IntegrityError, transaction
from django.db.models.functions import Length

from accounts.models import User
from agreement.adjudication import draft_rulings
from annotation import schemes
from annotation.items import changes
from annotation.judgments import fingerprints
from annotation.learner import upkeep
from annotation.models import Import, Item, Member, Passage, Project, Round, Ruling
from annotation.projects import lifecycle, members, reclaiming
from clausewise.archive import cells
from clausewise.archive.ids import NewIds
from clausewise.archive.tables import FORMAT, MANIFEST, PROJECT, TABLES, VERSION, ArchivedTable
from common.bulk import insert_rows, update_statistics
from corpora.formats import BadInput, archives, limits
from corpora.models import Corpus, Document

ROWS_AT_ONCE = 5000
BYTES_AT_ONCE = 4 * limits.MEGABYTE
NO_ARCHIVE = (
    "this is not a Clausewise archive, which is downloaded on a project’s Export page. "
    "Texts and labels are added on a project’s Texts page, and the administrator restores a backup"
)
# A row of these can refer to an earlier one, which must have its new id by then.
SELF_REFERRING: dict[object, str] = {Document: "corrects", Passage: "follows", Ruling: "replaced"}


def is_archive(file: Path) -> bool:
    if not (file.is_file() and zipfile.is_zipfile(file)):
        return False
    try:
        with file.open("rb") as stream, archives.open_zip(file.name, stream) as archive:
            return {MANIFEST, PROJECT.file} <= set(archive.namelist())
    except (BadInput, OSError, *archives.DAMAGE):
        return False


def restore(
    file: IO[bytes],
    file_name: str,
    *,
    name: str = "",
    lead: User | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Project:
    """Make a new project from an archive. It is hidden until it is whole, and gone if it fails."""
    with _damage_explained(file_name), archives.open_zip(file_name, file) as archive:
        reader = _Reader(archive, file_name)
        project = reader.create_project(name)
        try:
            for done, table in enumerate(TABLES, start=1):
                reader.load(table, project)
                if progress:
                    progress(done, len(TABLES))
            update_statistics()
            _check(project, file_name)
            fingerprints.renew(fingerprints.documents_of(project), reader.items("current_gold"))
            draft_rulings.renew(project, reader.items("current_drafts"))
            _publish(project, lead)
        except BaseException:
            lifecycle.erase(project)
            raise
    return project


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, file_name: str) -> None:
        self.archive, self.file_name = archive, file_name
        entries = archive.infolist()
        packed, size = sum(e.compress_size for e in entries), sum(e.file_size for e in entries)
        limits.check_zip_expansion(file_name, packed, size)
        for each in entries:
            archives.check_readable(file_name, each)
        self.manifest = _manifest(archive, file_name)
        if self.manifest["version"] > VERSION:
            cause = f"the archive is of version {self.manifest['version']}; upgrade Clausewise"
            raise BadInput.at(file_name, cause)
        self.ids: cells.Ids = {}

    def create_project(self, name: str) -> Project:
        (_, header, _), (_, row, _) = self._lines(PROJECT)
        given = dict(zip(header[1:], row[1:], strict=True))
        scheme = schemes.parse(given["scheme_source"])
        settings = {
            column.name: cells.converter(column, {}, scheme)(given[column.name])
            for column in PROJECT.columns
            if column.name in given
        }
        settings["name"] = name or settings["name"]
        with transaction.atomic():
            corpus = Corpus.objects.create(name=settings["name"])
            own = {
                "slug": lifecycle.free_slug(settings["name"]),
                "corpus_id": corpus.pk,
                "is_live": False,
            }
            insert_rows(Project, list(settings), [list(settings.values())], **own)
        project = corpus.projects.get()
        self.ids[Project] = NewIds([(self.manifest["project_id"], project.pk)])
        self.ids[Corpus] = NewIds([(self.manifest["corpus_id"], corpus.pk)])
        return project

    def load(self, table: ArchivedTable, project: Project) -> None:
        """A table that an older archive lacks stays empty, and a column takes its default."""
        if table.name not in self.manifest["rows"]:
            return
        lines = self._lines(table)
        _, header, _ = next(lines)
        by_name = {column.name: column for column in table.columns}
        columns = [by_name[name] for name in header[1:]]
        converters = [cells.converter(column, self.ids, project.scheme) for column in columns]
        pending = _Pending(table, project, [column.attname for column in columns], self.ids)
        refers = header.index(SELF_REFERRING[table.model]) if table.model in SELF_REFERRING else 0
        for line, row, size in lines:
            if pending.is_full or (refers and row[refers]):
                pending.flush()
            try:
                converted = [
                    convert(cell) for convert, cell in zip(converters, row[1:], strict=True)
                ]
            except ValueError as error:
                raise BadInput.at(f"{self.file_name}/{table.file}", str(error), line) from error
            pending.add(row[0], converted, size)
        pending.flush()
        if pending.stored != self.manifest["rows"][table.name]:
            raise BadInput.at(f"{self.file_name}/{table.file}", "rows are missing or were added")

    def items(self, key: str) -> set[int]:
        """The new ids of the items that the manifest lists under this key."""
        return {self.ids[Item][pk] for pk in self.manifest.get(key, ())}

    def _lines(self, table: ArchivedTable) -> Iterator[tuple[int, list[Any], int]]:
        place = f"{self.file_name}/{table.file}"
        if table.file not in self.archive.namelist():
            raise BadInput.at(self.file_name, f"the archive is damaged: it lacks {table.file}")
        with self.archive.open(table.file) as entry:
            for number, line in enumerate(iter(lambda: entry.readline(limits.FILE_BYTES), b""), 1):
                try:
                    yield number, _parsed(place, line), len(line)
                except (RecursionError, ValueError) as error:
                    raise BadInput.at(place, "the line is not JSON", number) from error


def _manifest(archive: zipfile.ZipFile, file_name: str) -> dict[str, Any]:
    found = None
    if MANIFEST in archive.namelist():
        with archive.open(MANIFEST) as entry, suppress(ValueError):
            found = _parsed(f"{file_name}/{MANIFEST}", entry.read(limits.FILE_BYTES))
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise BadInput.at(file_name, NO_ARCHIVE)
    return found


def _parsed(place: str, content: bytes) -> Any:
    text = content.decode()
    limits.check_brackets(place, text)
    return json.loads(text)


class _Pending:
    """Rows that wait to be inserted together, in a short transaction."""

    def __init__(
        self, table: ArchivedTable, project: Project, fields: list[str], ids: cells.Ids
    ) -> None:
        self.table, self.project, self.fields = table, project, fields
        self.ids = ids.setdefault(table.model, NewIds())
        self.rows: dict[int, list[Any]] = {}
        self.size = self.stored = self.last_id = 0

    @property
    def is_full(self) -> bool:
        return len(self.rows) >= ROWS_AT_ONCE or self.size >= BYTES_AT_ONCE

    def add(self, old_id: int, row: list[Any], size: int) -> None:
        self.rows[old_id] = row
        self.size += size

    def flush(self) -> None:
        if not self.rows:
            return
        with transaction.atomic():
            insert_rows(self.table.model, self.fields, self.rows.values())
        # Nobody else writes to a hidden project, so its newest rows are these, in this order.
        new = list(
            self.table.rows_of(self.project)
            .filter(pk__gt=self.last_id)
            .values_list("pk", flat=True)
        )
        self.ids.extend(zip(self.rows, new, strict=True))
        self.stored += len(new)
        self.rows, self.size, self.last_id = {}, 0, new[-1]


def _check(project: Project, file_name: str) -> None:
    rounds = project.rounds.exclude(kind=Round.Kind.SECOND)  # which is made when it is needed
    if rounds.count() != len(Round.Kind) - 1 or not project.guidelines.exists():
        raise BadInput.at(file_name, "the archive lacks a round or the guideline")
    lengths = project.documents.annotate(length=Length("version__text"))
    for document, length in lengths.values_list("pk", "length"):
        if Item.objects.current().filter(document=document, end__gt=length).exists():
            raise BadInput.at(file_name, "an item lies past the end of its text")


@transaction.atomic
def _publish(project: Project, lead: User | None) -> None:
    """What was being imported when the archive was written is left out, as it was not whole."""
    project.documents.filter(is_live=False, removed_at=None).delete()
    project.imports.exclude(state=Import.State.DONE).delete()
    project.members.filter(state=Member.State.IMPORTING).delete()
    Project.objects.filter(pk=project.pk).update(is_live=True)
    if lead:
        # Whoever led it under this user name goes on where they were.
        reclaiming.unclaimed(project).filter(name=lead.username, is_lead=True).update(user=lead)
        members.admit_as_lead(project, lead)
    upkeep.start_if_needed(project)
    changes.announce(project.pk, project.documents.all())


@contextmanager
def _damage_explained(file_name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise BadInput.at(file_name, f"the zip cannot be read ({error})") from error
    except (DataError, IntegrityError, LookupError, StopIteration, TypeError, ValueError) as error:
        cause = "the archive is damaged: its tables do not fit together. Download it again"
        raise BadInput.at(file_name, cause) from error

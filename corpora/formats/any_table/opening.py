"""The tables of an import, with those that have the same columns taken together."""

from collections import defaultdict
from contextlib import suppress

from corpora.formats.any_table import deciding, label_columns
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.part_columns import with_text
from corpora.formats.any_table.survey import Survey
from corpora.formats.bundle import Bundle, ReadOptions
from corpora.formats.metadata import is_metadata, known_documents
from corpora.formats.sources import BadInput, SourceFile
from corpora.formats.tables import Table, excel, has_header, json_tables, read_any_tables
from corpora.formats.tables.cells import trimmed, untrimmed
from corpora.formats.tables.headings import EXPORT
from corpora.formats.writers.delimited import LOOKS_LIKE_FORMULA


def open_layouts(bundle: Bundle) -> list[Layout]:
    """Metadata is left to its own reader, and a stray table in a folder is passed over."""
    groups: dict[object, list[Table]] = defaultdict(list)
    for file in bundle.postponed:
        if not _says_enough(file, bundle) and (
            "/" in file.name or _describes_documents(file, bundle)
        ):
            bundle.release(file)
            continue
        with bundle.collecting_problems():
            for table in read_any_tables(file, bundle):
                if table.headings:
                    whole = with_text(_as_before_export(table), bundle.options)
                    groups[_kind_of(whole, bundle.options)].append(whole)
                else:
                    bundle.release(file)
        bundle.forget(file)
    return [deciding.start(Survey(own, bundle.options, is_import=True)) for own in groups.values()]


def can_be_placed(layout: Layout) -> bool:
    """Whether the rows hold texts, or say where in a text they lie."""
    is_numbered = layout.has("document", "number") and bool(layout.labels)
    return bool(layout.words) or layout.has("begin", "end") or is_numbered


def _by_headings(table: Table, options: ReadOptions) -> Layout:
    layout = Layout(Survey([table], options, is_import=True))
    label_columns.take_named(layout)
    return layout


def _kind_of(table: Table, options: ReadOptions) -> object:
    if table.sheet or table.headings.keys() >= EXPORT:
        return table.file.name
    layout = _by_headings(table, options)
    return tuple(layout.roles.items()), bool(layout.labels)


def _says_enough(file: SourceFile, bundle: Bundle) -> bool:
    def is_header(keys: list[str]) -> bool:
        table = Table.of(file, {key: key for key in keys if key}, {}, [])
        return can_be_placed(_by_headings(with_text(table, bundle.options), bundle.options))

    return has_header(file, bundle, is_header)


def _describes_documents(file: SourceFile, bundle: Bundle) -> bool:
    """Alone, and about no text of the project, a table with names has columns still to map."""
    if not is_metadata(file, bundle):
        return False
    with suppress(BadInput):  # The reader of metadata reports it.
        return bundle.file_count > 1 or bool(known_documents(file, [], bundle.aside()))
    return True


def _as_before_export(table: Table) -> Table:
    """Take off the apostrophe that our CSV puts before what looks like a formula."""
    is_csv = not (excel.is_workbook(table.file) or json_tables.is_json(table.file))
    if is_csv and table.headings.keys() >= EXPORT:
        for key, heading in table.headings.items():
            table.headings[key] = _without_apostrophe(heading)
            table.put(key, table.columns[key].rewritten(_without_apostrophe))
    return table


def _without_apostrophe(cell: str) -> str:
    is_marked = cell[:1] == "'" and LOOKS_LIKE_FORMULA.match(untrimmed(cell))
    return trimmed(untrimmed(cell)[1:]) if is_marked else cell

"""Anyone's table, opened: its rows, and what its columns mean."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from corpora.formats.any_table import columns
from corpora.formats.any_table.columns import Layout
from corpora.formats.bundle import Bundle, ReadOptions, listing
from corpora.formats.sources import SourceFile
from corpora.formats.tables import (
    HeaderTest,
    Row,
    Table,
    excel,
    has_header,
    json_tables,
    margins,
    read_any_table,
    read_table,
)
from corpora.formats.tables.cells import trimmed, untrimmed
from corpora.formats.writers.delimited import LOOKS_LIKE_FORMULA

EXCEL_ESCAPE = re.compile(r"_x([0-9A-C][0-9A-F]{3}|FFF[EF])_")


@dataclass(frozen=True)
class Sheet:
    file: SourceFile
    table: Table
    layout: Layout

    def cell(self, row: Row, role: str) -> str:
        return row.cells.get(self._keys.get(role, ""), "")

    @cached_property
    def is_export(self) -> bool:
        return columns.is_export(self.table.headings)

    @cached_property
    def is_gold(self) -> bool:
        return self.is_export and "adjudicator" in self.table.headings

    @cached_property
    def holds_documents(self) -> bool:
        """Whether each row is a whole text. Otherwise it is a segment, or labels for one."""
        if self.layout.labels or any(map(self.layout.has, ("segment", "begin", "number"))):
            return False
        names = [name for row in self.table.rows if (name := self.cell(row, "document"))]
        return len(set(names)) == len(names)

    @cached_property
    def other_keys(self) -> list[str]:
        """The columns that are kept as metadata."""
        keys = [key for key in self.table.headings if key not in self.layout.roles]
        return [key for key in keys if key == "genre"] if self.is_export else keys

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {role: key for key, role in self.layout.roles.items()}


def is_usable(file: SourceFile, options: ReadOptions) -> bool:
    return has_header(file, _header_test(options))


def open_sheet(file: SourceFile, bundle: Bundle) -> Sheet:
    """A table whose header says too little is opened too, so that its columns can be mapped."""
    options = bundle.options
    if is_usable(file, options):
        table = read_table(file, bundle, _header_test(options), needs='a column such as "text"')
    else:
        table = read_any_table(file, bundle)
    if columns.is_export(table.headings):
        table = _as_before_export(file, table)
    sheet = Sheet(file, table, columns.layout(table.headings, options))
    if sheet.is_export or json_tables.is_json(file):
        return sheet
    return _without_closing_rows(sheet, bundle)


def _header_test(options: ReadOptions) -> HeaderTest:
    return lambda keys: columns.layout({key: key for key in keys if key}, options).is_usable


def _as_before_export(file: SourceFile, table: Table) -> Table:
    """Undo Excel's codes for control characters, and CSV's apostrophe before a formula."""
    is_workbook = excel.is_workbook(file)
    if not is_workbook and json_tables.is_json(file):
        return table

    def original(cell: str) -> str:
        if is_workbook:
            return EXCEL_ESCAPE.sub(lambda escape: chr(int(escape[1], 16) or 0xFFFD), cell)
        return cell[1:] if cell.startswith("'") and LOOKS_LIKE_FORMULA.match(cell) else cell

    for cells in (table.headings, *(row.cells for row in table.rows)):
        cells.update(
            {key: trimmed(original(untrimmed(cell))) for key, cell in cells.items() if cell}
        )
    return table


def _without_closing_rows(sheet: Sheet, bundle: Bundle) -> Sheet:
    """Drop totals and notes at the foot. A text with nothing beside it is neither."""
    rows = sheet.table.rows
    if len(sheet.table.headings) == 1:
        return sheet
    end = margins.body_length([(row.line, list(row.cells.values())) for row in rows])
    for index in range(end, len(rows)):
        words = sheet.cell(rows[index], "segment") or sheet.cell(rows[index], "text")
        if words and not words.isdecimal() and not margins.CLOSING.fullmatch(words):
            end = index + 1
    if closing := [str(row.line) for row in rows[end:]]:
        bundle.note(sheet.file.name, f"skipped as totals or notes: line {listing(closing)}")
    return replace(sheet, table=replace(sheet.table, rows=rows[:end]))

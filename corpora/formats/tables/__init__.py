"""Tables in CSV, TSV, Excel, JSON or JSON Lines, all in one shape. Every cell is a string.

`read_table` is for a format that says what its header looks like, so nothing is guessed from the
cells. `read_any_tables` is for anyone's file, and finds the header by the shape of the rows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import eq
from typing import TYPE_CHECKING

from corpora.formats import limits
from corpora.formats.bundle import Bundle, listing
from corpora.formats.decoding import peek
from corpora.formats.sources import BadInput, Problem, SourceFile
from corpora.formats.tables import delimited, excel, json_tables, margins
from corpora.formats.tables.cells import Record
from corpora.formats.tables.headings import NOT_A_TABLE, USUAL, column_key
from corpora.formats.tables.table import Row, Table

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Records

__all__ = ["Row", "Table", "column_key", "has_header", "read_any_tables", "read_table"]

SUFFIXES = (".csv", ".tsv", ".tab")
HEADER_WITHIN_LINES = 50

HeaderTest = Callable[[list[str]], bool]


def has_header(file: SourceFile, bundle: Bundle, is_header: HeaderTest) -> bool:
    if excel.is_workbook(file) or file.suffix in json_tables.SUFFIXES:
        try:
            return bool(_from_header(file, bundle.aside(), is_header))
        except BadInput:  # A stray file in a folder must not stop the import of the others.
            return False
    if file.suffix == ".txt":  # As Excel saves a table with tabs. Most are prose, so only peek.
        return _find_header(peek(file), is_header) is not None
    if file.suffix not in SUFFIXES:
        return False
    try:
        text = bundle.aside().decode(file)
    except BadInput:
        text = peek(file)  # If the header is there, reading the table will say what is wrong.
    return _find_header(text, is_header) is not None


def read_table(file: SourceFile, bundle: Bundle, is_header: HeaderTest, needs: str) -> Table:
    """The rows below the header, without empty ones. `needs` puts `is_header` into words."""
    if records := _from_header(file, bundle, is_header):
        return _table(file, bundle, records[0], _packed(records[1:]))
    raise BadInput.at(file.name, f"the table needs a header with {needs}")


def read_any_tables(file: SourceFile, bundle: Bundle) -> list[Table]:
    """The file's table, or that of each sheet, without titles, totals and notes."""
    if excel.is_workbook(file):
        sheets, titles = _sheets(file, bundle) or {"": []}, bundle.once(_workbook, file).titles
        return [
            replace(
                _body(file, bundle, _packed(records)), sheet=name * (len(sheets) > 1), titles=titles
            )
            for name, records in sheets.items()
        ]
    text = bundle.decode(file)
    if json_tables.is_json(file):
        header, *body = _json_records(file, bundle)
        rows = _packed(body)
        bundle.count(file.name, "empty rows were left out", int((~rows.has_cells()).sum()))
        return [_table(file, bundle, header, rows)]
    return [_body(file, bundle, delimited.records(file, text, *delimited.guess_dialect(text)))]


def _workbook(file: SourceFile, bundle: Bundle) -> excel.Workbook:
    return excel.read(file, bundle.options.sheet)


def _json(file: SourceFile, bundle: Bundle) -> tuple[list[Record], list[Problem]]:
    problems: list[Problem] = []
    return json_tables.records(file, bundle.decode(file), problems, bundle.options.sheet), problems


def _json_records(file: SourceFile, bundle: Bundle) -> list[Record]:
    records, problems = bundle.once(_json, file)
    bundle.problems += problems
    return records


def _from_header(file: SourceFile, bundle: Bundle, is_header: HeaderTest) -> Sequence[Record]:
    """The header and all that is below it, or nothing if there is no such header."""
    if excel.is_workbook(file):
        found = {
            name: records[index:]
            for name, records in bundle.once(_workbook, file).sheets.items()
            for index, (_, cells) in reversed(list(enumerate(records[:HEADER_WITHIN_LINES])))
            if is_header(_keys(cells))
        }
        if len(found) > 1:
            bundle.note(file.name, f'only the sheet "{next(iter(found))}" was read')
        return next(iter(found.values()), [])
    text = bundle.decode(file)
    if json_tables.is_json(file):
        records = _json_records(file, bundle)
        return records if is_header(_keys(records[0][1])) else []
    dialect = _find_header(text, is_header)
    return delimited.records(file, text, *dialect) if dialect else []


def _find_header(text: str, is_header: HeaderTest) -> tuple[int, str] | None:
    """The number of lines above the header, and the delimiter."""
    for skipped, delimiter, cells in delimited.first_lines(text, HEADER_WITHIN_LINES):
        if is_header(_keys(cells)):
            return skipped, delimiter
    return None


def _sheets(file: SourceFile, bundle: Bundle) -> dict[str, list[Record]]:
    """A cover, instructions or a codebook gives way to a real table."""
    sheets = bundle.once(_workbook, file).sheets
    tables = {
        name: records
        for name, records in sheets.items()
        if sum(sum(map(bool, cells)) > 1 for _, cells in records) > 1
    } or sheets
    tables = {n: tables[n] for n in tables if not NOT_A_TABLE.fullmatch(column_key(n))} or tables
    if others := [name for name in sheets if name not in tables]:
        bundle.note(file.name, f"sheets that were not read: {listing(others, 12)}")
    return tables


def _packed(records: Sequence[Record]) -> Records:
    from corpora.formats.tables.columns import Records  # NumPy is slow to load

    return records if isinstance(records, Records) else Records.of(records)


def _body(file: SourceFile, bundle: Bundle, records: Records) -> Table:
    is_filled = records.has_cells()
    rows = records[is_filled]
    if not rows:
        raise BadInput.at(file.name, "the table is empty")
    header, body = _split_at_header(file, rows, bundle)
    empty_lines = set(records.lines[~is_filled].tolist())
    if closing := margins.closing_lines(body, empty_lines):
        bundle.note(file.name, f"skipped as totals or notes: line {listing([*map(str, closing)])}")
        body = body.without(closing)
    return _table(file, bundle, _with_every_heading(header, body), body)


def _split_at_header(file: SourceFile, rows: Records, bundle: Bundle) -> tuple[Record, Records]:
    chosen = bundle.options.header_line
    if chosen == 0:
        return (0, []), rows[margins.header_index(rows) :]
    if chosen is not None:
        if chosen not in (lines := rows.lines.tolist()):
            raise BadInput.at(file.name, "no row starts here, so it cannot be the header", chosen)
        return rows[lines.index(chosen)], rows[lines.index(chosen) + 1 :]
    at = margins.header_index(rows)
    line, cells = rows[at]
    if margins.looks_like_data(cells, rows[at + 1 :]):
        if len({*filter(None, cells)}) < sum(map(bool, cells)):  # No header repeats a label.
            bundle.note(file.name, "the table has no header, so its columns are numbered")
            return (0, []), rows[at:]
        answers = {"It is data": {"header_line": 0}, "It is the header": {"header_line": line}}
        raise BadInput.ask(file.name, "the first row looks like the other rows", answers, line)
    joined = margins.joined_header(rows, at)
    last, cells = joined or (at, cells)
    if last > bool(joined):
        bundle.note(file.name, f"the header is on line {line}; what is above it was skipped")
    return (line, cells), rows[last + 1 :]


def _with_every_heading(header: Record, body: Records) -> Record:
    """A column with cells and no heading is called by its number. `label, label` are numbered."""
    line, cells = header
    cells = cells or [""] * int(body.widths.max(initial=0))
    headings, seen = [], Counter[str]()
    for at, cell in enumerate(cells):
        if not cell and any(body[body.widths > at].column(at).values):
            cell = f"column {at + 1}"
        elif cell and column_key(cell) in USUAL and cells.count(cell) > 1:
            seen[cell] += 1
            cell = f"{cell} {seen[cell]}"
        headings.append(cell)
    return line, headings


def _table(file: SourceFile, bundle: Bundle, header: Record, body: Records) -> Table:
    header_line, headings = header
    limits.check_rows(file.name, len(body), cells=len(body) * len(headings))
    keys = _keys(headings)
    names = Counter(heading.casefold() for heading in headings if heading)
    if twice := [name for name in names if names[name] > 1]:
        raise BadInput.at(file.name, f'two columns are named "{twice[0]}"', header_line)
    is_too_wide = body.has_cells(len(keys))
    for line in body.lines[is_too_wide].tolist():
        cause = "the row has more cells than the header; quote any cell that holds a delimiter"
        bundle.problems.append(Problem(file.name, cause, line))
    body = body[body.has_cells() & ~is_too_wide]
    body = body.without(_repeated(headings, body))
    table = Table(file, _by_key(keys, headings), {}, body.lines, header_line=header_line)
    for at, key in enumerate(keys):
        if key:
            column = body.column(at)
            table.put(key, column.rewritten(lambda cell: cell or ""))
            if None in column.values:
                table.absent[key] = column.test(lambda cell: cell is None)
    return table


def _repeated(headings: Sequence[str | None], body: Records) -> list[int]:
    """The lines on which tables that were pasted together have their header again."""
    body = body[body.widths == len(headings)]
    for at, heading in reversed([*enumerate(headings)]):
        if body:
            body = body[body.column(at).test(partial(eq, heading))]
    return [*body.lines.tolist()]


def _keys(headings: Sequence[str | None]) -> list[str]:
    """Headings that differ only in marks, as `_id` and `id` or `+` and `-` do, are kept apart."""
    keys = [column_key(heading or "") or heading or "" for heading in headings]
    counts = Counter(keys)
    return [
        (heading or "").lower() if counts[key] > 1 else key
        for key, heading in zip(keys, headings, strict=True)
    ]


def _by_key(keys: list[str], cells: Sequence[str | None]) -> dict[str, str]:
    padded = [*cells, *[""] * (len(keys) - len(cells))]
    return {key: cell or "" for key, cell in zip(keys, padded, strict=False) if key}

"""Tables in CSV, TSV, Excel, JSON or JSON Lines, all in one shape. Every cell is a string.

`read_table` is for a format that says what its header looks like, so nothing is guessed from the
cells. `read_any_table` is for anyone's table, and finds the header by the shape of the rows.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from corpora.formats import limits
from corpora.formats.bundle import Bundle, listing
from corpora.formats.decoding import decode, peek
from corpora.formats.sources import BadInput, Problem, SourceFile
from corpora.formats.tables import delimited, excel, json_tables, margins
from corpora.formats.tables.cells import Record

SUFFIXES = (".csv", ".tsv", ".tab")
HEADER_WITHIN_LINES = 50

HeaderTest = Callable[[list[str]], bool]


@dataclass(frozen=True, slots=True)
class Row:
    """`absent` has the keys that JSON leaves out or gives as null. Their cells are empty."""

    line: int
    cells: dict[str, str]
    absent: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Table:
    """`headings` gives each column's key with its heading as written. Rows use the keys."""

    headings: dict[str, str]
    rows: list[Row]
    header_line: int = 1


def column_key(heading: str) -> str:
    """`WIKI CATEGORY` and `Wiki-category` are both `wiki_category`."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def has_header(file: SourceFile, is_header: HeaderTest) -> bool:
    if excel.is_workbook(file) or file.suffix in json_tables.SUFFIXES:
        try:
            return bool(_from_header(file, Bundle(), is_header, rows=HEADER_WITHIN_LINES))
        except BadInput:  # A stray file in a folder must not stop the import of the others.
            return False
    if file.suffix == ".txt":  # As Excel saves a table with tabs. Most are prose, so only peek.
        return _find_header(peek(file), is_header) is not None
    if file.suffix not in SUFFIXES:
        return False
    try:
        text = decode(file)
    except BadInput:
        text = peek(file)  # If the header is there, reading the table will say what is wrong.
    return _find_header(text, is_header) is not None


def read_table(file: SourceFile, bundle: Bundle, is_header: HeaderTest, needs: str) -> Table:
    """The rows below the header, without empty ones. `needs` puts `is_header` into words."""
    if records := _from_header(file, bundle, is_header):
        return _table(file, bundle, records[0], records[1:])
    raise BadInput.at(file.name, f"the table needs a header with {needs}")


def read_any_table(
    file: SourceFile, bundle: Bundle, *, sheet: str | None = None, header_line: int | None = None
) -> Table:
    """A table without its title, totals and notes. With `header_line` 0, columns are numbered."""
    if excel.is_workbook(file):
        records = _only_sheet(file, bundle, sheet)
    elif json_tables.is_json(file):
        header, *body = json_tables.records(file, bundle.decode(file), bundle.problems)
        return _table(file, bundle, header, body)
    else:
        text = bundle.decode(file)
        records = delimited.records(file, text, *delimited.guess_dialect(text))
    header, body = _split_at_header(file, records, header_line)
    if any(any(cells) for line, cells in records if line < header[0]):
        bundle.note(file.name, f"the header is on line {header[0]}; what is above it was skipped")
    end = margins.body_length(body)
    if closing := [str(line) for line, cells in body[end:] if any(cells)]:
        bundle.note(file.name, f"skipped as totals or notes: line {listing(closing)}")
    return _table(file, bundle, _with_every_heading(header, body[:end]), body[:end])


def _from_header(
    file: SourceFile, bundle: Bundle, is_header: HeaderTest, rows: int | None = None
) -> list[Record]:
    """The header and all that is below it, or nothing if there is no such header."""
    if excel.is_workbook(file):
        found = {
            name: records[index:]
            for name, records in excel.sheets(file, rows=rows).items()
            for index, (_, cells) in reversed(list(enumerate(records[:HEADER_WITHIN_LINES])))
            if is_header(_keys(cells))
        }
        if len(found) > 1:
            bundle.note(file.name, f'only the sheet "{next(iter(found))}" was read')
        return next(iter(found.values()), [])
    text = bundle.decode(file)
    if json_tables.is_json(file):
        records = json_tables.records(file, text, bundle.problems, rows)
        return records if is_header(_keys(records[0][1])) else []
    dialect = _find_header(text, is_header)
    return delimited.records(file, text, *dialect) if dialect else []


def _find_header(text: str, is_header: HeaderTest) -> tuple[int, str] | None:
    """The number of lines above the header, and the delimiter."""
    for skipped, delimiter, cells in delimited.first_lines(text, HEADER_WITHIN_LINES):
        if is_header(_keys(cells)):
            return skipped, delimiter
    return None


def _only_sheet(file: SourceFile, bundle: Bundle, wanted: str | None) -> list[Record]:
    """A sheet of one column, such as a cover or instructions, gives way to a real table."""
    sheets = excel.sheets(file, wanted)
    names = [
        name
        for name, records in sheets.items()
        if sum(sum(map(bool, cells)) > 1 for _, cells in records) > 1
    ] or list(sheets)
    if len(names) > 1:
        cause = f"several sheets hold a table ({', '.join(names)}); choose the sheet"
        raise BadInput.at(file.name, cause)
    if len(sheets) > 1:
        bundle.note(file.name, f'only the sheet "{names[0]}" was read')
    return sheets[names[0]] if names else []


def _split_at_header(
    file: SourceFile, records: list[Record], line: int | None
) -> tuple[Record, list[Record]]:
    if line == 0:
        return (0, []), records
    lines = [number for number, _ in records]
    if line is not None and line not in lines:
        raise BadInput.at(file.name, "no row starts here, so it cannot be the header", line)
    index = margins.header_index(records) if line is None else lines.index(line)
    if index is None:
        raise BadInput.at(file.name, "the table is empty")
    return records[index], records[index + 1 :]


def _with_every_heading(header: Record, body: list[Record]) -> Record:
    """A column that has cells but no heading is called by its number."""
    line, cells = header
    cells = cells or [""] * max((len(row) for _, row in body), default=0)
    used = {
        index
        for index, key in enumerate(_keys(cells))
        if not key and any(any(row[index : index + 1]) for _, row in body)
    }
    return line, [f"column {at + 1}" if at in used else cell for at, cell in enumerate(cells)]


def _table(file: SourceFile, bundle: Bundle, header: Record, body: list[Record]) -> Table:
    header_line, headings = header
    limits.check_rows(file.name, len(body), cells=len(body) * len(headings))
    keys = _keys(headings)
    seen: set[str] = set()
    for key in filter(None, keys):
        if key in seen:
            raise BadInput.at(file.name, f'two columns are named "{key}"', header_line)
        seen.add(key)
    rows = []
    for line, cells in body:
        if any(cells[len(keys) :]):
            cause = "the row has more cells than the header; quote any cell that holds a delimiter"
            bundle.problems.append(Problem(file.name, cause, line))
        elif any(cells) and cells != headings:  # Tables pasted together repeat their header.
            absent = (key for key, cell in zip(keys, cells, strict=False) if cell is None)
            rows.append(Row(line, _by_key(keys, cells), tuple(absent) if None in cells else ()))
    return Table(_by_key(keys, headings), rows, header_line)


def _keys(headings: Sequence[str | None]) -> list[str]:
    return [column_key(heading or "") for heading in headings]


def _by_key(keys: list[str], cells: Sequence[str | None]) -> dict[str, str]:
    padded = [*cells, *[""] * (len(keys) - len(cells))]
    return {key: cell or "" for key, cell in zip(keys, padded, strict=False) if key}

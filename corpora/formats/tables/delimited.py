"""Text with commas, tabs, semicolons or bars between its cells."""

from __future__ import annotations

import csv
import io
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import TYPE_CHECKING

from corpora.formats import limits
from corpora.formats.decoding import LINE_END
from corpora.formats.sources import BadInput, SourceFile
from corpora.formats.tables.cells import trimmed
from corpora.formats.tables.headings import ROLES, column_key

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Records

DELIMITERS = "\t,;|"
DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
ONE_COLUMN = {*ROLES["text"], *ROLES["segment"]}
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 200_000
ROWS_AT_ONCE = 250  # With more, the garbage collector takes longer than the reading.


def first_lines(text: str, most: int) -> Iterator[tuple[int, str, list[str]]]:
    """Each line on its own, cut at each delimiter, with the number of lines above it."""
    for skipped, line in enumerate(islice(_lines(text[:SAMPLE_CHARACTERS]), most)):
        for delimiter in DELIMITERS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                yield skipped, delimiter, cells


def guess_dialect(text: str) -> tuple[int, str]:
    """The lines to skip, and the delimiter that is declared or gives most rows one width."""
    if declared := DECLARATION.match(text):
        return 1, declared[1]
    first = LINE_END.split(text[:SAMPLE_CHARACTERS].lstrip(), maxsplit=1)[0]
    if column_key(first) in ONE_COLUMN and not set(first) & set(DELIMITERS):
        return 0, "\t"  # The commas are the texts' own.
    csv.field_size_limit(limits.FILE_BYTES)

    def regularity(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(
            _lines(text[:SAMPLE_CHARACTERS]), delimiter=delimiter, skipinitialspace=True
        )
        widths = Counter(len(row) for row in islice(rows, SAMPLE_ROWS) if len(row) > 1)
        return max(((times, width) for width, times in widths.items()), default=(0, 0))

    return 0, max(DELIMITERS, key=regularity)


def records(file: SourceFile, text: str, skipped: int, delimiter: str) -> Records:
    csv.field_size_limit(limits.FILE_BYTES)
    limits.check_rows(file.name, max(text.count("\n"), text.count("\r")))
    limits.check_line_length(file.name, text)
    text = text[sum(map(len, islice(_lines(text), skipped))) :] if skipped else text
    try:
        found, has_long_cells = _parsed(file, text, skipped, delimiter)
    except _BadQuoting as error:
        if delimiter == "\t" and _is_unquoted(text):
            return _cut_at_tabs(text, skipped)
        cause = "a quoted cell is not closed, or a quotation mark inside it is not doubled"
        raise BadInput.at(file.name, cause, error.args[0]) from error
    # A clause that opens a quotation would swallow the rows up to the clause that closes it.
    if has_long_cells and delimiter == "\t" and "\t" in next(_lines(text)) and _is_unquoted(text):
        return _cut_at_tabs(text, skipped)
    return found


class _BadQuoting(Exception):
    """In the row that begins on this line."""


def _parsed(file: SourceFile, text: str, skipped: int, delimiter: str) -> tuple[Records, bool]:
    """The rows, and whether any has several lines. Equal cells are stored once."""
    import numpy as np  # slow to load

    from corpora.formats.tables.columns import Column, Records

    spaced = _is_spaced(text, delimiter)
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    numbers: dict[str, int] = defaultdict(count().__next__)
    codes, widths, heights = array("I"), array("I"), array("i")  # Unsigned ones fill faster.
    while True:
        rows: list[list[str]] = []
        above = reader.line_num
        try:
            rows += islice(reader, ROWS_AT_ONCE)
        except csv.Error as error:
            raise _BadQuoting(skipped + above + sum(map(_height, rows)) + 1) from error
        if not rows:
            break
        widths.fromlist(own := [*map(len, rows)])
        limits.check_columns(file.name, max(own))
        has_long_cells = reader.line_num > above + len(rows)
        heights += array("i", map(_height, rows)) if has_long_cells else array("i", [1]) * len(rows)
        codes.fromlist([*map(numbers.__getitem__, chain.from_iterable(rows))])
    column = Column([*map(trimmed, numbers)], np.frombuffer(codes, np.int32))
    lines = np.cumsum(heights, dtype=np.int32) - heights + skipped + 1
    found = Records.cut(column, lines, np.frombuffer(widths, np.int32))
    return found, reader.line_num > len(widths)


def _height(cells: list[str]) -> int:
    """The lines that a row takes."""
    return 1 + len(LINE_END.findall(" ".join(cells)))


def _lines(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, this leaves form feeds and the like inside their cells."""
    return io.StringIO(text, newline="")


def _is_spaced(text: str, delimiter: str) -> bool:
    """Whether a space after the delimiter is layout, as in `a, b` and `1, "x"`, and not text."""

    def shows_spacing(text: str) -> bool:
        header = LINE_END.split(text, maxsplit=1)[0]
        return f"{delimiter} " in header or f'{delimiter} "' in text

    quoted_cell = rf'(?<![^{re.escape(delimiter)}\r\n])(?:"[^"]*+")++'
    return shows_spacing(text) and shows_spacing(re.sub(quoted_cell, "_", text))


def _cut_at_tabs(text: str, skipped: int) -> Records:
    from corpora.formats.tables.columns import Records  # NumPy is slow to load

    return Records.of(
        (line, [*map(trimmed, row.rstrip("\r\n").split("\t"))])
        for line, row in enumerate(_lines(text), skipped + 1)
    )


def _is_unquoted(text: str) -> bool:
    """Scripts often join cells with tabs, and then a quotation mark is just text."""
    widths = {line.count("\t") for line in _lines(text) if line.strip()}
    return '"' not in next(_lines(text)) and len(widths) == 1

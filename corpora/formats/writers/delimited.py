"""CSV that opens in a spreadsheet, where no cell runs as a formula."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from corpora.formats.writers.base import Joined, Records, Table, TableWriter, lines, pieces

# Apostrophes are skipped, so that removing one from a match always gives back the original.
LOOKS_LIKE_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
NUMBERS = (int, float)
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_csv(table: Table) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    yield "\ufeff".encode() + _encoded(_lines([table.columns]))
    if isinstance(table.rows, Joined):
        for piece in pieces(table.rows.pairs):
            sides = map(_shared_lines, zip(*piece, strict=True))
            yield _encoded(map(",".join, zip(*sides, strict=True)))
    else:
        yield from map(_encoded, map(_lines, pieces(table.rows)))


def plain_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Records):
        return value.text
    if isinstance(value, tuple | list):
        return "+".join(value)
    return "" if value is None else str(value)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _encoded(texts: Iterable[str]) -> bytes:
    return "\r\n".join([*texts, ""]).encode()


def _lines(piece: Sequence[Sequence[Any]]) -> Iterator[str]:
    return lines(piece, _cell, ",")


def _shared_lines(runs: Sequence[Sequence[Any]]) -> Iterator[str]:
    ids = list(map(id, runs))
    distinct = dict(zip(ids, runs, strict=True))
    encoded = dict(zip(distinct, _lines(list(distinct.values())), strict=True))
    return map(encoded.__getitem__, ids)


def _cell(value: Any) -> str:
    if isinstance(value, NUMBERS) and not isinstance(value, bool):
        return str(value)
    text = value if isinstance(value, str) else plain_cell(value)
    if LOOKS_LIKE_FORMULA.match(text):
        text = "'" + text
    return quoted(text) if NEEDS_QUOTES.search(text) else text


WRITER = TableWriter("CSV", "csv", "text/csv; charset=utf-8", write_csv)

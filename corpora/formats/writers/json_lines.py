"""JSON Lines whose first rows show the type of every column.

Arrow, and so Hugging Face `datasets`, takes the types from the start of a file, and fails on a
later value in a column that began with only nulls or empty lists. So the first row with a value
in such a column moves to the top.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any

from corpora.formats.writers.base import Records, Table, TableWriter, pieces

# Well below the block that any reader infers types from.
START_BYTES = 100_000
PIECE_BYTES = 1_000_000


def _write(table: Table) -> Iterator[bytes]:
    untyped = set(range(len(table.columns)))
    typed_keys: set[tuple[int, str]] = set()
    with tempfile.TemporaryFile() as rest:
        for piece in pieces(table.rows):
            for row in piece:
                cells = dict(zip(table.columns, row, strict=True))
                keys = _unpack_records(cells) if Records in map(type, row) else set()
                line = json.dumps(cells).encode() + b"\n"
                typed = _with_values(row, untyped)
                is_first = typed or not keys <= typed_keys
                untyped -= typed
                typed_keys |= keys
                if is_first and rest.tell() > START_BYTES:
                    yield line
                else:
                    rest.write(line)
        rest.seek(0)
        while data := rest.read(PIECE_BYTES):
            yield data


def _unpack_records(cells: dict[str, Any]) -> set[tuple[int, str]]:
    """Turn `Records` into objects. Returns the columns and keys that have a value."""
    keys = set()
    for column, (name, cell) in enumerate(cells.items()):
        if isinstance(cell, Records):
            cells[name] = cell.objects()
            objects = cells[name] if cell.keys else [cells[name]]
            keys |= {(column, k) for each in objects for k in each if each[k] not in (None, [])}
    return keys


def _with_values(row: Sequence[Any], columns: set[int]) -> set[int]:
    return {column for column in columns if row[column] not in (None, ())}


WRITER = TableWriter("JSON Lines", "jsonl", "application/jsonl", _write)

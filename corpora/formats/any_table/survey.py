"""The columns of some tables taken together, and what they hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from corpora.formats.any_table.labels import (
    SPANS,
    item_id,
    label_key,
    missing_keys,
    pieces,
    text_key,
)
from corpora.formats.bundle import ReadOptions, listing
from corpora.formats.sources import Answers, BadInput
from corpora.formats.tables import Row, Table, column_key
from corpora.formats.tables.cells import as_number
from corpora.formats.tables.table import column_of

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Column, Integers, Mask


class Survey:
    def __init__(self, tables: Sequence[Table], options: ReadOptions, *, is_import: bool) -> None:
        """An import needs texts but no labels. For figures it is the other way round."""
        self.tables, self.options, self.is_import = tables, options, is_import
        self.headings: dict[str, str] = {}
        for table in tables:
            self.headings |= {k: h for k, h in table.headings.items() if k not in self.headings}
        self.size = sum(table.size for table in tables)
        self.missing = missing_keys(options.missing)
        self._keys = cache(lambda key: self.column(key).map(self._key))
        self._ids: dict[tuple[str, bool], Column[str]] = {}
        self.labels = cache(self._labels)
        self.counts = cache(self._counts)

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table.rows]

    @cached_property
    def lines(self) -> Integers:
        import numpy as np  # slow to load

        return np.concatenate([table.lines for table in self.tables])

    @cached_property
    def table_of(self) -> Column[Table]:
        from corpora.formats.tables.columns import Column  # NumPy is slow to load

        return Column.runs(self.tables, [table.size for table in self.tables])

    def column(self, key: str) -> Column[str]:
        return self.table_of.joined([table.column(key) for table in self.tables])

    def by_table(self, cells: Sequence[str]) -> Column[str]:
        """A cell for each table, in all its rows."""
        return column_of(cells, [table.size for table in self.tables]).map(str)

    def has(self, key: str) -> Mask:
        return self.table_of.test(lambda table: key in table.headings)

    def cases(self, keys: Collection[str], *apart: Integers) -> Column[Row]:
        """The rows with only these cells. Those alike in them and in `apart` are one value."""
        from corpora.formats.tables.columns import Column, groups  # NumPy is slow to load

        keys, parts, begin = [key for key in keys if key in self.headings], [], 0
        for table in self.tables:
            cells = [table.columns[key].map(str).codes for key in keys if key in table.columns]
            gaps = [table.absent[key].astype(int) for key in keys if key in table.absent]
            own = [each[begin : begin + table.size] for each in apart]
            codes, firsts = groups(table.lines * 0, *cells, *gaps, *own)
            parts.append(Column([*table.select(keys, firsts)], codes))
            begin += table.size
        return Column.joined(parts)

    def ids(self, key: str, *, is_text: bool) -> Column[str]:
        """The cells in the form in which they name an item. Ask once merged cells are filled in."""
        if (key, is_text) not in self._ids:
            self._ids[key, is_text] = self.column(key).map(text_key if is_text else item_id)
        return self._ids[key, is_text]

    def cells(self, key: str) -> list[str]:
        return [*self.column(key)]

    def _key(self, cell: str) -> str:
        return "" if (key := label_key(cell)) in self.missing else key

    def _labels(self, key: str) -> list[str]:
        """Each row's cell in the form in which labels are compared, and empty if it is missing."""
        return [*self._keys(key)]

    def _uses(self, key: str) -> dict[str, int]:
        return {label: count for label, count in self._keys(key).counts() if label}

    def _counts(self, key: str) -> Counter[str]:
        """How often each label is used, alone or in a set."""
        found: Counter[str] = Counter()
        for label, count in self._uses(key).items():
            is_short = len(label) < 200 and " " not in label
            for piece in pieces(label) if is_short else [label]:
                found[piece] += count
        return found

    def numbers(self, key: str) -> list[float]:
        """The column's distinct numbers, if it holds little else."""
        counts = self.counts(key)
        numbers = {label: n for label in counts if (n := as_number(label)) is not None}
        return (
            [*numbers.values()]
            if 2 * sum(map(counts.__getitem__, numbers)) > counts.total()
            else []
        )

    def repeats(self, key: str) -> bool:
        """Whether it draws on a few values, as labels do, and ids and texts do not."""
        uses = self._uses(key)
        total = sum(uses.values())
        return len(uses) < total and len(self.counts(key)) <= max(10, 0.8 * total)

    def is_prose(self, key: str) -> bool:
        return not (self.repeats(key) or self.numbers(key)) and len(self.counts(key)) > 10

    def holds_spans(self, key: str) -> bool:
        return any(map(SPANS.match, self.column(key).values))

    def fit(self, key: str, field: str) -> float:
        """The share of the column's labels that the scheme has for the field."""
        cells = Counter(
            c for c, label in zip(self.cells(key), self.labels(key), strict=True) if label
        )
        common = cells.most_common(100)
        known = sum(count for cell, count in common if self.options.is_value(field, cell))
        return known / (sum(count for _, count in common) or 1)

    def find(self, heading: str) -> str | None:
        exact = (key for key, written in self.headings.items() if written == heading)
        return next(exact, None) or next(filter(self.headings.get, [column_key(heading)]), None)

    def key(self, heading: str) -> str:
        if key := self.find(heading):
            return key
        raise self.unclear(f"there is no column “{heading}”")

    def names(self, keys: Iterable[str]) -> list[str]:
        return [self.headings[key] for key in keys]

    def quoted(self, keys: Iterable[str]) -> str:
        return listing([f"“{name}”" for name in self.names(keys)], 6)

    def ask(self, cause: str, answers: Answers) -> BadInput:
        return BadInput.ask(self.tables[0].place, cause, answers)

    def unclear(self, cause: str) -> BadInput:
        columns = listing(list(self.headings.values()), 30)
        table = self.tables[0]
        return BadInput.at(table.place, f"{cause}. The columns are: {columns}", table.header_line)

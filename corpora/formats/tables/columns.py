"""Cells held as numbers into a list of values, so that work on a cell is done once for each value.

A million rows have few labels and annotators. NumPy is slow to load, so this module is imported
only where a table is read.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import truth
from typing import Any, Generic, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from corpora.formats.tables.cells import Record

Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T", covariant=True)
U = TypeVar("U")


def groups(first: Integers, *others: Integers) -> tuple[Integers, Integers]:
    """A number for each row, the same where all keys are, and the row where each number begins.

    Groups are numbered in the order in which they appear. No key may be negative.
    """
    keys, size = first, len(first)
    for other in filter(np.any, others):
        keys = keys if keys is first else groups(keys)[0]
        keys = keys.astype(np.int64) * (int(other.max()) + 1) + other
    if not keys.any():
        return np.zeros(size, np.int32), np.arange(min(size, 1))
    if keys.max() > 4 * size:
        keys = np.unique(keys, return_inverse=True)[1]
    seen = np.full(keys.max(initial=0) + 1, size, np.int32)
    np.minimum.at(seen, keys, np.arange(size, dtype=np.int32))
    firsts = np.sort(seen[seen < size])
    seen[keys[firsts]] = np.arange(len(firsts))
    return seen[keys], firsts


@dataclass(frozen=True, eq=False)
class Column(Generic[T]):
    """Each value is in use, and they stand in the order of their first rows.

    Only after `map` are they all different: ` a` and `a` are equal, but remember their spaces.
    """

    values: Sequence[T]
    codes: Integers

    @staticmethod
    def of(values: Sequence[U], codes: Integers | None = None) -> "Column[U]":
        """`values[code]` for each code. Without codes, each value once."""
        if codes is None:
            return Column(values, np.arange(len(values), dtype=np.int32))
        numbers, firsts = groups(codes)
        return Column([values[code] for code in codes[firsts].tolist()], numbers)

    @staticmethod
    def runs(values: Sequence[U], lengths: Sequence[int]) -> "Column[U]":
        return Column.of(values, np.arange(len(values), dtype=np.int32).repeat(lengths))

    @staticmethod
    def joined(parts: "Sequence[Column[U]]") -> "Column[U]":
        if len(parts) == 1:
            return parts[0]
        values: list[U] = []
        codes = [np.empty(0, np.int32)]
        for part in parts:
            codes.append(part.codes + len(values))
            values += part.values
        return Column(values, np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[T]:
        return map(self.values.__getitem__, self.codes.tolist())

    def __getitem__(self, row: int) -> T:
        return self.values[int(self.codes[row])]

    def take(self, rows: Integers | Mask) -> "Column[T]":
        is_all = rows.dtype == bool and rows.all()
        return self if is_all else Column.of(self.values, self.codes[rows])

    def map(self, function: Callable[[T], U]) -> "Column[U]":
        results = [*map(function, self.values)]
        if len(set(results)) == len(results):
            return Column(results, self.codes)
        numbers: dict[U, int] = {}
        codes = [numbers.setdefault(each, len(numbers)) for each in results]
        return Column(list(numbers), np.array(codes, np.int32)[self.codes])

    def rewritten(self, function: Callable[[T], U]) -> "Column[U]":
        """As `map`, but values that are equal stay apart."""
        return Column([*map(function, self.values)], self.codes)

    def test(self, function: Callable[[T], object] = truth) -> Mask:
        return np.frombuffer(bytes(map(truth, map(function, self.values))), bool)[self.codes]

    def counts(self) -> Iterator[tuple[T, int]]:
        return zip(self.values, np.bincount(self.codes).tolist(), strict=True)

    def first_filled(self, group: Integers) -> Integers:
        """For each row, the first in its group that has a value. If none has, the row itself."""
        filled = np.flatnonzero(self.test())
        firsts = filled[groups(group[filled])[1]]
        found = np.full(group.max(initial=0) + 1, -1, np.int32)
        found[group[firsts]] = firsts
        return np.where(found[group] < 0, np.arange(len(group), dtype=np.int32), found[group])

    def filled_down(self, where: Mask) -> "Column[T]":
        """In these rows, an empty cell is the one above it."""
        return self.take(np.maximum.accumulate(np.arange(len(self)) * (self.test() | ~where)))

    def first_alike(self, key: Callable[[T], Hashable]) -> "Column[T]":
        """Each value as the first with its key is spelt."""
        first: dict[Hashable, T] = {}
        return self.map(lambda value: first.setdefault(key(value), value))


@dataclass(frozen=True, eq=False)
class Records(Sequence[Record]):
    """Rows of any width. Their cells stand end to end, and a selection of rows shares them."""

    cells: Column[str | None]
    next_filled: Integers  # From each place on, the first that is not empty, or else the end.
    lines: Integers
    begins: Integers
    widths: Integers

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Records":
        cells: list[str | None] = []
        lines, widths = array("i"), array("i")
        for line, own in records:
            cells += own
            lines.append(line)
            widths.append(len(own))
        return cls.cut(Column.of(cells), np.asarray(lines), np.asarray(widths))

    @classmethod
    def cut(cls, cells: Column[str | None], lines: Integers, widths: Integers) -> "Records":
        places = np.arange(len(cells) + 1, dtype=np.int32)
        places[:-1][~cells.test()] = len(cells)
        next_filled = np.minimum.accumulate(places[::-1])[::-1].copy()
        return cls(cells, next_filled, lines, widths.cumsum(dtype=np.int32) - widths, widths)

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, at: int) -> Record: ...
    @overload
    def __getitem__(self, at: slice | Mask) -> "Records": ...
    def __getitem__(self, at: int | slice | Mask) -> "Record | Records":
        if not isinstance(at, int):
            return replace(
                self, lines=self.lines[at], begins=self.begins[at], widths=self.widths[at]
            )
        codes = self.cells.codes[self.begins[at] : self.begins[at] + self.widths[at]]
        return int(self.lines[at]), [self.cells.values[code] for code in codes.tolist()]

    def without(self, lines: Sequence[int]) -> "Records":
        return self[~np.isin(self.lines, lines)] if lines else self

    def has_cells(self, start: int = 0) -> Mask:
        """The rows with anything in this column or a later one."""
        if start >= self.widths.max(initial=0):
            return np.zeros(len(self), bool)
        return self._first_filled(start) < self.begins + self.widths

    def column(self, at: int) -> Column[str | None]:
        return self._at(self.begins + at)

    def first_cells(self) -> Column[str]:
        """Each row's first that is not empty."""
        return cast("Column[str]", self._at(self._first_filled(0)))

    def _first_filled(self, start: int) -> Integers:
        return self.next_filled.take(self.begins + start, mode="clip")

    def _at(self, places: Integers) -> Column[str | None]:
        """A place beyond the end of its row is empty."""
        values, inside = self.cells.values, places < self.begins + self.widths
        codes = np.full(len(self), len(values), np.int32)
        codes[inside] = self.cells.codes[places[inside]]
        numbers, firsts = groups(codes)
        end = len(values)
        return Column([values[at] if at < end else "" for at in codes[firsts].tolist()], numbers)

"""Who gave which label to which item: the one input of every measure."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from agreement.measures.arrays import Integers, cross_sum, ranks, sum_by, whole_numbers
from agreement.measures.labels import MISSING, declare, encode

_LARGEST_KEY = 2**62


class Ratings:
    """A table of items by raters. It copies its input, and no method changes it.

    Attributes:
        codes: `codes[row, rater]` is a position in `categories`, or `MISSING`.
        categories: The labels in the order of their scale, unused ones included.
        counts: How many identical items each row stands for. None means one each.
        documents: The document of each row. None means that the items are independent.
        declared: False if `from_labels` had to collect the categories from the data.
    """

    def __init__(
        self,
        codes: ArrayLike,
        categories: Iterable[object],
        *,
        counts: ArrayLike | None = None,
        documents: ArrayLike | None = None,
    ) -> None:
        self.categories: tuple[Hashable, ...] = declare(categories)
        self.codes = _checked_codes(codes, len(self.categories))
        self.counts = _one_per_row(counts, "counts", len(self.codes))
        self.documents = _one_per_row(documents, "documents", len(self.codes))
        self.declared = True
        if self.counts is not None and (self.counts < 0).any():
            raise ValueError("Counts cannot be negative.")

    @classmethod
    def from_labels(
        cls,
        rows: Iterable[Iterable[object]],
        categories: Iterable[object] | None = None,
        *,
        documents: ArrayLike | None = None,
    ) -> Self:
        """Read `rows[item][rater]`. None or NaN is missing, and a list or set is one set label.

        Documents may be given by number or by name.
        """
        numbers = None if documents is None else _numbered(documents)
        ratings = cls(*encode(rows, categories), documents=numbers)
        ratings.declared = categories is not None
        return ratings

    @classmethod
    def from_table(cls, table: ArrayLike, categories: Iterable[object] | None = None) -> Self:
        """Read `table[i][j]`: how many items the first rater put in i and the second in j."""
        cells = whole_numbers(table, "the table", dimensions=2)
        if cells.shape[0] != cells.shape[1]:
            raise ValueError("The table must be square, with a row and a column per category.")
        filled = cells != 0
        return cls(np.argwhere(filled), _headings(categories, len(cells)), counts=cells[filled])

    @classmethod
    def from_votes(cls, votes: ArrayLike, categories: Iterable[object] | None = None) -> Self:
        """Read `votes[item][category]`: how many raters chose it.

        The raters are anonymous, so the result is of no use to `cohen_kappa`.
        """
        cells = whole_numbers(votes, "the votes", dimensions=2)
        if (cells < 0).any():
            raise ValueError("Votes cannot be negative.")
        items, size = cells.shape
        raters = cells.sum(axis=1)
        codes = np.full((items, raters.max(initial=0)), MISSING)
        rated = np.arange(codes.shape[1]) < raters[:, None]
        codes[rated] = np.repeat(np.tile(np.arange(size), items), cells.ravel())
        return cls(codes, _headings(categories, size))

    @property
    def raters(self) -> int:
        return int(self.codes.shape[1])

    def select_raters(self, raters: Sequence[int]) -> Self:
        """The same items as seen by these raters, in this order."""
        columns = whole_numbers(raters, "the raters", dimensions=1)
        if len(set(columns)) < len(columns):
            raise ValueError("A rater can be selected only once.")
        if not all(0 <= column < self.raters for column in columns):
            raise ValueError(f"Raters are numbered from 0 to {self.raters - 1}.")
        selection = copy(self)
        selection.codes = self.codes.T[columns].T
        return selection

    def select_items(self, mask: ArrayLike) -> Self:
        """The rows where `mask` is true."""
        keep = np.asarray(mask)
        if keep.shape != (len(self.codes),) or (keep.size and keep.dtype != np.bool_):
            raise ValueError(f"The mask needs one boolean for each of {len(self.codes)} rows.")
        return self if keep.all() else self._take(np.flatnonzero(keep))

    def select_rows(self, rows: Integers, columns: Integers | None = None) -> Self:
        """A copy of the rows at these positions. `columns[i]` chooses the raters of the i-th."""
        selection = self._take(rows)
        if columns is not None:
            selection.codes = self.codes.T[columns.T, rows].T
        return selection

    def table(self) -> Integers:
        """For two raters: how many items the first put in category i and the second in j."""
        if self.raters != 2:
            raise ValueError(f"Expected two raters, not {self.raters}. Use select_raters.")
        # Missing ratings land in a first row and column, which is cheaper than filtering them.
        size = len(self.categories) + 1
        first, second = self.codes.T - MISSING
        return cross_sum(first, second, self.counts, (size, size))[1:, 1:].astype(np.int64)

    def merged(self) -> Self:
        """One row for each pattern of labels in each document, in a canonical order.

        Sums over these rows are short, and do not depend on how the input was arranged.
        """
        pattern, patterns = ranks(self._pattern_keys())
        examples = np.empty(patterns, dtype=np.intp)
        examples[pattern] = np.arange(len(pattern))
        counts = sum_by(pattern, self.counts, patterns).astype(np.int64)
        merged = self._take(examples[counts > 0])
        merged.counts = counts[counts > 0]
        return merged

    def __repr__(self) -> str:
        items = len(self.codes) if self.counts is None else self.counts.sum()
        return f"<Ratings: {items} items, {self.raters} raters, {len(self.categories)} categories>"

    def _pattern_keys(self) -> Integers:
        """Each row read as one number: its document, then a digit per rater."""
        base = len(self.categories) + 1
        keys: Integers = np.zeros(len(self.codes), dtype=np.int64)
        bound = 1
        if self.documents is not None:
            keys, bound = ranks(self.documents)
        for column in self.codes.T:
            if bound * base > _LARGEST_KEY:
                keys, bound = ranks(keys)
            keys *= base
            keys += column
            bound *= base
        return keys

    def _take(self, rows: Integers) -> Self:
        selection = copy(self)
        selection.codes = self.codes.T.take(rows, axis=1).T
        selection.counts = None if self.counts is None else self.counts[rows]
        selection.documents = None if self.documents is None else self.documents[rows]
        return selection


def _checked_codes(codes: ArrayLike, categories: int) -> Integers:
    array = whole_numbers(codes, "codes (items by raters)", dimensions=2)
    if not array.flags.forc:
        array = np.asfortranarray(array)  # scanning a slice of columns is slower than copying it
    if array.size and not MISSING <= array.min() <= array.max() < categories:
        raise ValueError(f"A code must be MISSING or the position of one of {categories} labels.")
    # Narrow and column by column, because the measures read one rater at a time.
    return array.astype(np.int16 if categories < 2**15 else np.int32, order="F")


def _numbered(documents: ArrayLike) -> ArrayLike:
    """Names become numbers in their sorted order. pandas holds them as objects."""
    given = np.asarray(documents)
    if given.dtype.kind not in "UO":
        return given
    try:
        return np.unique(given, return_inverse=True)[1]
    except TypeError:
        raise ValueError("Give every row a document, all by name or all by number.") from None


def _one_per_row(values: ArrayLike | None, name: str, rows: int) -> Integers | None:
    if values is None:
        return None
    array = whole_numbers(values, name, dimensions=1)
    if len(array) != rows:
        raise ValueError(f"There are {rows} rows, but {len(array)} {name}.")
    return array.astype(np.int64)


def _headings(categories: Iterable[object] | None, columns: int) -> tuple[object, ...]:
    headings = tuple(range(columns) if categories is None else categories)
    if len(headings) != columns:
        raise ValueError(f"There are {columns} columns, but {len(headings)} categories.")
    return headings

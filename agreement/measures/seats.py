"""A crowd's labels without a column for each rater: most of those cells would be empty."""

from itertools import combinations

import numpy as np

from agreement.measures.arrays import Integers
from agreement.measures.labels import MISSING

MOST_PAIRS = 190  # all that a team of twenty has


def side_by_side(rows: Integers, codes: Integers, size: int, *, least: int = 0) -> Integers:
    """The codes, whose `rows` ascend, in no more columns than the fullest of `size` rows needs."""
    labels = np.bincount(rows, minlength=size)
    packed = np.full((size, labels.max(initial=least)), MISSING, codes.dtype)
    packed[np.arange(packed.shape[1]) < labels[:, None]] = codes
    return packed


def places_of(codes: Integers, size: int) -> list[Integers]:
    """Where each of `size` codes stands."""
    return np.split(codes.argsort(kind="stable"), np.bincount(codes, minlength=size).cumsum())[:-1]


def has_every_pair(raters: int) -> bool:
    return raters * (raters - 1) <= 2 * MOST_PAIRS


def closest_pairs(
    rows: Integers, raters: Integers, size: int, counts: Integers | None = None
) -> list[tuple[int, int]]:
    """Every pair of `size` raters. Of many, only those that have most items in common.

    Each judgment has a row and a rater, and stands for `counts` items.
    """
    if has_every_pair(size):
        return list(combinations(range(size), 2))
    from scipy.sparse import csr_array, triu  # SciPy is slow to load

    shape, ones = (rows.max(initial=0) + 1, size), np.ones(len(rows), np.int64)
    present, weighted = (
        csr_array((amounts, (rows, raters)), shape=shape)
        for amounts in (ones, ones if counts is None else counts)
    )
    shared = triu(present.T @ weighted, k=1)
    closest = np.lexsort((shared.col, shared.row, -shared.data))[:MOST_PAIRS]
    return sorted(zip(shared.row[closest].tolist(), shared.col[closest].tolist(), strict=True))

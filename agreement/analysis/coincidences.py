"""The sums behind alpha, from which it follows for parts of the labels without a new count.

No table of all pairs of categories is made, so thousands of them cost no more than their labels.
"""

from collections.abc import Sequence

import numpy as np

from agreement.measures import MISSING, Ratings
from agreement.measures.arrays import Integers, sum_by
from agreement.measures.distances import Distance, Nominal
from agreement.measures.sets import SetDistance
from agreement.measures.votes import Votes

NOISE = 1e-9


def alpha_from(n: float, within: float, across: float) -> float | None:
    """From the number of labels, and their distances within items and across all."""
    return float(1 - (n - 1) * within / across) if across > NOISE else None


class Coincidences:
    """Krippendorff's matrix: how often two labels meet on an item, each label weighing one."""

    def __init__(self, ratings: Ratings) -> None:
        self.votes = votes = Votes(ratings, min_labels=2)
        self.totals = votes.sum_by_category(votes.raters)
        row, first, second, pairs = votes.clashes
        keys, cell = np.unique(first * votes.categories + second, return_inverse=True)
        # The filled cells above the diagonal.
        self.first, self.second = np.divmod(keys, max(votes.categories, 1))
        self.amounts = sum_by(cell, pairs * votes.counts[row] / (votes.labels[row] - 1), len(keys))

    def within(self, distance: Distance) -> float:
        return 2 * float(self.amounts @ distance.between(self.first, self.second))


class ChangedAlpha:
    """Alpha if some labels were otherwise. Only their items are counted again.

    With `sets`, the labels in each category, the distance is MASI. Otherwise it is nominal.
    """

    def __init__(self, ratings: Ratings, sets: Sequence[frozenset[str]] | None = None) -> None:
        self._ratings, self._sets = ratings, sets
        self._distance = self._among(np.arange(len(ratings.categories)))
        whole = Coincidences(ratings)
        self._totals, self._within = whole.totals, whole.within(self._distance)
        self._to_all = self._distance.to_all(whole.totals)

    def without(self, rows: Integers, columns: Integers) -> float | None:
        """Without the label in each of these places."""
        before, after = self._ratings.select_rows(rows), self._ratings.select_rows(rows)
        after.codes[np.arange(len(rows)), columns] = MISSING
        return self._replacing(before, after)

    def recoded(self, old: Sequence[int], new: Sequence[int]) -> float | None:
        """With each of the `old` codes read as the `new` one."""
        read_as = np.array([*range(len(self._totals)), MISSING])
        read_as[old] = new
        codes = read_as[self._ratings.codes]
        rows = np.flatnonzero((codes != self._ratings.codes).any(axis=1))
        before, after = self._ratings.select_rows(rows), self._ratings.select_rows(rows)
        after.codes[:] = codes[rows]
        return self._replacing(before, after)

    def _replacing(self, before: Ratings, after: Ratings) -> float | None:
        old, new = Coincidences(before), Coincidences(after)
        within = self._within - old.within(self._distance) + new.within(self._distance)
        gone = old.totals - new.totals
        across = whole = float(self._totals @ self._to_all)
        if len(codes := np.flatnonzero(gone)):
            to_gone = self._among(codes).to_all(gone[codes])
            across += float(gone[codes] @ to_gone - 2 * gone @ self._to_all)
        across *= across > 1e-12 * whole  # Less is rounding error.
        return alpha_from(self._totals.sum() - gone.sum(), within * (within > NOISE), across)

    def _among(self, codes: Integers) -> Distance:
        if self._sets is None:
            return Nominal()
        return SetDistance([self._sets[code] for code in codes.tolist()], "masi")

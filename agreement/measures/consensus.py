"""What the models of annotators share: their view of the ratings, their loop and their result."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from agreement.measures.arrays import Floats, ranks, ratio, whole_numbers
from agreement.measures.labels import MISSING
from agreement.measures.ratings import Ratings
from common import notebook

# EM crosses long plateaus: on a real corpus, stopping at 1e-6 gave hundreds of other labels.
TOLERANCE = 1e-8
MAX_ITERATIONS = 100_000


@dataclass(frozen=True, eq=False)
class Consensus:
    """A model's estimate of the true labels.

    Attributes:
        posteriors: `posteriors[row, category]`, in the order of the ratings.
        reliability: For each rater, the expected share of their answers that are true.
            It is NaN for a rater who gave none.
        converged: Whether the last iteration moved no estimate by more than `TOLERANCE`.
    """

    categories: tuple[Hashable, ...]
    posteriors: Floats
    reliability: Floats
    iterations: int
    converged: bool

    @property
    def labels(self) -> list[Hashable]:
        """The most probable category of each row. Of equally probable ones, the first."""
        return [self.categories[code] for code in self.posteriors.argmax(axis=1)]

    def _repr_html_(self) -> str:
        raters = [{"rater": n, "reliability": each} for n, each in enumerate(self.reliability)]
        first = zip(self.labels, self.posteriors[: notebook.MOST_ROWS].max(axis=1), strict=False)
        rows = [{"row": n, "label": label, "probability": p} for n, (label, p) in enumerate(first)]
        state = "Converged" if self.converged else "Not converged"
        fit = f"{state} after {self.iterations:,} iterations."
        return notebook.table(raters, fit) + notebook.table(rows, total=len(self.posteriors))


class Answers:
    """How often each rater gave each category to each row. It is sparse, as most rate few rows."""

    def __init__(self, ratings: Ratings, raters: Sequence[int] | None) -> None:
        from scipy.sparse import csr_array  # SciPy is slow to load

        owners = whole_numbers(
            range(ratings.raters) if raters is None else raters, "the raters", dimensions=1
        )
        if len(owners) != ratings.raters:
            raise ValueError(f"There are {ratings.raters} columns, but {len(owners)} raters.")
        owners, self.raters = ranks(owners)
        self.size = len(ratings.categories)
        rows, columns = np.nonzero(ratings.codes != MISSING)
        counts = np.ones(len(ratings.codes)) if ratings.counts is None else ratings.counts
        self.weights: Floats = counts * (ratings.codes != MISSING).any(axis=1).astype(np.float64)
        if not self.weights.any():
            raise ValueError("There are no ratings to learn from.")
        cells = owners[columns] * self.size + ratings.codes[rows, columns]
        shape = len(ratings.codes), self.raters * self.size
        self._by_row = csr_array((np.ones(len(rows)), (rows, cells)), shape=shape)
        self._by_answer = csr_array(self._by_row.multiply(self.weights[:, None]).T)

    def shares(self) -> Floats:
        """Each row's votes, as shares."""
        return normalised(self.sum_per_row(np.tile(np.eye(self.size), (self.raters, 1, 1))))

    def sum_per_row(self, scores: Floats) -> Floats:
        """Add up `scores[rater, given, true]` over each row's answers, to `[row, true]`."""
        sums: Floats = self._by_row @ scores.reshape(-1, self.size)
        return sums

    def expected(self, posteriors: Floats) -> Floats:
        """`[rater, given, true]`: how often the rater is expected to have answered so."""
        counts: Floats = self._by_answer @ posteriors
        return counts.reshape(self.raters, self.size, self.size)

    def reliability(self, posteriors: Floats) -> Floats:
        counts = self.expected(posteriors)
        return ratio(counts.trace(axis1=1, axis2=2), counts.sum(axis=(1, 2)))


def iterate(
    step: Callable[[Floats], Floats], state: Floats, max_iterations: int
) -> tuple[Floats, int, bool]:
    """Repeat the step until nothing moves. Gives the state, the steps, and if it came to rest."""
    if max_iterations < 1:
        raise ValueError("A model needs at least one iteration.")
    for done in range(1, max_iterations + 1):
        before, state = state, step(state)
        if np.abs(state - before).max() <= TOLERANCE:
            return state, done, True
    return state, max_iterations, False


def normalised(amounts: Floats, axis: int = -1) -> Floats:
    """Shares along an axis. Where there is nothing to share, all are 0."""
    totals = amounts.sum(axis=axis, keepdims=True)
    shares: Floats = amounts / np.where(totals > 0, totals, 1)
    return shares


def from_logs(logs: Floats) -> Floats:
    """Each row's probabilities, from logarithms that may be too small to exponentiate."""
    logs = np.asfortranarray(logs)  # short rows are slow to scan
    highest = logs.max(axis=1, keepdims=True)
    return normalised(np.exp(logs - np.where(np.isfinite(highest), highest, 0)))

"""Agreement on sets of labels: α with the MASI distance, and κ for each. Needs no Django."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from agreement import measures
from agreement.figures.coefficients import variant
from agreement.measures import MISSING, Agreement, Ratings
from annotation.schemes.measures import BY_LABEL


class LabelSets:
    """The labels in each category. Its methods take any ratings that have these categories."""

    def __init__(self, sets: Iterable[Iterable[str]]) -> None:
        self.sets = [frozenset(each) for each in sets]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for code, labels in enumerate(self.sets):
            for label in sorted(labels):
                self._holders[label].append(code)

    def holding(self, label: str) -> NDArray[np.bool_]:
        """By code, whether the set has the label. MISSING, being -1, finds a False at the end."""
        holds = np.zeros(len(self.sets) + 1, bool)
        holds[self._holders.get(label, [])] = True
        return holds

    def used(self, ratings: Ratings) -> list[str]:
        """The labels that anyone gave, in the order of the categories."""
        codes = set(np.unique(ratings.codes).tolist())
        return [label for label, holders in self._holders.items() if not codes.isdisjoint(holders)]

    def alpha(self, ratings: Ratings, *, interval: bool = True) -> Agreement:
        position: dict[frozenset[str], int] = {}
        codes = [position.setdefault(each, len(position)) for each in self.sets]
        as_sets = _recoded(ratings, np.array(codes, int), list(position))
        return variant(measures.krippendorff_alpha, as_sets, "masi", interval=interval)

    def ticks(self, ratings: Ratings, label: str) -> Ratings:
        """Whether each rater gave the label."""
        return _recoded(ratings, self.holding(label)[:-1].astype(int), [False, True])

    def kappas(
        self, ratings: Ratings, complete: Ratings, *, is_pair: bool, interval: bool = True
    ) -> Iterator[tuple[str, Agreement]]:
        """Cohen's for two annotators. For more, Fleiss' on the items that are `complete`."""
        kappa = measures.cohen_kappa if is_pair else measures.fleiss_kappa
        for label in self.used(ratings):
            result = kappa(self.ticks(ratings if is_pair else complete, label), interval=interval)
            # Its own name, so that a program that asks for `cohen_kappa` still finds one a pair.
            yield label, replace(result, measure=result.measure + BY_LABEL)


def _recoded(ratings: Ratings, codes: NDArray[np.int_], categories: Sequence[object]) -> Ratings:
    recoded = np.append(codes, MISSING)[ratings.codes]
    return Ratings(recoded, categories, counts=ratings.counts, documents=ratings.documents)

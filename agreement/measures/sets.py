"""Distances between sets, such as the readings of a clause or the tokens of an antecedent."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from agreement.measures.arrays import Floats, Integers, blocks

# From the size of the intersection and the sizes of two sets that are not empty.
Similarity: TypeAlias = Callable[[Floats, Floats, Floats], Floats]


def _jaccard(shared: Floats, a: Floats, b: Floats) -> Floats:
    return shared / (a + b - shared)


def _dice(shared: Floats, a: Floats, b: Floats) -> Floats:
    return 2 * shared / (a + b)


def _masi(shared: Floats, a: Floats, b: Floats) -> Floats:
    monotonicity: Floats = (1 + (shared == a) + (shared == b)) / 3
    return _jaccard(shared, a, b) * monotonicity


SIMILARITIES: dict[str, Similarity] = {"jaccard": _jaccard, "dice": _dice, "masi": _masi}

# The only member of an empty set, so that it equals itself and overlaps with nothing else.
_NOTHING = object()


def set_distance(a: Iterable[Hashable], b: Iterable[Hashable], distance: str = "jaccard") -> float:
    """From 0 for equal sets, two empty ones included, to 1 for disjoint sets.

        jaccard   1 - J, where J = |a ∩ b| / |a ∪ b|
        dice      1 - 2 |a ∩ b| / (|a| + |b|)
        masi      1 - J M, where M is 1 if equal, 2/3 for a subset, and 1/3 for other overlap

    Artstein and Poesio 2008, Computational Linguistics 34(4); MASI from Passonneau 2006, LREC.
    """
    if distance not in SIMILARITIES:
        raise ValueError(f"A set distance is one of {', '.join(SIMILARITIES)}, not {distance!r}.")
    first, second = _members(a, distance), _members(b, distance)
    sizes = np.array([len(first & second), len(first), len(second)], dtype=np.float64)
    return 1 - float(SIMILARITIES[distance](*sizes))


class SetDistance:
    """Disjoint sets are at distance 1, so only the pairs that share a member are visited."""

    worst = 1.0

    def __init__(self, categories: Sequence[Hashable], name: str) -> None:
        from scipy.sparse import csr_array  # SciPy is slow to load

        sets = [_members(category, name) for category in categories]
        column_of: dict[Hashable, int] = {}
        columns = [column_of.setdefault(m, len(column_of)) for members in sets for m in members]
        sizes = [len(members) for members in sets]
        self.similarity = SIMILARITIES[name]
        self.sizes = np.array(sizes, dtype=np.float64)
        self.membership = csr_array(
            (np.ones(len(columns)), columns, np.cumsum([0, *sizes])),
            shape=(len(sets), len(column_of)),
        )

    def between(self, first: Integers, second: Integers) -> Floats:
        shared = np.empty(len(first))
        for part in blocks(len(first), int(self.sizes.max(initial=0))):
            common = self.membership[first[part]].multiply(self.membership[second[part]])
            shared[part] = common.sum(axis=1)
        return 1 - self.similarity(shared, self.sizes[first], self.sizes[second])

    def to_all(self, frequencies: Floats) -> Floats:
        similar = np.empty_like(frequencies)
        by_member = self.membership.T.tocsr()
        # In blocks, because a member as common as "the" makes most pairs overlap.
        most = (self.membership @ np.diff(by_member.indptr)).max(initial=0)
        for part in blocks(len(self.sizes), min(int(most), len(self.sizes))):
            overlap = self.membership[part] @ by_member
            overlap.sort_indices()  # else the last digit follows Python's order within a set
            own_sizes = np.repeat(self.sizes[part], np.diff(overlap.indptr))
            overlap.data = self.similarity(overlap.data, own_sizes, self.sizes[overlap.indices])
            similar[..., part] = (overlap @ frequencies.T).T
        distances: Floats = frequencies.sum(axis=-1, keepdims=True) - similar
        return distances


def _members(label: object, name: str) -> frozenset[Hashable]:
    if isinstance(label, str | bytes) or not isinstance(label, Iterable):
        raise ValueError(f"The {name} distance compares sets, and {label!r} is not one.")
    return frozenset(label) or frozenset([_NOTHING])

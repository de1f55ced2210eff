"""Numbers that add up over documents, for the figures that patterns of labels cannot give.

They are whole numbers, so that a sum is the same however often a document was put in and taken out.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations, zip_longest
from typing import Any, NamedTuple

Terms = dict[str, Any]
"""Under each key a number, a list of numbers, or more terms. A sum leaves out what is all zero."""

ONE = 2**60  # A fraction is kept as so many parts of this.


class People(NamedTuple):
    """`places` has everyone's id, with their place in the order of `LabelCounts.people`."""

    places: Mapping[int, int]
    team: Collection[int]

    def among(self, raters: Iterable[int]) -> list[int]:
        return sorted(filter(self.places.__contains__, raters), key=self.places.__getitem__)

    def pairs_among(self, raters: Iterable[int]) -> Iterable[tuple[int, int]]:
        """Of the team. A crowd has ever more pairs, and none of them is shown."""
        return combinations(self.among(filter(self.team.__contains__, raters)), 2)


def pair_key(one: int, other: int) -> str:
    return f"{one}-{other}"


def in_parts(fraction: float) -> int:
    return round(fraction * ONE)


def add(total: Terms, terms: Terms, times: int = 1) -> Terms:
    """Changes `total`, and returns it."""
    for key, value in terms.items():
        if isinstance(value, dict):
            value = add(total.get(key, {}), value, times)
        elif isinstance(value, int):
            value = total.get(key, 0) + times * value
        elif key in total or times != 1:
            value = [a + times * b for a, b in zip_longest(total.get(key, ()), value, fillvalue=0)]
        if any(value) if isinstance(value, list | tuple) else value:
            total[key] = value
        else:
            total.pop(key, None)
    return total


def added(parts: Iterable[Terms]) -> Terms:
    total: Terms = {}
    for part in parts:
        add(total, part)
    return total

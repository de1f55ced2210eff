"""From labels as people write them to integer codes."""

from collections.abc import Hashable, Iterable
from numbers import Real

import numpy as np

from agreement.measures.arrays import Integers

MISSING = -1


def declare(categories: Iterable[object]) -> tuple[Hashable, ...]:
    """Check a caller's categories, and keep their order."""
    declared = tuple(map(_as_category, categories))
    if any(category is None for category in declared):
        raise ValueError("None and NaN mean a missing rating, and cannot be categories.")
    if len(set(declared)) < len(declared):
        raise ValueError("Each category must be declared only once.")
    return declared


def encode(
    rows: Iterable[Iterable[object]], categories: Iterable[object] | None
) -> tuple[Integers, tuple[Hashable, ...]]:
    """Codes for `rows[item][rater]`, and the categories that they point into."""
    items = [_read_item(row) for row in rows]
    raters = len(items[0]) if items else 0
    if any(len(item) != raters for item in items):
        raise ValueError("Every item needs one entry per rater. Use None for a missing rating.")
    if categories is None:
        categories = sorted({label for item in items for label in item} - {None}, key=_sort_key)
    declared = declare(categories)
    code_of = {category: code for code, category in enumerate(declared)} | {None: MISSING}
    try:
        codes = [code_of[label] for item in items for label in item]
    except KeyError as error:
        raise ValueError(f"The label {error} is not one of the categories.") from None
    return np.array(codes, dtype=np.int32).reshape(len(items), raters), declared


def _read_item(row: object) -> list[Hashable]:
    if isinstance(row, str | bytes | set | frozenset | dict) or not isinstance(row, Iterable):
        raise ValueError(f"An item must be a list with one label per rater, not {row!r}.")
    return [_as_category(label) for label in row]


def _as_category(label: object) -> Hashable:
    """A label in hashable form, or None if it is missing. The text "nan" is a real label."""
    if isinstance(label, np.generic):
        label = label.item()
    try:
        category = frozenset(label) if isinstance(label, list | set) else label
        hash(category)
    except TypeError:
        raise ValueError(f"A label must be hashable or a set of such, not {label!r}.") from None
    return category if _equals_itself(category) else None


def _equals_itself(label: Hashable) -> bool:
    """NaN does not, and pandas' NA refuses to say."""
    try:
        return bool(label == label)
    except TypeError:
        return False


def _sort_key(label: Hashable) -> tuple[int, object]:
    """Numbers by size, then the rest in an order that is the same in every process."""
    if isinstance(label, Real):
        return 0, label
    if isinstance(label, frozenset):
        return 2, sorted(map(repr, label))
    return 1, repr(label)

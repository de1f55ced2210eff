"""What spans and picks share on their way to unitizing alpha."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def tokens_touched(
    span: Mapping[str, Any], begins: Sequence[int], ends: Sequence[int]
) -> tuple[int, int]:
    """A range of tokens, never empty. An imported span may cut a word, or hold only white space."""
    first = min(bisect_right(ends, span["begin"]), len(ends) - 1)
    return first, max(bisect_left(begins, span["end"]), first + 1)


def usual_raters(per_item: Iterable[int]) -> int:
    """The commonest number of judgments, among the items that have two or more."""
    sizes = Counter(size for size in per_item if size > 1)
    return max(sizes, key=lambda size: (sizes[size], size), default=2)

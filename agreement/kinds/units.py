"""What spans and picks share on their way to unitizing alpha and to intervals."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from agreement.measures import Agreement, Continuum, unitizing_alpha_2004
from agreement.tallies.label_counts import LabelCounts


def tokens_touched(
    span: Mapping[str, Any], begins: Sequence[int], ends: Sequence[int]
) -> tuple[int, int]:
    """A range of tokens, never empty. An imported span may cut a word, or hold only white space."""
    first = min(bisect_right(ends, span["begin"]), len(ends) - 1)
    return first, max(bisect_left(begins, span["end"]), first + 1)


def usual_raters(items: Mapping[int, int]) -> int:
    """The commonest number of judgments from two up, given how many items have each."""
    return max(items.keys() - {0, 1}, key=lambda size: (items[size], size), default=2)


def sampling_unit(study: LabelCounts, document: int, item: int) -> int:
    """Independent items each stand as a document, since the marks in one are not independent."""
    return item if study.has_independent_items else document


def named_for(study: LabelCounts, result: Agreement) -> Agreement:
    """With its interval named after the `sampling_unit`."""
    if not study.has_independent_items:
        return result
    return replace(
        result,
        interval="formula" if result.interval else None,
        interval_reason="one_item" if result.interval_reason else None,
    )


def unitizing_alpha(study: LabelCounts, items: Iterable[tuple[int, Continuum]]) -> Agreement:
    """Of the items laid end to end. Each comes with its `sampling_unit`, and in their order."""
    continuum = Continuum.end_to_end(
        Continuum.end_to_end(item for _, item in own) for _, own in groupby(items, itemgetter(0))
    )
    found = unitizing_alpha_2004(continuum.merged())
    result = Agreement(found.measure, found.n, found.value, reason=found.reason)
    return named_for(study, result.with_interval(found))

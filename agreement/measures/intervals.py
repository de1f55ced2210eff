"""The 95% interval of every measure. `python -m benchmarks.coverage` shows how often it holds."""

from collections.abc import Callable
from math import inf, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np

from agreement.measures.arrays import Floats, Numbers, blocks
from agreement.measures.result import Interval, tidy

_MISSED = 0.05
LIKENESS = 0.05  # the correlation that is assumed between the unseen items of a document


class Error(NamedTuple):
    """A standard error, NaN if it cannot be told, and its degrees of freedom."""

    se: float
    degrees: float = inf


def interval_of(
    value: float,
    items: float,
    *,
    by_item: Error | None = None,
    by_document: Error | None = None,
    chance: float = 1.0,
    lowest: float = -1.0,
) -> Interval:
    """The value ± t standard errors, by whichever error reaches further, and within the range.

    Args:
        items: How many were compared.
        by_item: The error if they are independent.
        by_document: The error if they come in documents.
        chance: The share of chance pairs of labels that differ. 1 for a plain share, such as F1.
        lowest: The least that the measure can be.
    """
    if by_document and not by_document.degrees:
        return Interval(interval_reason="one_document")
    if items < 2 and not by_document:
        return Interval(interval_reason="one_item")
    errors = [error for error in (by_document, by_item) if error]
    # Where one document or item alone makes the value defined, any value could be the true one.
    margin = max(inf if isnan(se) else student_quantile(degrees) * se for se, degrees in errors)
    if by_document:  # unseen items come in clusters too: Kish's design effect
        items /= 1 + LIKENESS * max(0, items / (by_document.degrees + 1) - 1)
    low, high = _with_unseen_items(value, items, chance)
    return Interval(
        interval="jackknife" if by_document else "formula",
        low=tidy(max(min(low, value - margin), min(lowest, value))),
        high=tidy(min(max(high, value + margin), 1)),
        se=None if isnan(errors[0].se) else tidy(errors[0].se),
    )


def error_by_document(left_out: Floats, sizes: Numbers) -> Error:
    """The jackknife, from the value without each document, and how many items each has.

    A few long documents among short ones tell less than their number suggests. So the degrees of
    freedom are the fewer of those from Kish's effective sample size, and from Satterthwaite's
    approximation for deviations that grow with a document's size.
    """
    shares = sizes[sizes > 0] / sizes.sum()
    documents = len(shares)
    if documents < 2:
        return Error(nan, 0)
    squares = float((shares**2).sum())
    kish = (documents - 1) / documents / squares
    satterthwaite = 1 + squares**2 / float((shares**4).sum())
    return Error(jackknife(left_out), max(1, min(kish, satterthwaite)))


def error_from_sums(sums: Floats, sizes: Numbers, measure: Callable[[Floats], Floats]) -> Error:
    """The same, for a measure that is made from sums which add up over documents.

    Args:
        sums: A row for each document.
        measure: From rows of totals to a value for each, NaN where it is undefined.
    """
    if len(sums) < 2:
        return Error(nan, 0)
    totals = sums.sum(axis=0)
    left_out = [measure(totals - sums[part]) for part in blocks(*sums.shape)]
    return error_by_document(np.concatenate(left_out), sizes)


def jackknife(left_out: Floats, counts: Numbers | None = None) -> float:
    """The standard error, from the values with one part left out. `counts` parts give each."""
    parts = len(left_out) if counts is None else int(counts.sum())
    deviations = left_out - np.average(left_out, weights=counts)
    return sqrt((parts - 1) * np.average(deviations**2, weights=counts))


def _with_unseen_items(value: float, items: float, chance: float) -> tuple[float, float]:
    """The value if a kind of item that the sample missed always disagrees, and if it never does.

    A standard error knows only the kinds that occurred, so it is 0 where all items agree. But one
    sample in twenty misses a kind with a share of about 3 / items (the rule of three).
    """
    seen = _MISSED ** (1 / items)
    # Where one label dominates, unseen items with the other make chance disagree more often.
    lead = seen * sqrt(max(0, 1 - 2 * chance))
    chance_at_low = max(chance, (1 - lead**2) / 2)
    chance_at_high = max(chance, (1 - max(0, lead - (1 - seen)) ** 2) / 2)
    disagreement = seen * (1 - value) * chance
    return 1 - (disagreement + 1 - seen) / chance_at_low, 1 - disagreement / chance_at_high


def student_quantile(df: float) -> float:
    """The upper 2.5% point of t."""
    from scipy.special import stdtrit  # takes 0.2 s and 27 MB, which values alone do without

    return float(stdtrit(df, 1 - _MISSED / 2))

"""What every measure returns."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self


class Interval(NamedTuple):
    method: Literal["bootstrap", "formula"]
    low: float
    high: float
    se: float


@dataclass(frozen=True)
class Agreement:
    """A coefficient and its terms, as plain Python numbers. Undefined is None, never NaN.

    Attributes:
        measure: The name of the function that computed it.
        n: The items used.
        value: (observed - expected) / (1 - expected).
        observed: The raw agreement, from 0 to 1.
        expected: The agreement by chance, from 0 to 1.
        low: The lower end of the 95% interval.
        high: Its upper end.
        interval: Where the interval and `se` come from.
        reason: Why there is no value.
        se: The standard error.
        se_null: Cohen and Fleiss: the standard error if the true value is 0 and the items are
            independent. It is for significance tests, never for intervals.
        per_category: Fleiss: kappa for each category against all the others.
        d_observed: Alpha: the observed disagreement, in the units of the distance.
        d_expected: Alpha: the disagreement by chance, in the same units.
        n_pairable: Alpha: the labels on the items used.
    """

    measure: str
    n: int
    value: float | None = None
    observed: float | None = None
    expected: float | None = None
    low: float | None = None
    high: float | None = None
    interval: Literal["bootstrap", "formula"] | None = None
    reason: Literal["one_category", "no_pairable_items", "no_units", "no_links"] | None = None
    se: float | None = None
    se_null: float | None = None
    per_category: tuple[float | None, ...] | None = None
    d_observed: float | None = None
    d_expected: float | None = None
    n_pairable: int | None = None

    @classmethod
    def without_items(cls, measure: str) -> Self:
        return cls(measure, n=0, reason="no_pairable_items")

    @classmethod
    def from_disagreement(
        cls, measure: str, n: int, observed: float, expected: float, *, worst: float = 1.0
    ) -> Self:
        """1 - observed / expected, for disagreements on a scale from 0 to `worst`."""
        if expected <= 0:
            return cls(measure, n, observed=1.0, expected=1.0, reason="one_category")
        return cls(
            measure,
            n,
            value=_tidy(1 - observed / expected),
            observed=_tidy(1 - observed / worst),
            expected=_tidy(1 - expected / worst),
        )

    def with_interval(self, interval: Interval | None) -> Self:
        if interval is None:
            return self
        method, low, high, se = interval
        return replace(self, interval=method, low=_tidy(low), high=_tidy(high), se=_tidy(se))


def _tidy(number: float) -> float:
    """Drop the noise of floating point, which would print an exact 0 as -0.00."""
    return round(float(number), 14) + 0.0

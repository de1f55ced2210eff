"""What every measure returns."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self

from common import notebook

SHOWN = ["measure", "n", "value", "low", "high", "interval", "interval_reason"]
SHOWN += ["observed", "expected", "d_observed", "d_expected", "reason"]


@dataclass(frozen=True, kw_only=True)
class Interval:
    """The part of a result that says how certain it is.

    Attributes:
        low: The lower end of the 95% interval.
        high: Its upper end.
        se: The standard error.
        interval: "jackknife" if documents are the sampling unit, "formula" if items are.
        interval_reason: Why a value has no interval.
    """

    low: float | None = None
    high: float | None = None
    se: float | None = None
    interval: Literal["jackknife", "formula"] | None = None
    interval_reason: Literal["one_document", "one_item"] | None = None

    def with_interval(self, other: "Interval") -> Self:
        return replace(self, **{each.name: getattr(other, each.name) for each in fields(Interval)})

    def _row(self) -> dict[str, Any]:
        """What a notebook shows of a result: its value always, and the terms that it has."""
        cells = {name: getattr(self, name, None) for name in SHOWN}
        return {name: cell for name, cell in cells.items() if cell is not None or name == "value"}

    def _repr_html_(self) -> str:
        return notebook.table([self._row()])


@dataclass(frozen=True)
class Agreement(Interval):
    """A coefficient and its terms, as plain Python numbers. Undefined is None, never NaN.

    Attributes:
        measure: The name of the function that computed it.
        n: The items used.
        value: (observed - expected) / (1 - expected).
        observed: The raw agreement, from 0 to 1.
        expected: The agreement by chance, from 0 to 1.
        reason: Why there is no value.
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
    reason: Literal["one_category", "no_pairable_items", "no_units", "no_links"] | None = None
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
            value=tidy(1 - observed / expected),
            observed=tidy(1 - observed / worst),
            expected=tidy(1 - expected / worst),
        )


def tidy(number: float) -> float:
    """Drop the noise of floating point, which would print an exact 0 as -0.00."""
    return round(float(number), 14) + 0.0

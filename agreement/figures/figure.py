"""The shape of a figure. It stands alone so that pages can read one without NumPy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypedDict, cast

if TYPE_CHECKING:
    from agreement.measures import Agreement

ALL = "all"
"""The group of all documents."""


class Figure(TypedDict):
    """One row of a report. Its keys are public."""

    group: str
    field: str
    measure: str
    annotators: list[str]
    n: int
    value: float | None
    low: float | None
    high: float | None
    observed: float | None
    expected: float | None
    reason: str | None
    interval: str | None
    interval_reason: str | None


def figures_within(summary: Any) -> Iterator[Figure]:
    """Wherever they stand in a summary, whose shape only its kind knows."""
    if isinstance(summary, dict) and summary.keys() == Figure.__required_keys__:
        yield cast(Figure, summary)
    elif isinstance(summary, dict | list):
        for part in summary.values() if isinstance(summary, dict) else summary:
            yield from figures_within(part)


def figure_from(group: str, field: str, annotators: list[str], result: "Agreement") -> Figure:
    return Figure(
        group=group,
        field=field,
        measure=result.measure,
        annotators=annotators,
        n=result.n,
        value=result.value,
        low=result.low,
        high=result.high,
        observed=result.observed,
        expected=result.expected,
        reason=result.reason,
        interval=result.interval,
        interval_reason=result.interval_reason,
    )

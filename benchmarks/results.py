"""A measurement beside its target, and the table that shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from math import ceil


class Growth(Enum):
    """How a cost may grow with the corpus."""

    FLAT = auto()
    LINEAR = auto()

    def limit(self, times: float) -> float:
        return 1.5 if self is Growth.FLAT else times


@dataclass(frozen=True)
class Result:
    """With no `target` and no `growth`, a result is there for scale."""

    name: str
    value: float
    unit: str
    target: float | None = None
    more_is_better: bool = False
    growth: Growth | None = None
    # What an empty signed-in request took meanwhile, in the same unit.
    empty: float | None = None

    @property
    def missed(self) -> bool:
        if self.target is None:
            return False
        return self.value < self.target if self.more_is_better else self.value > self.target

    @property
    def shown(self) -> str:
        decimals = {"s": 2, "ms": 1, "keys": 2}.get(self.unit, 0)
        figure = f"{self.value:,.{decimals}f} {self.unit}".strip()
        return f"{figure} ({self.value / self.empty:.1f}×)" if self.empty else figure

    @property
    def shown_target(self) -> str:
        if self.target is None:
            return ""
        return f"{'≥ ' * self.more_is_better}{self.target:g} {self.unit}".strip()


def p95(samples: Sequence[float]) -> float:
    """By nearest rank, so that it is a time that was measured."""
    return sorted(samples)[ceil(0.95 * len(samples)) - 1]


def table(results: Sequence[Result]) -> str:
    return markdown([("Measurement", "Result", "Target", "Verdict"), *map(_cells, results)])


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table that is ready for the docs. The first row is its head."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [[cell.ljust(width) for cell, width in zip(row, widths, strict=True)] for row in rows]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cells(result: Result) -> tuple[str, str, str, str]:
    verdict = "" if result.target is None else "MISSED" if result.missed else "met"
    return result.name, result.shown, result.shown_target, verdict

"""Figures as text for a terminal, a program or a spreadsheet. Needs no Django."""

import json
from collections.abc import Callable, Sequence

from agreement.figures import wording
from agreement.figures.figure import Figure
from corpora.formats.writers import Table, write_csv

MOST_NAMES = 20  # Every row is as wide as the widest.


def as_json(figures: Sequence[Figure], **more: object) -> str:
    return json.dumps({"figures": figures, **more}, indent=1, allow_nan=False) + "\n"


def as_csv(figures: Sequence[Figure]) -> str:
    rows = (list(figure.values()) for figure in figures)
    return b"".join(write_csv(Table(list(Figure.__annotations__), rows))).decode("utf-8-sig")


def as_table(figures: Sequence[Figure], footnotes: Sequence[str] = ()) -> str:
    head = ["group", "field", "measure", "annotators", "n", "value", "95% interval", "obs", "exp"]
    lines = aligned([head, *map(_table_row, figures)], left=head.index("n"))
    return "\n".join([*lines, "", *footnotes]).rstrip("\n") + "\n"


def aligned(rows: Sequence[Sequence[str]], *, left: int) -> list[str]:
    """Lines with the first `left` columns flush left, and the numbers after them flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([*map(str.ljust, row[:left], widths), *map(str.rjust, row[left:], widths[left:])])
        for row in rows
    ]


def _table_row(figure: Figure) -> list[str]:
    def number(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    interval = f"{number(figure['low'])} to {number(figure['high'])}"
    if figure["low"] is None:
        interval = wording.NO_INTERVAL.get(figure["interval_reason"] or "", "-")
    names = figure["annotators"]
    who = " ".join(names) if len(names) <= MOST_NAMES else f"{len(names):,} annotators"
    return [
        *(figure["group"], figure["field"], figure["measure"], who),
        *(f"{figure['n']:,}", number(figure["value"])),
        wording.REASONS[figure["reason"]] if figure["reason"] else interval,
        *(number(figure["observed"]), number(figure["expected"])),
    ]


FORMATS: dict[str, Callable[[Sequence[Figure]], str]] = {
    "table": as_table,
    "json": as_json,
    "csv": as_csv,
}

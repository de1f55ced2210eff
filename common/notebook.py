"""Rows as the table that a notebook shows. Every word in it is escaped."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

MOST_ROWS = 30
MOST_CHARACTERS = 120


def table(rows: Sequence[Mapping[str, Any]], caption: str = "", *, total: int = 0) -> str:
    """`total` is the number of rows, if these are only the first."""
    shown, total = rows[:MOST_ROWS], total or len(rows)
    columns = list(dict.fromkeys(name for row in shown for name in row))
    if len(shown) < total:
        caption = f"{caption} The first {len(shown)} of {total:,} rows.".strip()
    head = "".join(f"<th>{_text(name)}</th>" for name in columns)
    body = "".join(
        f"<tr>{''.join(f'<td>{_text(row.get(name))}</td>' for name in columns)}</tr>"
        for row in shown
    )
    # With these classes, MathJax 2 and 3 take no dollar signs for a formula.
    grid = f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead>'
    grid += f"<tbody>{body}</tbody></table>"
    return (grid if rows else "<p>No rows.</p>") + (f"<p>{escape(caption)}</p>" if caption else "")


def _text(value: Any) -> str:
    if value is None or value != value:  # NaN
        return "–"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    words = str(value)
    return escape(words if len(words) <= MOST_CHARACTERS else words[: MOST_CHARACTERS - 1] + "…")

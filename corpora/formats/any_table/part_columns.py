"""Make one text of the columns that hold an item's parts."""

from dataclasses import replace
from typing import TypeVar

from corpora.formats import parts
from corpora.formats.bundle import ReadOptions, listing
from corpora.formats.sources import BadInput
from corpora.formats.tables import Table, column_key
from corpora.formats.tables.headings import EXPORT
from corpora.formats.tables.table import column_of

TEXT, OTHER_TEXT = "text", "other_text"
T = TypeVar("T")


def keys_in(table: Table, options: ReadOptions) -> dict[str, str]:
    """Each part's column, as far as the table has them."""
    found = {}
    for name, label in options.parts.items():
        headings = [options.columns[name]] if name in options.columns else [name, label]
        exact = [key for key, written in table.headings.items() if written in headings]
        loose = [key for key in map(column_key, headings) if key in table.headings]
        if keys := exact + loose:
            found[name] = keys[0]
    return found


def with_text(table: Table, options: ReadOptions) -> Table:
    """The table with a column of whole texts, if it has all the parts. An export has one."""
    keys = list(keys_in(table, options).values())
    if not keys or len(keys) < len(options.parts) or table.headings.keys() >= EXPORT:
        return table

    def beside(cells: dict[str, T], text: T) -> dict[str, T]:
        return {OTHER_TEXT if key == TEXT else key: cells[key] for key in cells} | {TEXT: text}

    rows = zip(*map(table.column, keys), strict=True)
    texts = column_of([parts.joined([*cells]) * any(cells) for cells in rows])
    heading = " + ".join(table.headings[key] for key in keys)
    return replace(
        table, headings=beside(table.headings, heading), columns=beside(table.columns, texts)
    )


def check(table: Table, options: ReadOptions, *, can_be_placed: bool) -> None:
    """A table with no part at all may still hold whole texts, or labels for known ones."""
    found = keys_in(table, options)
    if (lacking := [name for name in options.parts if name not in found]) and (
        found or not can_be_placed
    ):
        cause = (
            f"no column is known to hold the part “{lacking[0]}”; say which among "
            f"{listing([*table.headings.values()], 12)} (--column {lacking[0]}=NAME)"
        )
        raise BadInput.at(table.place, cause, table.header_line)

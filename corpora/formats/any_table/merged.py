"""A merged cell has its text in its first row only. People leave repeats out in the same way."""

from collections.abc import Iterable
from itertools import pairwise

from corpora.formats.any_table.layout import Layout
from corpora.formats.tables import Table

PLACING = ("item", "number", "begin", "end", "segment", "text")


def fill_in(layout: Layout) -> None:
    """Repeat a merged document, annotator or item in each of its rows."""
    placing = [layout.roles[role] for role in PLACING if layout.has(role)]
    unnamed = layout.other_keys[:1] if layout.is_long and not placing else []
    for table in layout.tables:
        for key in filter(None, map(layout.roles.get, ("document", "annotator"))):
            if is_merged(table, key):
                fill_down(table, key)
        first = next(iter(placing or unnamed), "")
        if is_merged(table, first) and (first != layout.words or _takes_turns(layout, table)):
            fill_down(table, first, placing if layout.is_long else ())


def is_merged(table: Table, key: str) -> bool:
    cells = table.column(key)
    is_filled = cells.test()
    if not (table.size and is_filled[0] and 4 * is_filled.sum() <= 3 * table.size):
        return False
    return all(before != after for before, after in pairwise(cells.take(is_filled)))


def fill_down(table: Table, key: str, others: Iterable[str] = ()) -> None:
    """Where `key` is empty, repeat its cell from the row above, and those of `others`."""
    keys = [key, *(other for other in others if other in table.headings)]
    is_empty = ~table.columns[key].test()
    for each in keys:
        table.put(each, table.columns[each].filled_down(is_empty))


def _takes_turns(layout: Layout, table: Table) -> bool:
    """Whether the rows under a text are other annotators'. If not, they are rows with no text."""
    seen: set[str] = set()
    for row in table.rows:
        seen = set() if row.cells[layout.words] else seen
        if (who := layout.cell(row, "annotator")) in seen:
            return False
        seen.add(who)
    return True

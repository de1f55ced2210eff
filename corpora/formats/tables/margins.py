"""Where a table starts and ends, when nothing is known about its columns."""

import re
from collections import Counter
from collections.abc import Sequence

from corpora.formats.tables.cells import Record

SAMPLE_ROWS = 200
REMARK = re.compile(r"#\s.*|[^:]+:")
CLOSING = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|count|mean|average)( \(.*\))?:?"
    r"|(totals?|notes?|sources?)\s?:.*|[#*]\s.*",
    re.IGNORECASE | re.DOTALL,
)


def header_index(records: Sequence[Record]) -> int | None:
    """The first row that is as full as the rows usually are. Titles have fewer cells."""
    filled = {
        index: cells
        for index, (_, row) in enumerate(records[:SAMPLE_ROWS])
        if (cells := _filled(row))
    }
    sizes = Counter(len(cells) for cells in filled.values() if len(cells) > 1)
    usual = max(sizes, key=lambda size: (sizes[size], size), default=1)
    for index, cells in filled.items():
        row = records[index][1]
        # R and pandas leave the column of row numbers without a heading.
        size = len(cells) + (len(cells) > 1 and not row[0] and _has_first_column(records, index))
        if size >= usual and not (len(cells) <= 2 and REMARK.fullmatch(cells[0])):
            return index
    return next(iter(filled), None)


def body_length(body: Sequence[Record]) -> int:
    """How many rows are left without the totals and notes below them."""
    end = len(body)
    while end and _is_closing(body, end - 1):
        end -= 1
    return end


def _is_closing(body: Sequence[Record], index: int) -> bool:
    cells = _filled(body[index][1])
    if not cells:
        return True
    above = [row for _, row in body[max(0, index - SAMPLE_ROWS) : index]]
    if any(cells[0] in row for row in above):  # a label, such as "count" or "mean"
        return False
    is_lone = len(cells) == 1 and " " in cells[0] and any(len(_filled(row)) > 1 for row in above)
    return is_lone or bool(CLOSING.fullmatch(cells[0]))


def _has_first_column(records: Sequence[Record], index: int) -> bool:
    return any(row and row[0] for _, row in records[index + 1 : index + 3])


def _filled(cells: Sequence[str | None]) -> list[str]:
    return [cell for cell in cells if cell]

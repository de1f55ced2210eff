"""Which rows of a table are its header, and which are titles, totals and notes.

A row that has labels is data. Labels are told by the fact that they recur in other rows.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import zip_longest
from statistics import fmean
from typing import TYPE_CHECKING

from corpora.formats.tables import headings
from corpora.formats.tables.cells import Record, as_number
from corpora.formats.tables.headings import column_key

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Records

SAMPLE_ROWS = 200
FOOT_ROWS = 20
REMARK = re.compile(r"#\s.*|[^:]+:")
TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|count|mean|average|kappa|agreement)( \(.*\))?:?", re.I
)
NOTE = re.compile(r"(totals?|notes?|sources?)\s?:.*|[#*]\s.*", re.IGNORECASE | re.DOTALL)

Cells = Sequence[str | None]


def header_index(rows: Sequence[Record]) -> int:
    """Of rows that are not empty, the first that is neither a title nor a remark."""
    rows = [*rows[:SAMPLE_ROWS]]
    sizes = Counter(size for _, cells in rows if (size := len(_filled(cells))) > 1)
    usual = max(sizes, key=lambda size: (sizes[size], size), default=1)
    full = None
    for index, (_, cells) in enumerate(rows):
        filled = _filled(cells)
        is_title = len(filled) == 1 and cells[0] and usual > 1
        if is_title or (len(filled) <= 2 and REMARK.fullmatch(filled[0])):
            continue
        if full is not None and index > full + 2:
            break
        if looks_like_data(cells, rows[index + 1 :]):
            return index if full is None else full
        # R and pandas leave the column of row numbers without a heading.
        size = len(filled) + (len(filled) > 1 and not cells[0] and _has_first(rows[index + 1 :]))
        known = len(headings.USUAL.intersection(map(column_key, filled)))
        if known > 1 or (known and size >= usual):
            return index
        if full is None and size >= usual:
            full = index
    return full or 0


def looks_like_data(cells: Cells, below: Sequence[Record]) -> bool:
    """Whether its cells recur below, as labels do and headings do not."""
    others = {_plain(cell) for _, row in below[:SAMPLE_ROWS] if row != cells for cell in row}
    filled = [_plain(cell) for cell in _filled(cells)]
    if any(column_key(cell) in headings.USUAL and cell not in others for cell in filled):
        return False
    if len(filled) > 1 and all(as_number(cell) is not None for cell in filled):
        return True
    return sum(cell in others for cell in filled) >= min(2, len(filled))


def joined_header(rows: Sequence[Record], at: int) -> tuple[int, list[str]] | None:
    """Two header rows as one, such as `anna:tense`, with the index of the lower row."""
    for upper in (at - 1, at):
        if upper < 0 or upper + 2 >= len(rows):
            continue
        top, bottom = ([cell or "" for cell in rows[index][1]] for index in (upper, upper + 1))
        if looks_like_data(bottom, rows[upper + 2 :]) or not _needs_both(top, bottom, upper == at):
            continue
        names, group = [], ""
        for above, below in zip_longest(top, bottom, fillvalue=""):
            group = above or group  # A merged cell has its text in its first column only.
            is_shared = below and (bottom.count(below) > 1 or (above and top.count(above) > 1))
            names.append(f"{group}:{below}" if is_shared and group else below or above)
        if len(set(_filled(names))) == len(_filled(names)):
            return upper + 1, names
    return None


def _needs_both(top: list[str], bottom: list[str], top_is_header: bool) -> bool:
    """The lower row repeats its headings. Under a whole header, only `label, label` is not data."""
    repeated = [cell for cell, count in Counter(_filled(bottom)).items() if count > 1]
    if len(_filled(top)) < 2 or not repeated:
        return False
    is_whole = len(set(_filled(top[1:]))) >= len(bottom) - 1
    return not (top_is_header and is_whole) or column_key(repeated[0]) in headings.LABEL


def closing_lines(body: Records, empty_lines: Container[int]) -> list[int]:
    """The lines of the totals, wherever they are, and of the notes at the foot."""
    totals: list[int] = []
    named = body.first_cells().test(TOTAL.fullmatch).nonzero()[0]
    if len(named) <= FOOT_ROWS:  # Otherwise the word is a label, as in "count" and "mass".
        for index in named.tolist():
            above = [*body[:index].without(totals)]
            if above and _is_total(body[index][1], above):
                totals.append(body[index][0])
    notes = []
    for index in reversed(range(max(0, len(body) - FOOT_ROWS), len(body))):
        line, cells = body[index]
        is_apart = any(n - 1 in empty_lines for n, _ in body[max(0, index - 3) : index + 1])
        if _is_note(cells, [*body[max(0, index - SAMPLE_ROWS) : index]], is_apart):
            notes.append(line)
        elif line not in totals:
            break
    return sorted({*totals, *notes})


def _is_total(cells: Cells, above: Sequence[Record]) -> bool:
    """Each other cell is a number that is no label, or one that sums up its column."""
    (at, word), *others = [(at, cell) for at, cell in enumerate(cells) if cell]
    if word in _column(above, at):
        return False
    for at, cell in others:
        number, column = as_number(cell.removesuffix("%")), _column(above, at)
        if number is None:
            return False
        numbers = [each for each in map(as_number, column) if each is not None]
        sums = {len(column), sum(numbers)} | ({fmean(numbers)} if numbers else set())
        if cell in column and number not in sums:
            return False
    return bool(others) or any(len(_filled(row)) > 1 for _, row in above[-SAMPLE_ROWS:])


def _is_note(cells: Cells, above: Sequence[Record], is_apart: bool) -> bool:
    """Words under the table. A text with nothing beside it is data, unless it is set apart."""
    (at, first), *others = [(at, cell) for at, cell in enumerate(cells) if cell]
    if not any(len(_filled(row)) > 1 for _, row in above):
        return False
    if any(cell in _column(above, at) for at, cell in [(at, first), *others]):
        return False
    column = _column(above, at)
    holds_texts = 2 * sum(" " in cell for cell in column) > len(column)
    if holds_texts and not is_apart:
        return False
    is_prose = all(" " in cell for _, cell in others)
    return is_prose if NOTE.fullmatch(first) else not (others or holds_texts) and " " in first


def _column(rows: Sequence[Record], at: int) -> list[str]:
    return [cell for _, row in rows for cell in _filled(row[at : at + 1])]


def _has_first(rows: Sequence[Record]) -> bool:
    return bool(_column(rows[:2], 0))


def _plain(cell: str | None) -> str:
    return (cell or "").casefold()


def _filled(cells: Cells) -> list[str]:
    return [cell for cell in cells if cell]

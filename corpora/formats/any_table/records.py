"""The rows of a layout, each with the item that it is about and the annotators in it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.formats.any_table.labels import name_key, text_key
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.order import UNSETTLED, in_order, quoted
from corpora.formats.bundle import Bundle
from corpora.formats.sources import Problem
from corpora.formats.tables import Row, Table

if TYPE_CHECKING:
    from corpora.formats.any_table.matching import Matching


@dataclass(slots=True)
class Record:
    table: Table
    row: Row
    document: str  # Empty if the tables name none.
    words: str  # As the item's first row has them.
    labels: list[tuple[str, dict[str, str]]]  # Who, with the key of each field's column.
    item: Hashable = None  # Equal in a document's rows about one item. None if nothing names it.
    order: int = 0  # Where the item stands among the others.

    def problem(self, cause: str) -> Problem:
        return Problem(self.table.place, cause, self.row.line)


def records(layout: Layout, bundle: Bundle) -> list[Record]:
    from corpora.formats.any_table.matching import Matching  # NumPy is slow to load

    return records_of(Matching(layout, bundle), bundle)


def records_of(matching: Matching, bundle: Bundle) -> list[Record]:
    layout = matching.layout
    found = list(_records(matching))
    if layout.words and not layout.ids:
        _match_by_text(found, layout, bundle)
    return found


def _records(matching: Matching) -> Iterator[Record]:
    seats = [(s.who if isinstance(s.who, str) else [*s.who], s.keys) for s in matching.seats]
    numbers = (each.tolist() for each in (matching.counts, matching.items, matching.order))
    found = enumerate(zip(matching.documents, matching.words, *numbers, strict=True))
    for table in matching.layout.tables:
        present = [
            (who, own)
            for who, keys in seats
            if (own := {field: key for field, key in keys.items() if key in table.headings})
        ]
        for row, (at, (document, words, counts, item, order)) in zip(
            table.rows, found, strict=False
        ):
            labels = [(w if isinstance(w, str) else w[at], own) for w, own in present if counts]
            yield Record(table, row, document, words, labels, None if item < 0 else item, order)


def _match_by_text(found: list[Record], layout: Layout, bundle: Bundle) -> None:
    """Equal texts in one annotator's rows are different items. The fullest list of rows has all."""
    lists: dict[str, dict[Hashable, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in found:
        if not record.words:
            record.item = None if layout.is_long else record.order
        elif not layout.left_out(record.row):
            people = () if layout.namers else tuple(who for who, _ in record.labels)
            whose = people or name_key(layout.cell(record.row, "annotator"))
            lists[record.document][whose].append(record)
        else:
            lists[record.document][record.order].append(record)
    for by_annotator in lists.values():
        items: dict[str, list[Record]] = defaultdict(list)
        for own in sorted(by_annotator.values(), key=len, reverse=True):
            _join(own, items, bundle)


def _join(own: list[Record], items: dict[str, list[Record]], bundle: Bundle) -> None:
    """Match one annotator's rows to the `items` so far, by text, and add those that are new."""
    keys = [text_key(record.words) for record in own]
    known = {key: {each.order: each for each in items.get(key, ())} for key in set(keys)}
    places = {key: sorted(orders) for key, orders in known.items()}
    labels = [
        tuple(record.row.cells[k] for _, c in record.labels for k in c.values()) for record in own
    ]
    chosen = in_order(keys, [places[key] for key in keys], labels)
    for record, key, place in zip(own, keys, chosen, strict=True):
        if place is not None:
            record.item, record.order, record.words = place, place, known[key][place].words
        elif known[key] and not record.labels:
            record.item = record.order = places[key][0]
        elif known[key]:
            bundle.problems.append(record.problem(f"{quoted(record.words)} {UNSETTLED}"))
            record.item, record.labels = record.order, []
        else:
            record.item = record.order
            items[key].append(record)

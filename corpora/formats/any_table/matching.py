"""Each row's document, annotators and item, worked out a column at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from corpora.formats.any_table.items import BY_ID_OR_TEXT
from corpora.formats.any_table.labels import is_same_text, name_key, tidy
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.order import quoted
from corpora.formats.bundle import Bundle
from corpora.formats.sources import BadInput, Problem
from corpora.formats.tables.columns import Column, Integers, Mask, groups

UNNAMED = -1


@dataclass(frozen=True)
class Seat:
    """One annotator's columns."""

    keys: dict[str, str]  # by field
    who: Column[str] | str  # The same in every row, where the heading says it.


class Matching:
    """Rows that only their text can match are left to `records`.

    Attributes:
        counts: Whether the row's labels count.
        words: As the item's first row has them.
        items: Equal in a document's rows about one item, or `UNNAMED`.
        order: Where the item stands among the others.
    """

    def __init__(self, layout: Layout, bundle: Bundle) -> None:
        self.layout, self.survey = layout, layout.survey
        self.counts = self._counted(bundle)
        self.documents = layout.documents()
        if not layout.is_export:  # In a table typed by hand, "Owl" and "owl" are one document.
            self.documents = self.documents.first_alike(lambda d: name_key(d.replace("\\", "/")))
        self.seats = self._seats()
        self.words = self.survey.column(layout.words)
        self.order: Integers = np.arange(1, self.survey.size + 1, dtype=np.int32)
        self.items = self.order
        self._names = [self.survey.ids(key, is_text=key == layout.words) for key in layout.ids]
        if layout.ids:
            self._match_by_id()
        elif not layout.words:
            self._match_by_position()

    def name(self, row: int) -> str:
        """The item's id."""
        names = [each[row] for each in self._names]
        return " ".join(filter(None, names)) if names and names[0] else ""

    def place(self, row: int) -> str:
        return f"{self.survey.table_of[row].place}, line {self.survey.lines[row]}"

    def problem(self, row: int, cause: str) -> Problem:
        return Problem(self.survey.table_of[row].place, cause, int(self.survey.lines[row]))

    def rows_of(self, seat: Seat) -> Mask:
        keys = seat.keys.values()
        return self.counts & self.survey.table_of.test(lambda each: each.headings.keys() & keys)

    def _counted(self, bundle: Bundle) -> Mask:
        reasons, tables = self.layout.reasons(), self.survey.table_of
        is_left_out = reasons.test()
        found = Counter(zip(tables.take(is_left_out), reasons.take(is_left_out), strict=True))
        for (table, reason), count in found.items():
            bundle.note(table.place, f"the labels of {count:,} of the rows were left out: {reason}")
        return ~is_left_out

    def _seats(self) -> list[Seat]:
        """Everyone is called as in the first row that counts and has them."""
        layout, seats = self.layout, []
        for who, keys in layout.labels.items():
            namer = layout.namers.get(who)
            names = self.survey.column(namer).map(tidy) if namer else who or layout.annotators()
            seats.append(Seat(keys, names))
        met = defaultdict(list)
        for seat in seats:
            rows = np.flatnonzero(self.rows_of(seat))
            firsts = (
                rows[:1] if isinstance(seat.who, str) else rows[groups(seat.who.codes[rows])[1]]
            )
            for row in firsts.tolist():
                met[row].append(seat.who if isinstance(seat.who, str) else seat.who[row])
        people = {name_key(name): name for row in sorted(met)[::-1] for name in met[row][::-1]}

        def called(name: str) -> str:
            return people.get(name_key(name), name)

        return [
            Seat(seat.keys, called(seat.who) if isinstance(seat.who, str) else seat.who.map(called))
            for seat in seats
        ]

    def _match_by_id(self) -> None:
        layout, is_named = self.layout, self._names[0].test()
        numbers = groups(*(each.codes for each in self._names))[0]
        alone = self.survey.size + self.order
        # A row that is alone with its item needs no name.
        needs_name = layout.is_long or len(layout.tables) > 1
        self.items = np.where(is_named, numbers, UNNAMED if needs_name else alone)
        if self.survey.is_import and layout.has("begin", "end"):
            return
        item, firsts = groups(np.where(is_named, numbers, alone), self.documents.codes)
        self.order = self.order[firsts][item]
        if not layout.words:
            return
        source, texts = self.words.first_filled(item), self.words.map(str)
        differs = texts.test() & (texts.codes != texts.codes[source])
        for row in np.flatnonzero(differs).tolist() if not layout.options.match else ():
            if not is_same_text(texts[row], texts[source[row]]):
                cause = (
                    f"item {quoted(self.name(row))} is {quoted(texts[row])} here, but "
                    f"{quoted(texts[source[row]])} in {self.place(source[row])}"
                )
                at = self.problem(row, cause)
                raise BadInput.ask(at.file, cause, BY_ID_OR_TEXT, at.line)
        self.words = self.words.take(source)

    def _match_by_position(self) -> None:
        tables = self.layout.tables
        if self.layout.files != "annotators" and all(
            key in table.headings for table in tables for key in self.layout.label_keys
        ):
            return
        # Lines, since an empty row is an item that this annotator left out.
        self.items = np.concatenate([table.lines - table.header_line for table in tables])
        if len({table.lines[-1] - table.header_line for table in tables}) > 1:
            raise self.survey.unclear(
                "the tables differ in length and no column names the item (--item COLUMN)"
            )

"""Judgments as arrays: an entry for each, so that memory follows the labels that were given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpora.formats.any_table.matching import UNNAMED, Matching
from corpora.formats.tables.columns import Column, Integers, Mask, groups

Refuse = Callable[[int, str], None]
"""Takes a row and what is wrong with it."""


class Answer(NamedTuple):
    """What someone gave to an item. Most are given many times."""

    who: str
    labels: dict[str, str]  # by field
    is_model: bool = False


@dataclass(frozen=True)
class Given:
    """Judgments in the order of their rows."""

    rows: Integers
    items: Integers  # A number for each item, the same for people and models.
    answers: Column[Answer]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Integers | Mask) -> "Given":
        return Given(self.rows[chosen], self.items[chosen], self.answers.take(chosen))

    def people(self) -> Column[str]:
        return self.answers.map(lambda answer: answer.who)

    def labels(self, field: str) -> Column[str]:
        """Empty where the judgment has none in this field."""
        return self.answers.map(lambda answer: answer.labels.get(field, ""))

    def names(self) -> list[str]:
        return sorted({answer.who for answer in self.answers.values})

    def by_item(self) -> tuple[Integers, Integers]:
        """Each item's first row, and its number of judgments."""
        item, firsts = groups(self.items)
        return self.rows[firsts], np.bincount(item)


class Gatherer:
    """Collects the answers in rows, and refuses those that cannot be placed."""

    def __init__(self, matching: Matching, group_of: Column[str], refuse: Refuse) -> None:
        self._matching, self._group_of, self._refuse = matching, group_of, refuse
        self._rows: list[Integers] = []
        self._answers: list[Column[Answer]] = []

    def add(self, rows: Integers, answers: Column[Sequence[Answer]]) -> None:
        """Any number of answers for each of these rows."""
        sizes = np.array([*map(len, answers.values)], np.int32)
        own, ends = sizes[answers.codes], sizes.cumsum(dtype=np.int32)[answers.codes]
        codes = np.arange(own.sum(), dtype=np.int32) + (ends - own.cumsum(dtype=np.int32)).repeat(
            own
        )
        self._rows.append(rows.astype(np.int32).repeat(own))
        self._answers.append(Column([each for some in answers.values for each in some], codes))

    def given(self) -> tuple[Given, Given]:
        """The people's judgments and the models'."""
        matching, rows = self._matching, np.concatenate([np.empty(0, np.int32), *self._rows])
        items = groups(matching.items - UNNAMED, matching.documents.codes)[0]
        given = Given(rows, items[rows], Column.joined(self._answers))
        if len(self._rows) > 1:
            given = given.take(rows.argsort(kind="stable"))
        given = self._placed(given)
        is_model = given.answers.test(lambda answer: answer.is_model)
        people, models = (
            self._once(self._in_one_group(given.take(m))) for m in (~is_model, is_model)
        )
        return people, models

    def name(self, row: int) -> str:
        """That of the item in this row."""
        matching = self._matching
        return matching.name(row) or matching.words[row] or f"line {matching.survey.lines[row]}"

    def _placed(self, given: Given) -> Given:
        matching = self._matching
        lacks_document = ~matching.documents.test() & matching.layout.has("document")
        faults = {
            "the row has a label but no annotator": ~given.people().test(),
            "the row has a label but no item": (matching.items == UNNAMED)[given.rows],
            "the row has no document; fill it in, or give --document ''": lacks_document[
                given.rows
            ],
        }
        is_placed = np.ones(len(given), bool)
        for cause, is_faulty in faults.items():
            for row in given.rows[is_placed & is_faulty].tolist():
                self._refuse(row, cause)
            is_placed &= ~is_faulty
        return given.take(is_placed)

    def _in_one_group(self, given: Given) -> Given:
        if not any(self._group_of.values):
            return given
        group = self._group_of.take(given.rows)
        first = group.first_filled(given.items)
        differs = group.test() & (group.codes != group.codes[first])
        for at in np.flatnonzero(differs).tolist():
            name, here, earlier = self.name(given.rows[at]), group[at], group[first[at]]
            cause = f"item “{name}” is in the group “{here}” here and in “{earlier}” earlier"
            self._refuse(given.rows[at], cause)
        return given.take(~differs)

    def _once(self, given: Given) -> Given:
        """A row that only repeats what an earlier one says is passed over."""
        matching, is_long = self._matching, self._matching.layout.is_long
        judgment, firsts = groups(given.items, given.people().codes)
        is_first = firsts[judgment] == np.arange(len(given))
        for at in np.flatnonzero(~is_first).tolist():
            first, row, own = firsts[judgment[at]], given.rows[at], given.answers[at]
            is_same = own.labels.items() <= given.answers[first].labels.items()
            if not (is_same and (is_long or matching.words[row])):
                again = f"is judged by {own.who}" if is_long else "is listed"
                where = matching.place(given.rows[first])
                self._refuse(row, f"item “{self.name(row)}” {again} twice; the first is in {where}")
        return given.take(is_first)

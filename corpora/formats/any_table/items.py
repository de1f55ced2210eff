"""Which columns name the item. Each annotator meets an item once, and annotators share items."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from corpora.formats.any_table.columns import chosen_keys
from corpora.formats.any_table.survey import Survey
from corpora.formats.sources import Answers
from corpora.formats.tables.cells import as_number
from corpora.formats.tables.headings import ID, LABEL, ROLES

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Column, Integers, Mask

Keys = tuple[str, ...]
BY_ID_OR_TEXT: Answers = {"Match rows by text": {"match": "text"}, "By id": {"match": "id"}}


@dataclass(frozen=True)
class Visits:
    """The rows whose labels count, each with its document and whoever labelled it."""

    rows: Mask
    documents: Column[str]
    people: Column[Hashable]

    def __len__(self) -> int:
        return len(self.people)


def distinct(*keys: Integers) -> int:
    """How many different rows these columns of codes have."""
    from corpora.formats.tables.columns import groups  # NumPy is slow to load

    return len(groups(*keys)[1])


@dataclass(frozen=True)
class Grouping:
    items: int
    is_unique: bool
    overlap: float  # Annotators per item.


class IdFinder:
    def __init__(
        self, survey: Survey, roles: dict[str, str], visits: Visits, lacks_labels: bool
    ) -> None:
        self.reserved = int(lacks_labels)  # One spare column must be left to hold them.
        self.survey, self.roles, self.visits = survey, roles, visits
        self.words = roles.get("segment") or roles.get("text")
        self.grouping = cache(self._grouping)

    def texts_among(self, spare: Sequence[str]) -> str | None:
        """A column of texts under any heading. Unlike their comments, annotators share it."""
        for key in spare:
            cells = self.survey.column(key)
            if 2 * cells.test(lambda cell: cell.count(" ") > 1).sum() > len(cells):
                grouping = self.grouping((key,))
                if grouping.overlap >= 1.5 and grouping.items * grouping.overlap > 0.9 * len(cells):
                    return key
        return None

    def find(self, spare: Sequence[str]) -> Keys:
        """With no columns, rows are matched by text. `spare` ones have no role so far."""
        options = self.survey.options
        if options.match == "text" and self.words:
            return ()
        if "item" in options.columns:
            return tuple(chosen_keys(self.survey, "item"))
        keys = [self.roles.get("number"), self.roles.get("item"), *filter(is_id_name, spare)]
        named: list[Keys] = [(key,) for key in keys if key and self.grouping((key,)).items]
        named = [keys for keys in named if not self._counts_rows(keys, named)]
        if unique := [keys for keys in named if self.grouping(keys).is_unique]:
            return self._undisputed(unique)
        for first in named:
            if both := self._completed(first, spare):
                return both
        # An id that is there twice is a mistake to report.
        mistaken = (k for k in named if k[0] in ID or self.grouping(k).items > len(self.visits) / 4)
        return next(mistaken, ()) or self._unnamed(spare)

    def _grouping(self, keys: Keys) -> Grouping:
        names = [self.survey.ids(key, is_text=key == self.words) for key in keys]
        named = names[0].test() & self.visits.rows if names else self.visits.rows
        own = named[self.visits.rows]
        item = [self.visits.documents.codes[own], *(name.codes[named] for name in names)]
        items, pairs = distinct(*item), distinct(*item, self.visits.people.codes[own])
        return Grouping(items, bool(pairs == named.sum()), pairs / (items or 1))

    def _counts_rows(self, keys: Keys, named: list[Keys]) -> bool:
        """Whether no two annotators share a value, though they do share items."""
        is_place = keys == (self.roles.get("number"),) and "document" in self.roles
        if self.grouping(keys).overlap > 1 or is_place or self.survey.options.match == "id":
            return False
        if any(self.grouping(other).overlap > 1 for other in named):
            return True
        if not self.words:
            return len(self.visits.people.values) > 1
        by_text = self.grouping((self.words,)).overlap
        if 1 < by_text < 1.5 and self.survey.is_import:
            cause = f"some texts have several annotators, but no {self.survey.quoted(keys)} has"
            raise self.survey.ask(cause, BY_ID_OR_TEXT)
        return by_text > 1

    def _undisputed(self, unique: list[Keys]) -> Keys:
        first, *others = unique
        for other in others:
            sizes = {self.grouping(keys).items for keys in (first, other, first + other)}
            if len(sizes) > 1 and self.grouping(first).overlap > 1:
                names = self.survey.names(first + other)
                answers = {f"“{name}” names the item": self._choosing(name) for name in names}
                raise self.survey.ask("two columns of ids pair the rows differently", answers)
        return first

    def _choosing(self, heading: str) -> dict[str, str | list[str]]:
        return {"column": [f"item={heading}"]} if self.survey.is_import else {"item": heading}

    def _completed(self, first: Keys, spare: Sequence[str]) -> Keys:
        """Labels would tell the rows apart too, but they part those who disagree."""
        alone = self.grouping(first)
        keys = [self.roles.get(role) for role in ("item", "number", "begin", "segment", "text")]
        spare = [key for key in spare if key not in first]
        keys += [key for key in spare if key not in LABEL and len(spare) > self.reserved]
        for both in ((*first, key) for key in keys if key and key not in first):
            grouping = self.grouping(both)
            if grouping.is_unique and grouping.overlap >= 0.9 * alone.overlap:
                return both
        return ()

    def _unnamed(self, spare: Sequence[str]) -> Keys:
        """A column with any heading names the item if it behaves like an id."""
        if self.words:
            return self._completed((self.words,), spare) if self._repeats_texts() else ()
        offsets = tuple(self.roles[role] for role in ("begin", "end") if role in self.roles)
        columns = [(key,) for key in spare if key not in LABEL and len(spare) > self.reserved][:5]
        shared = [k for k in filter(None, [offsets, *columns]) if self.grouping(k).overlap > 1]
        unique = (keys for keys in shared if self.grouping(keys).is_unique)
        if found := next(unique, ()):
            return found
        if "document" in self.roles and self.grouping(()).is_unique:
            return (self.roles["document"],)
        return next(filter(None, (self._completed(keys, spare) for keys in shared)), ())

    def _repeats_texts(self) -> bool:
        """As when each row is about another word of its sentence."""
        grouping = self.grouping((self.words,))
        return grouping.overlap > 1 and grouping.items * grouping.overlap < 0.75 * len(self.visits)


def is_id_name(key: str) -> bool:
    return key in ROLES["item"] or key in ROLES["number"]


def is_counter(survey: Survey, key: str) -> bool:
    """Whether its whole numbers rise from row to row, in each table."""
    for table in survey.tables:
        numbers = [*table.column(key).map(as_number)]
        whole = [number for number in numbers if number is not None and number.is_integer()]
        steps = {after - before for before, after in pairwise(whole)}
        if len(whole) < max(3, len(numbers)) or min(steps) < 1 or (len(whole) < 6 and steps != {1}):
            return False
    return True

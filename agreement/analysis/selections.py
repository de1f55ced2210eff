"""Sets of items that the diagnosis counts.

A number on the page and the list behind its link come from the same selection, so they agree.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import date
from itertools import permutations
from urllib.parse import urlencode

import numpy as np

from agreement.figures.shapes import Counted
from agreement.figures.wording import ANY
from agreement.measures import MISSING
from agreement.tallies.label_counts import Integers, LabelCounts, Mask
from annotation.schemes import Field


@dataclass(frozen=True)
class Selection:
    """Items that meet all the demands that are set. Categories are those of `field`."""

    field: str
    compared: bool = False  # two labels or more
    disputed: bool = False
    given: tuple[str, ...] = ()  # each by someone
    marked: str = ""  # someone gave this value, alone or among others
    by_all: bool = False  # and so did everyone else
    split: str = ""  # some have this label in their set, and some do not
    swapped: tuple[str, ...] = ()  # of two labels, one set has just the first, one just the second
    odd_one: int | None = None  # of three labels, this member's alone differs
    odd_label: str = ""
    causes: tuple[str, ...] = ()  # of a derived field's inputs, just these differ
    since: date | None = None
    until: date | None = None
    version: int | None = None
    document: int | None = None

    @classmethod
    def confusing(cls, field: Field, one: str, other: str) -> "Selection":
        pair = (one, other)
        return cls(field.name, swapped=pair) if field.by_label else cls(field.name, given=pair)

    def query(self) -> str:
        demands = {each.name: getattr(self, each.name) for each in fields(self)}
        return urlencode({name: value for name, value in demands.items() if value}, doseq=True)

    def rows(self, study: LabelCounts) -> Mask:
        return np.logical_and.reduce([study.counts > 0, *self._demands(study)])  # type: ignore[no-any-return]

    def counted(self, study: LabelCounts) -> Counted:
        return {"count": int(study.counts[self.rows(study)].sum()), "query": self.query()}

    def _demands(self, study: LabelCounts) -> Iterator[Mask]:
        field = study.scheme.fields[self.field]
        codes, categories = study.codes(field)
        yield from self._label_demands(study, field, codes, categories)
        yield from self._set_demands(study, field, codes)
        if self.since and self.until:
            yield (self.since.toordinal() <= study.days) & (study.days <= self.until.toordinal())
        if self.version:
            yield study.versions == self.version
        if self.document:
            ids = np.array([document.id for document in study.documents], dtype=np.int64)
            yield ids[study.document_of] == self.document

    def _set_demands(self, study: LabelCounts, field: Field, codes: Integers) -> Iterator[Mask]:
        def has(label: str) -> Mask:
            return np.asarray(study.sets(field).holding(label)[codes])

        if self.marked:
            marks = has(self.marked) if self.marked != ANY else _has_any(study, field, codes)
            judges = (study.judged != MISSING).sum(axis=1)
            yield marks.sum(axis=1) >= (np.maximum(judges, 2) if self.by_all else 1)
        if self.split:
            yield differ(np.where(codes == MISSING, MISSING, has(self.split)))
        for one, other in permutations(self.swapped[:2], 2):
            yield np.asarray((has(one) & ~has(other)).any(axis=1))

    def _label_demands(
        self, study: LabelCounts, field: Field, codes: Integers, categories: list[str]
    ) -> Iterator[Mask]:
        def is_(category: str) -> Mask:
            return np.asarray(
                codes == (categories.index(category) if category in categories else -2)
            )

        if self.compared:
            yield (codes != MISSING).sum(axis=1) >= 2
        if self.disputed:
            yield differ(codes)
        for category in self.given:
            yield np.asarray(is_(category).any(axis=1))
        if self.odd_one:
            own = np.array([*(each.id == self.odd_one for each in study.annotators), False])
            odd = odd_ones(codes) & own[study.who]
            yield np.asarray((odd & is_(self.odd_label) if self.odd_label else odd).any(axis=1))
        if self.causes and field.is_derived:
            for name, differs in differing_inputs(study, field).items():
                yield differs == (name in self.causes)


def _has_any(study: LabelCounts, field: Field, codes: Integers) -> Mask:
    return np.asarray(np.array([*map(bool, study.sets(field).sets), False])[codes])


def differ(codes: Integers) -> Mask:
    """Rows whose labels are not all the same."""
    highest = codes.max(axis=1, initial=MISSING, keepdims=True)
    return np.asarray(((codes != MISSING) & (codes != highest)).any(axis=1))


def odd_ones(codes: Integers) -> Mask:
    """Rows × judgments: where there are three labels, two agree, and this one differs."""
    present = codes != MISSING
    among_three = present & (present.sum(axis=1) == 3)[:, None]
    own = codes[among_three].reshape(-1, 3)
    second, third = np.roll(own, 1, axis=1), np.roll(own, 2, axis=1)
    odd: Mask = np.zeros_like(present)
    odd[among_three] = ((own != second) & (second == third)).ravel()
    return odd


def differing_inputs(study: LabelCounts, field: Field) -> dict[str, Mask]:
    """For each input of the rule, the rows where it differs among those who have the value."""
    has_value = study.codes(field)[0] != MISSING
    return {
        name: differ(np.where(has_value, study.codes(study.scheme.fields[name])[0], MISSING))
        for name in field.inputs
    }

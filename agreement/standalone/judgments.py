"""Gather who gave which label to which item, whatever the layout of the tables."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from agreement.standalone.describing import describe
from agreement.standalone.given import Answer, Gatherer
from agreement.standalone.labels import Vocabulary
from agreement.standalone.options import Options
from annotation.schemes import NONE, Scheme
from annotation.schemes.kinds.flag import YES
from corpora.formats import BadInput, Problem
from corpora.formats.any_table import merged
from corpora.formats.any_table.label_columns import ONLY_FIELD
from corpora.formats.any_table.labels import name_key, tidy
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.matching import UNNAMED, Matching, Seat
from corpora.formats.any_table.records import records_of
from corpora.formats.bundle import Bundle, listing
from corpora.formats.sources import Question
from corpora.formats.tables import Row, column_key, headings
from corpora.formats.tables.cells import as_number
from corpora.formats.tables.columns import Column, Integers, groups

MOST_COUNTED = 1000  # Labels per item in a table of counts.


def _matched(layout: Layout, bundle: Bundle) -> Matching:
    matching = Matching(layout, bundle)
    if layout.words and not layout.ids:  # Equal texts are told apart by their order, row by row.
        found = records_of(matching, bundle)
        matching.items = np.array([UNNAMED if each.item is None else each.item for each in found])
        matching.counts = np.array([bool(each.labels) for each in found])
        matching.words = Column.of([each.words for each in found])
    return matching


class Judgments:
    """The items with their labels, and notes on how they were read. Problems go to the bundle."""

    def __init__(
        self, layout: Layout, scheme: Scheme | None, options: Options, bundle: Bundle
    ) -> None:
        self.layout, self.scheme, self.options = layout, scheme, options
        self._named_models = {*map(name_key, options.models)}
        self._models: set[str] = set()
        fields = (
            [ONLY_FIELD] if layout.counts else [f for own in layout.labels.values() for f in own]
        )
        self.fields = {name: Vocabulary(options) for name in fields}
        self._problems = bundle.problems
        self._by = layout.survey.key(options.by) if options.by else ""
        chosen = [*map(layout.survey.find, options.reading.annotators)]
        are_columns = all(chosen) and [*self.fields] == [ONLY_FIELD] and not layout.is_long
        self._wanted = set() if are_columns else {*map(name_key, options.reading.annotators)}
        self._optional = {  # Whether each is a flag.
            name: each.categories() == [YES, NONE]
            for name, each in (scheme.fields.items() if scheme else ())
            if not each.required
        }
        for table in layout.tables:
            if merged.is_merged(table, self._by):
                merged.fill_down(table, self._by)
        self._check_columns()
        self.matching = _matched(layout, bundle)
        self.group_of = layout.survey.column(self._by).map(tidy)
        self._refused: list[tuple[int, str]] = []
        self._gatherer = Gatherer(self.matching, self.group_of, self._refuse)
        self._add_counts() if layout.counts else self._add_labels()
        self.given, self.given_by_models = self._gatherer.given()
        self._refused.sort(key=lambda each: each[0])
        self._problems += [self.matching.problem(*each) for each in self._refused]
        self.annotators = self.given.names()
        self._first_rows, self.sizes = self.given.by_item()
        self._check()
        self.notes = [*bundle.notes, *self._findings()]

    @property
    def models(self) -> list[str]:
        return sorted(self._models)

    def is_ordered(self, field: str) -> bool:
        labels = self.fields[field]
        return bool(labels.order) and labels.spellings.keys() <= {*labels.order}

    def goes_by_label(self, field: str) -> bool:
        if self.scheme and field in self.scheme.fields:
            return self.scheme.fields[field].by_label
        return self.fields[field].holds_sets and not self.is_ordered(field)

    def _check_columns(self) -> None:
        layout = self.layout
        needed = {*layout.ids, *map(layout.roles.get, ("document", "annotator")), self._by}
        needed |= {*layout.label_keys} if layout.is_long else set()
        for table in layout.tables:
            if lacking := sorted(key for key in needed if key and key not in table.headings):
                cause = f"it lacks a column that other files have: {', '.join(lacking)}"
                raise BadInput.at(table.place, cause, table.header_line)
            if table.headings.keys().isdisjoint(layout.label_keys):
                raise BadInput.at(table.place, "it has no column of labels", table.header_line)

    def _add_labels(self) -> None:
        """Rows that are alike are read once, and in the order in which they first appear."""
        seats = []
        work: list[tuple[int, int, tuple[Row, int], list[Answer]]] = []
        for at, seat in enumerate(self.matching.seats):
            rows, cases = self._cases(seat)
            answers: list[list[Answer]] = [[] for _ in cases.values]
            seats.append((rows, Column(answers, cases.codes)))
            firsts = rows[groups(cases.codes)[1]].tolist()
            work += zip(firsts, repeat(at), cases.counts(), answers, strict=False)
        for first, at, (row, times), found in sorted(work, key=lambda each: each[:2]):
            seat = self.matching.seats[at]
            who = seat.who if isinstance(seat.who, str) else seat.who[first]
            columns = {name: key for name, key in seat.keys.items() if key in row.cells}
            found += self._answers(row, who, columns, times)
        for each in seats:
            self._gatherer.add(*each)

    def _cases(self, seat: Seat) -> tuple[Integers, Column[Row]]:
        """The rows that may hold this annotator's labels, with the cells that bear on them."""
        keys = {*seat.keys.values(), "annotator_kind", headings.IN_AGREEMENT}
        keys |= {self._problem_key(*each) for each in seat.keys.items()}
        people = [] if isinstance(seat.who, str) else [seat.who.codes]
        cases, rows = self.layout.survey.cases(keys, *people), self.matching.rows_of(seat)
        return np.flatnonzero(rows), cases.take(rows)

    def _answers(self, row: Row, who: str, columns: dict[str, str], times: int) -> Iterator[Answer]:
        if not self.layout.is_in_agreement(row):
            return
        is_marked = row.cells.get("annotator_kind", "").casefold() == "model"
        if is_marked or name_key(who) in self._named_models:
            self._models.add(who)
            if self.options.tests_models and (cells := self._cells(row, columns)):
                seen = ((name, self.fields[name].peek(cell)) for name, cell in cells.items())
                if labels := {name: label for name, label in seen if label}:
                    yield Answer(who, labels, is_model=True)
        elif not self._wanted or name_key(who) in self._wanted:
            if (cells := self._cells(row, columns)) is None:
                return
            read = ((name, self.fields[name].read(c, who, times)) for name, c in cells.items())
            labels = {name: label for name, label in read if label}
            # In an export, someone who found nothing to label has still judged the item.
            if labels or self.layout.is_export:
                yield Answer(who, labels)

    def _add_counts(self) -> None:
        cases = self.layout.survey.cases(self.layout.counts)
        read = Column([self._counted(*each) for each in cases.counts()], cases.codes)
        for row in np.flatnonzero(read.test(lambda each: each[1])).tolist():
            self._refused += [(row, cause) for cause in read[row][1]]
        self._gatherer.add(np.arange(len(read)), read.rewritten(lambda each: each[0]))

    def _counted(self, row: Row, times: int) -> tuple[list[Answer], list[str]]:
        """The labels that a row counts, and what is wrong with it."""
        labels: list[str] = []
        causes = []
        for key in self.layout.counts:
            cell, heading = row.cells.get(key, ""), self.layout.survey.headings[key]
            count, room = as_number(cell or "0"), MOST_COUNTED - len(labels)
            if count is None or not count.is_integer() or not 0 <= count <= room:
                causes += [f"“{cell}” is no count; an item can have up to {MOST_COUNTED:,} labels"]
            elif label := self.fields[ONLY_FIELD].read(heading, "", times):
                labels += [label] * int(count)
        return [Answer(str(at), {ONLY_FIELD: label}) for at, label in enumerate(labels)], causes

    def _refuse(self, row: int, cause: str) -> None:
        self._refused.append((row, cause))

    def _problem_key(self, field: str, key: str) -> str:
        """The column beside a field's in which the same annotator marks a segmentation problem."""
        problem = self.scheme and self.scheme.problem
        return key.removesuffix(column_key(field)) + problem.name if problem else ""

    def _cells(self, row: Row, columns: dict[str, str]) -> dict[str, str] | None:
        """One annotator's cells by field, under the scheme's rules. None if they gave nothing."""
        cells = {name: row.cells[key] for name, key in columns.items()}
        if not self.scheme:
            return cells if self.layout.is_long or any(cells.values()) else None
        if row.cells.get(self._problem_key(*next(iter(columns.items()))), "") not in ("", "false"):
            return {}
        if not (self.layout.is_long or any(cells.values())):
            return None
        for name in cells.keys() & self._optional.keys():
            if columns[name] not in row.absent:
                cells[name] = _optional(cells[name], self._optional[name])
        return cells

    def _check(self) -> None:
        place = self.layout.tables[0].place
        for labels in self.fields.values() if not (self.scheme or self.layout.counts) else ():
            self._problems += [
                Question(place, cause, None, ways) for cause, ways in labels.doubts()
            ]
        known = {*map(name_key, self._models)}
        causes = [
            f"--model names “{name}”, who is no annotator here"
            for name in self.options.models
            if name_key(name) not in known
        ]
        if self.options.tests_models:
            both = sorted(self._models.intersection(self.annotators))
            causes += [f"“{name}” is marked as a model in only some rows" for name in both]
        self._problems += [Problem(place, cause) for cause in causes]
        if self._problems:
            return
        if len(self.annotators) < 2:
            found = ", ".join(self.annotators) or "none"
            self._problems.append(Problem(place, f"two annotators are needed; found: {found}"))
        elif self.sizes.max() < 2:
            cause = "no item has two annotators; check what names the item (--item, --document)"
            raise self.layout.survey.unclear(cause)
        if self.options.order and not any(map(self.is_ordered, self.fields)):
            self._problems += self._unordered()

    def _unordered(self) -> list[Problem]:
        first: dict[str, int] = {}
        answers = self.given.answers
        rows = self.given.rows[groups(answers.codes)[1]].tolist()
        for answer, row in zip(answers.values, rows, strict=True):
            for name, label in answer.labels.items():
                if label not in self.fields[name].order:
                    first.setdefault(label, row)
        return [
            self.matching.problem(row, f"the label “{label}” is not in --order")
            for label, row in first.items()
        ]

    def _findings(self) -> Iterator[str]:
        yield from describe(self.layout, self._by)
        if lone := [*map(self._gatherer.name, self._first_rows[self.sizes < 2].tolist())]:
            yield f"Items with only one annotator, which cannot count: {listing(lone)}."
        if self._models and self.options.tests_models:
            yield f"Models, which count in no figure of the people: {listing(self.models)}."
        elif self._models:
            yield "The labels of models are left out."
        cases = self.layout.survey.cases([headings.IN_AGREEMENT])
        if not all(map(self.layout.is_in_agreement, cases.values)):
            yield "Only items with in_agreement count: the sample that never had a suggestion."
        if self.scheme:
            yield f"Counted by the rules of the scheme {self.scheme.name}."
        else:
            for name, labels in self.fields.items():
                yield from labels.notes(name)
        for name in filter(self.goes_by_label, self.fields):
            yield (
                f"The cells of {name} hold sets. krippendorff_alpha_masi gives credit for overlap, "
                f"and each {name}.LABEL has a kappa. The other figures ask for the very same set."
            )


def _optional(cell: str, is_flag: bool) -> str:
    return {"true": YES, "false": NONE}.get(cell.lower(), cell) if is_flag else cell or NONE

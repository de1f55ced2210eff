"""A project's tallies as arrays: one row for each pattern of judgments in each document.

A row's judgments stand side by side, and `who` says whose they are, so the arrays are as wide as
the overlap however many take part. A crowd's workers are not told apart: the k-th on an item takes
the k-th seat. That serves every measure but those of pairs, which are only for the `team`.
"""

import json
from array import array
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agreement.figures.label_sets import LabelSets
from agreement.measures import MISSING, Ratings
from agreement.measures.arrays import cross_sum
from agreement.measures.seats import closest_pairs, places_of, side_by_side
from agreement.models import Tally
from agreement.tallies.patterns import FIRST_RATER
from annotation.models import Member, Project
from annotation.schemes import NONE, Field, Scheme
from annotation.schemes.measures import for_everyone
from corpora.formats.sources import INDEPENDENT_ITEMS

Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

ROW_COLUMNS = ("counts", "overlaps", "days", "versions", "stages", "document_of", "pattern_of")
CROWD = "crowd"


@dataclass(frozen=True)
class CountedDocument:
    id: int
    name: str
    revision: int
    metadata: dict[str, str]
    counts: dict[str, Any]
    items: Sequence[Sequence[int]] = ()
    size: int = 1  # how many documents were counted into it

    def marked(self, field: Field) -> Any:
        """The tally of a field that marks the text, in the form that its kind gave it."""
        return self.counts.get("marked", {}).get(field.name, ())


@dataclass(frozen=True)
class Annotator:
    id: int
    name: str
    is_seat: bool = False


SEAT = Annotator(0, CROWD, is_seat=True)


@dataclass(frozen=True)
class LabelCounts:
    scheme: Scheme
    documents: Sequence[CountedDocument]
    annotators: Sequence[Annotator]  # the team, and then the seats
    workers: Collection[int]
    readings: Sequence[dict[str, str]]
    judged: Integers  # rows × judgments: a position in `readings`, or MISSING
    who: Integers  # likewise: a position in `annotators`
    counts: Integers
    overlaps: Integers
    days: Integers
    versions: Integers
    stages: Integers
    document_of: Integers  # a position in `documents`
    pattern_of: Integers  # a position among that document's patterns

    @classmethod
    def of(cls, project: Project, *, with_items: bool = False) -> "LabelCounts":
        tallies = Tally.objects.filter(document__project=project, document__is_live=True)
        columns = ["document", "document__name", "revision", "document__metadata", "counts"]
        rows = tallies.values_list(*columns, *["items"] * with_items)
        # Name order gives the same figures and lists on any server.
        documents = sorted((CountedDocument(*row) for row in rows), key=lambda each: each.name)
        return cls.of_documents(project, documents)

    @classmethod
    def of_sums(cls, project: Project) -> "LabelCounts":
        """Each genre stands as one document. That gives the same values, but no intervals."""
        rows = project.sums.filter(documents__gt=0).order_by("genre")
        genres = [
            CountedDocument(
                0, each.genre, 0, {"genre": each.genre}, each.counts, size=each.documents
            )
            for each in rows
        ]
        return cls.of_documents(project, genres)

    @classmethod
    def of_documents(cls, project: Project, documents: Sequence[CountedDocument]) -> "LabelCounts":
        people = project.members.filter(kind=Member.Kind.PERSON)
        team = sorted(people.filter(is_worker=False).values_list("name", "pk"))
        workers = frozenset(people.filter(is_worker=True).values_list("pk", flat=True))
        annotators = [Annotator(pk, name) for name, pk in team]
        study = _assemble(project.scheme, documents, annotators, "main", workers)
        measures = study.scheme.measures if study.is_pair else for_everyone(study.scheme.measures)
        return replace(study, scheme=replace(study.scheme, measures=measures))

    @cached_property
    def team(self) -> list[Annotator]:
        return [each for each in self.annotators if not each.is_seat]

    @cached_property
    def paired_columns(self) -> list[tuple[int, int]]:
        """Every pair of the team. Of a large one, only those that have most items in common."""
        rows, columns = np.nonzero((self.who != MISSING) & (self.who < len(self.team)))
        return closest_pairs(rows, self.who[rows, columns], len(self.team), self.counts[rows])

    @cached_property
    def cells(self) -> list[tuple[Integers, Integers]]:
        """For each annotator, the rows and the columns of their judgments."""
        rows, columns = np.nonzero(self.who != MISSING)
        own = places_of(self.who[rows, columns], len(self.annotators))
        return [(rows[each], columns[each]) for each in own]

    def of_pair(self, ratings: Ratings, a: int, b: int) -> Ratings:
        """Those of the two annotators at these positions, in the rows that both judged."""
        if (a, b) not in self._shared:
            (own, first), (theirs, second) = self.cells[a], self.cells[b]
            j = theirs.searchsorted(own)  # both are in order
            i = np.flatnonzero(np.append(theirs, MISSING)[j] == own)
            self._shared[a, b] = own[i], np.column_stack([first[i], second[j[i]]])
        return ratings.select_rows(*self._shared[a, b])

    def by_annotator(self, codes: Integers, size: int) -> Integers:
        """Annotators × codes: to how many items each gave each."""
        given = codes != MISSING
        counts, shape = self.counts[np.nonzero(given)[0]], (len(self.annotators), size)
        return cross_sum(self.who[given], codes[given], counts, shape).astype(np.int64)

    @property
    def pairs(self) -> list[tuple[Annotator, Annotator]]:
        return [(self.annotators[a], self.annotators[b]) for a, b in self.paired_columns]

    @property
    def is_pair(self) -> bool:
        return len(self.team) == 2 and not self.has_crowd

    @property
    def has_crowd(self) -> bool:
        return SEAT in self.annotators

    @property
    def has_independent_items(self) -> bool:
        """Whether items are the sampling unit, because the one document is only a list of them."""
        return [each.metadata.get(INDEPENDENT_ITEMS) for each in self.documents] == ["yes"]

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.team] + [CROWD] * self.has_crowd

    @property
    def people(self) -> dict[int, int]:
        """Everyone's id, workers' too, with their place in a fixed order."""
        ids = [*(each.id for each in self.team), *sorted(self.workers)]
        return {pk: place for place, pk in enumerate(ids)}

    def names_of(self, raters: Collection[int]) -> list[str]:
        has_crowd = any(rater in self.workers for rater in raters)
        return [each.name for each in self.team if each.id in raters] + [CROWD] * has_crowd

    def workers_at_work(self) -> int:
        if not self.workers:
            return 0
        patterns = (p for each in self.documents for p in each.counts["panels"].get("main", ()))
        return len(
            {rater for p in patterns for rater in p[FIRST_RATER::2] if rater in self.workers}
        )

    def pooled(self, by_column: Integers) -> list[Any]:
        """Counts for each of `names`, from counts for each annotator."""
        team = len(self.team)
        return [
            *by_column[:team].tolist(),
            *[by_column[team:].sum(axis=0).tolist()] * self.has_crowd,
        ]

    def asked(self, field: Field) -> "LabelCounts":
        """Without the items of the stages that do not ask this field."""
        own = [n for n, stage in enumerate(self.scheme.stages) if field in stage.fields]
        return self.where(self.stages == own[0]) if own else self

    def panel(self, name: str, raters: Mapping[int, str]) -> "LabelCounts":
        """The same documents as one of the other panels saw them. See `patterns`."""
        documents = [each for each in self.documents if name in each.counts["panels"]]
        return _assemble(
            self.scheme, documents, [Annotator(*each) for each in raters.items()], name
        )

    def where(self, rows: Mask) -> "LabelCounts":
        """These rows, and only the annotators who took part in them."""
        who = self.who[rows]
        present = np.bincount(who[who != MISSING], minlength=len(self.annotators)) > 0
        used = (who != MISSING).any(axis=0)
        used[: min(2, present.sum())] = True  # A pair has two columns, even if they never met.
        return replace(
            self,
            annotators=list(compress(self.annotators, present)),
            judged=self.judged[rows][:, used],
            who=np.append(present.cumsum() - 1, MISSING).astype(np.int32)[who[:, used]],
            **{name: getattr(self, name)[rows] for name in ROW_COLUMNS},
        )

    def having(self, key: str, value: str) -> "LabelCounts":
        """The documents with this value in their metadata."""
        keep = np.array([str(each.metadata.get(key, "")) == value for each in self.documents], bool)
        part = self.where(keep[self.document_of])
        documents = list(compress(self.documents, keep))
        return replace(part, documents=documents, document_of=(keep.cumsum() - 1)[part.document_of])

    def grouped_by(self, key: str) -> dict[str, "LabelCounts"]:
        """A study for each value of a metadata key. Documents without the key are in none."""
        values = {str(document.metadata.get(key, "")) for document in self.documents}
        return {value: self.having(key, value) for value in sorted(values - {""})}

    def codes(self, field: Field) -> tuple[Integers, list[str]]:
        """Rows × judgments as positions in the field's categories, declared ones first."""
        if field.name not in self._codes:
            categories = field.categories()
            found = {reading[field.name] for reading in self.readings if field.name in reading}
            categories += sorted(found - set(categories))
            position = {category: index for index, category in enumerate(categories)}
            codes = [
                position.get(reading.get(field.name, ""), MISSING) for reading in self.readings
            ]
            narrow = np.int16 if len(categories) < 2**15 else np.int32
            # MISSING is -1, so it picks the entry added at the end.
            of_reading: Any = np.array([*codes, MISSING], narrow)
            self._codes[field.name] = of_reading[self.judged], categories
        return self._codes[field.name]

    def ratings(self, field: Field) -> Ratings:
        documents = None if self.has_independent_items else self.document_of
        return Ratings(*self.codes(field), counts=self.counts, documents=documents)

    def sets(self, field: Field) -> LabelSets:
        """The labels in each of the categories that `codes` gives."""
        if field.name not in self._sets:
            categories = self.codes(field)[1]
            self._sets[field.name] = LabelSets({*field.labels_in(c)} - {NONE} for c in categories)
        return self._sets[field.name]

    def with_problem(self) -> Mask:
        """Rows in which anyone marked a segmentation problem."""
        name = self.scheme.problem.name if self.scheme.problem else None
        marks = np.array([*(name in reading for reading in self.readings), False])
        return np.asarray(marks[self.judged].any(axis=1))

    def item_ids(self, rows: Mask) -> list[int]:
        """The items in these rows, by document. The study must have been read `with_items`."""
        places = zip(self.document_of[rows].tolist(), self.pattern_of[rows].tolist(), strict=True)
        found = [(at, item) for at, pattern in places for item in self.documents[at].items[pattern]]
        return [item for _, item in sorted(found)]

    def total(self, key: str) -> int:
        return sum(document.counts[key] for document in self.documents)

    @cached_property
    def _codes(self) -> dict[str, tuple[Integers, list[str]]]:
        return {}

    @cached_property
    def _shared(self) -> dict[tuple[int, int], tuple[Integers, Integers]]:
        return {}

    @cached_property
    def _sets(self) -> dict[str, LabelSets]:
        return {}


def _assemble(
    scheme: Scheme,
    documents: Sequence[CountedDocument],
    annotators: Sequence[Annotator],
    panel: str,
    workers: Collection[int] = (),
) -> LabelCounts:
    column = {annotator.id: index for index, annotator in enumerate(annotators)}
    readings: dict[str, int] = {}
    # Flat, since a list for each row would take many times the memory of the arrays.
    table, cells, row = array("q"), array("q"), count()
    for index, document in enumerate(documents):
        own = [readings.setdefault(text, len(readings)) for text in document.counts["readings"]]
        patterns = document.counts["panels"].get(panel, ())
        for position, (pattern, number) in enumerate(zip(patterns, row, strict=False)):
            table.extend([*pattern[:FIRST_RATER], index, position])
            seats = count(len(annotators))
            for at in range(FIRST_RATER, len(pattern), 2):
                if (rater := pattern[at]) in column or rater in workers:
                    place = column[rater] if rater in column else next(seats)
                    cells.extend((number, place, own[pattern[at + 1]]))
    found = np.asarray(cells).reshape(-1, 3)
    rows, places, codes = found[np.lexsort((found[:, 1], found[:, 0]))].astype(np.int32).T
    width, size = max(len(annotators), int(places.max(initial=-1)) + 1), next(row)
    study = LabelCounts(
        scheme,
        documents,
        [*annotators, *[SEAT] * (width - len(annotators))],
        workers,
        [json.loads(text) for text in readings],
        side_by_side(rows, codes, size, least=2),
        side_by_side(rows, places, size, least=2),
        *np.asarray(table).reshape(-1, len(ROW_COLUMNS)).T,
    )
    return study.where(study.counts > 0)

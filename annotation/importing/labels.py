"""Labels that come with imported documents. They are kept as given, and odd ones are counted."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from annotation.models import (
    Batch,
    Gold,
    Import,
    Judgment,
    Member,
    Passage,
    Project,
)
from annotation.schemes import InvalidValue, Scheme, Values
from common.bulk import insert_rows
from corpora.formats import Problem, SourceDocument, SourceSegment

MAX_NAME_LENGTH = 150

ItemIds = Sequence[int | None]
"""The item of each segment of a document, if it has one."""


@dataclass(frozen=True)
class Stored:
    text: str
    oddity: str
    references: tuple[str, ...]  # Fields that hold a position, still to become an item's id.


@dataclass(frozen=True)
class Placed:
    """A new passage with its positions, among the segments and items of its whole document."""

    passage: Passage
    run: range
    segments: Sequence[SourceSegment]
    item_ids: Sequence[int]

    @property
    def items(self) -> list[tuple[int, SourceSegment]]:
        return [(self.item_ids[position], self.segments[position]) for position in self.run]

    @property
    def annotators(self) -> set[str]:
        return {each.annotator for at in self.run for each in self.segments[at].judgments}

    @property
    def size(self) -> int:
        """Its items and judgments."""
        return sum(1 + len(self.segments[position].judgments) for position in self.run)

    def book_places(self) -> None:
        """Before the passage is saved: whoever has labelled it holds a place in it."""
        self.passage.taken = len(self.annotators)
        self.passage.overlap = max(self.passage.overlap, self.passage.taken)


def as_imported(scheme: Scheme, given: Values) -> Values:
    """The values as given. A derived field is computed only if the file had no place for it."""
    values = scheme.clean(given)
    for field in scheme.derived:
        if field.name not in values:
            values[field.name] = field.derived_from(values, scheme.fields)
    return values


def with_item_ids(scheme: Scheme, values: Values, item_ids: ItemIds) -> Values:
    """The values with each reference, so far a position, as its item's id."""
    if not (references := _references(scheme, values)):
        return values
    positions = range(1, len(item_ids) + 1)
    return values | {
        name: item_ids[values[name] - 1] if values[name] in positions else None
        for name in references
    }


def _references(scheme: Scheme, values: Values) -> tuple[str, ...]:
    return tuple(name for name in scheme.references if values.get(name))


def oddity(scheme: Scheme, values: Values) -> str:
    if scheme.assess(values).contradiction:
        return Judgment.Oddity.FORBIDDEN
    if scheme.is_undecided(values):
        return Judgment.Oddity.INCOMPLETE
    return "" if scheme.follows_rules(values) else Judgment.Oddity.DIFFERS


class Labels:
    """The labels of one import. Constructing it checks them all, before anything is stored."""

    def __init__(
        self, project: Project, new: Sequence[SourceDocument], known: Sequence[SourceDocument]
    ) -> None:
        self.project = project
        self.annotators: dict[str, int] = {}
        # Readers share equal values, so a corpus has few distinct objects to check and encode.
        self._stored: dict[int, Stored] = {}
        self._per_item: Counter[str] = Counter()
        self._oddities: Counter[str] = Counter()
        self._gold = 0
        self.problems = [problem for source in new for problem in self._check(source, is_new=True)]
        self.problems += [problem for source in known for problem in self._check(source)]
        self.has_new_judgments = bool(self._per_item)
        self.has_any = bool(self._stored)
        self.overlap = self._commonest_overlap()

    def create_annotators(self) -> None:
        defaults = {"is_annotator": True, "state": Member.State.IMPORTING}
        for name in sorted(self.annotators):
            member, _ = self.project.members.get_or_create(name=name, defaults=defaults)
            self.annotators[name] = member.pk

    def admit_annotators(self) -> None:
        new = Member.objects.filter(pk__in=self.annotators.values(), state=Member.State.IMPORTING)
        new.update(state=Member.State.ACTIVE)

    def store_judgments_of(self, passages: Sequence[Placed]) -> None:
        batches, rows = self._create_batches(passages), []
        for placed in passages:
            batch_of = batches[placed.passage.pk]
            for item, segment in placed.items:
                for judgment in segment.judgments:
                    member = self.annotators[judgment.annotator]
                    stored = self.encoded(judgment.values, placed.item_ids)
                    rows.append((batch_of[member], item, member, stored.text, stored.oddity))
        self.store_judgments(rows)

    def store_gold_of(self, passages: Sequence[Placed]) -> None:
        rows = [
            (item, self.encoded(segment.gold, placed.item_ids).text)
            for placed in passages
            for item, segment in placed.items
            if segment.gold is not None
        ]
        self.store_gold(rows)

    def store_judgments(self, rows: Sequence[tuple[int, int, int, str, str]]) -> None:
        self._oddities.update(row[-1] for row in rows)
        fields = ["batch_id", "item_id", "member_id", "values", "oddity"]
        main = self.project.main_round.pk
        insert_rows(Judgment, fields, rows, round_id=main, submitted_at=timezone.now())

    def store_gold(self, rows: Sequence[tuple[int, str]]) -> None:
        self._gold += len(rows)
        insert_rows(Gold, ["item_id", "values"], rows, source=Gold.Source.IMPORT)

    def encoded(self, given: Values, item_ids: ItemIds) -> Stored:
        stored = self._stored[id(given)]
        if not stored.references:
            return stored
        values = with_item_ids(self.project.scheme, json.loads(stored.text), item_ids)
        return Stored(json.dumps(values, separators=(",", ":")), stored.oddity, ())

    def recount(self, before: int, after: int) -> None:
        """Note that an item of an earlier import now has more annotators."""
        self._per_item[str(after)] += 1
        if before:
            self._per_item[str(before)] -= 1

    def summary(self) -> dict[str, Any]:
        return {
            "judgments": self._oddities.total(),
            "annotators": sorted(self.annotators),
            "gold": self._gold,
            "oddities": {kind: count for kind, count in self._oddities.items() if kind},
            "annotators_per_item": self._per_item,
        }

    def _check(self, source: SourceDocument, *, is_new: bool = False) -> list[Problem]:
        causes: dict[str, int | None] = {}
        sizes = []
        for segment in source.segments or ():
            sizes.append(len(segment.judgments))
            for judgment in segment.judgments:
                self.annotators[judgment.annotator] = 0
                if len(judgment.annotator) > MAX_NAME_LENGTH:
                    causes.setdefault("an annotator's name is too long", segment.line)
                if id(judgment.values) not in self._stored:
                    self._encode(judgment.values, causes, segment.line)
            if segment.gold is not None and id(segment.gold) not in self._stored:
                self._encode(segment.gold, causes, segment.line)
        if is_new:
            self._per_item.update(map(str, filter(None, sizes)))
        return [Problem(source.file, cause, line) for cause, line in causes.items()]

    def _encode(self, given: Values, causes: dict[str, int | None], line: int | None) -> None:
        scheme = self.project.scheme
        try:
            values = as_imported(scheme, given)
            odd = str(oddity(scheme, values))
        except InvalidValue as error:
            causes.setdefault(str(error), line)
        else:
            text = json.dumps(values, separators=(",", ":"))
            self._stored[id(given)] = Stored(text, odd, _references(scheme, values))

    def _commonest_overlap(self) -> int:
        per_item = self._per_item.copy()
        for earlier in self.project.imports.filter(state=Import.State.DONE):
            per_item.update(earlier.summary["annotators_per_item"])
        commonest = max(per_item, key=lambda size: (per_item[size], int(size)), default=None)
        return int(commonest) if commonest else self.project.overlap

    def _create_batches(self, passages: Sequence[Placed]) -> dict[int, dict[int, int]]:
        """Returns their ids, by passage and member."""
        rows = [
            (placed.passage.pk, self.annotators[name])
            for placed in passages
            for name in sorted(placed.annotators)
        ]
        handed_in = {"state": Batch.State.SUBMITTED.value, "submitted_at": timezone.now()}
        insert_rows(Batch, ["passage_id", "member_id"], rows, **handed_in)
        ids: dict[int, dict[int, int]] = defaultdict(dict)
        made = Batch.objects.filter(passage__in=[placed.passage.pk for placed in passages])
        for passage_id, member, pk in made.values_list("passage", "member", "pk"):
            ids[passage_id][member] = pk
        return ids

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
    ProjectDocument,
)
from annotation.schemes import InvalidValue, Scheme, Values
from annotation.schemes.kinds.reference import ReferenceField
from corpora.bulk import insert_rows
from corpora.formats import Problem, SourceDocument, SourceSegment

MAX_NAME_LENGTH = 150

ItemIds = Sequence[int | None]
"""The item of each segment of a document, if it has one."""


@dataclass(frozen=True)
class Stored:
    text: str
    oddity: str
    references: tuple[str, ...]  # Fields that hold a position, still to become an item's id.


def as_imported(scheme: Scheme, given: Values) -> Values:
    """The values as given. A derived field is computed only if the file had no place for it."""
    values = scheme.clean(given)
    for field in scheme.derived:
        if field.name not in values:
            values[field.name] = field.derive(values, scheme.fields).values
    return values


def with_item_ids(scheme: Scheme, values: Values, item_ids: ItemIds) -> Values:
    """The values with each reference, so far a position, as its item's id."""
    ids = dict(enumerate(item_ids, start=1)) if (references := _references(scheme, values)) else {}
    return values | {name: ids.get(values[name]) for name in references}


def _references(scheme: Scheme, values: Values) -> tuple[str, ...]:
    fields = scheme.fields.values()
    return tuple(f.name for f in fields if isinstance(f, ReferenceField) and values.get(f.name))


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
        self.problems = [problem for source in [*new, *known] for problem in self._check(source)]
        segments = (segment for source in new for segment in source.segments or ())
        self._per_item.update(str(len(s.judgments)) for s in segments if s.judgments)
        self.has_new_judgments = bool(self._per_item)
        self.overlap = self._commonest_overlap()

    def create_annotators(self) -> None:
        defaults = {"is_annotator": True, "state": Member.State.IMPORTING}
        for name in sorted(self.annotators):
            member, _ = self.project.members.get_or_create(name=name, defaults=defaults)
            self.annotators[name] = member.pk

    def admit_annotators(self) -> None:
        new = Member.objects.filter(pk__in=self.annotators.values(), state=Member.State.IMPORTING)
        new.update(state=Member.State.ACTIVE)

    def store(
        self,
        document: ProjectDocument,
        segments: Sequence[SourceSegment],
        passages: Sequence[tuple[Passage, range]],
    ) -> None:
        item_ids = list(document.items.order_by("number").values_list("pk", flat=True))
        batches = self._create_batches(segments, passages)
        rows = []
        for passage, positions in passages:
            for position in positions:
                for judgment in segments[position].judgments:
                    member = self.annotators[judgment.annotator]
                    stored = self.encoded(judgment.values, item_ids)
                    batch = batches[passage.pk, member]
                    rows.append((batch, item_ids[position], member, stored.text, stored.oddity))
        self.store_judgments(rows)
        pairs = zip(item_ids, segments, strict=True)
        self.store_gold([(item, s.gold) for item, s in pairs if s.gold is not None], item_ids)

    def store_judgments(self, rows: Sequence[tuple[int, int, int, str, str]]) -> None:
        self._oddities.update(row[-1] for row in rows)
        fields = ["batch_id", "item_id", "member_id", "values", "oddity"]
        main = self.project.main_round.pk
        insert_rows(Judgment, fields, rows, round_id=main, submitted_at=timezone.now())

    def store_gold(self, gold: Sequence[tuple[int, Values]], item_ids: ItemIds) -> None:
        rows = [(item, self.encoded(values, item_ids).text) for item, values in gold]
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

    def _check(self, source: SourceDocument) -> list[Problem]:
        causes: dict[str, int | None] = {}
        for segment in source.segments or ():
            for judgment in segment.judgments:
                self.annotators[judgment.annotator] = 0
                if len(judgment.annotator) > MAX_NAME_LENGTH:
                    causes.setdefault("an annotator's name is too long", segment.line)
            for given in [*(judgment.values for judgment in segment.judgments), segment.gold]:
                try:
                    self._encode(given)
                except InvalidValue as error:
                    causes.setdefault(str(error), segment.line)
        return [Problem(source.file, cause, line) for cause, line in causes.items()]

    def _encode(self, given: Values | None) -> None:
        if given is not None and id(given) not in self._stored:
            values = as_imported(self.project.scheme, given)
            text = json.dumps(values, separators=(",", ":"))
            odd = str(oddity(self.project.scheme, values))
            self._stored[id(given)] = Stored(text, odd, _references(self.project.scheme, values))

    def _commonest_overlap(self) -> int:
        per_item = self._per_item.copy()
        for earlier in self.project.imports.filter(state=Import.State.DONE):
            per_item.update(earlier.summary["annotators_per_item"])
        commonest = max(per_item, key=lambda size: (per_item[size], int(size)), default=None)
        return int(commonest) if commonest else self.project.overlap

    def _create_batches(
        self, segments: Sequence[SourceSegment], passages: Sequence[tuple[Passage, range]]
    ) -> dict[tuple[int, int], int]:
        batches = []
        booked = defaultdict(list)
        handed_in = {"state": Batch.State.SUBMITTED, "submitted_at": timezone.now()}
        for passage, positions in passages:
            names = {j.annotator for position in positions for j in segments[position].judgments}
            batches += [
                Batch(passage=passage, member_id=self.annotators[name], **handed_in)
                for name in sorted(names)
            ]
            if names:
                booked[len(names), max(len(names), passage.overlap)].append(passage.pk)
        for (taken, overlap), ids in booked.items():
            Passage.objects.filter(pk__in=ids).update(taken=taken, overlap=overlap)
        made = Batch.objects.bulk_create(batches)
        return {(batch.passage_id, batch.member_id): batch.pk for batch in made}

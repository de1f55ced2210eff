"""Add labels to documents that the project has. Nobody's earlier label is replaced.

Comparing comes before the import's last step, so that this holds up saves only while it writes.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from annotation.importing.labels import Labels
from annotation.judgments.stored_values import StoredValues
from annotation.models import Batch, Gold, Item, Judgment, Passage, ProjectDocument
from annotation.schemes import Values
from common.bulk import insert_rows
from common.pacing import portions
from corpora.formats import Problem, SourceDocument, SourceSegment

DOCUMENTS_AT_ONCE, LABELS_AT_ONCE = 500, 20_000


class Join:
    """What a source adds to a document, at that one's revision. It stores nothing."""

    def __init__(self, document: ProjectDocument, source: SourceDocument, labels: Labels) -> None:
        self.document, self.source, self.labels = document, source, labels
        self.problems: list[Problem] = []
        self.judgments: list[tuple[int, str, Values]] = []
        self.gold: list[tuple[int, Values]] = []
        self.counts: Counter[int] = Counter()  # of each item's judgments so far
        segments = list(source.segments or ())
        self.item_ids = self._find_items(segments)
        labelled = [
            (item, segment)
            for item, segment in zip(self.item_ids, segments, strict=True)
            if item and is_labelled(segment)
        ]
        if any(segment.judgments for _, segment in labelled):
            self._compare_judgments(labelled)
        if any(segment.gold is not None for _, segment in labelled):
            self._compare_gold(labelled)

    def _find_items(self, segments: Sequence[SourceSegment]) -> list[int | None]:
        """Segments after the last item are context, as when only first sentences are labelled."""
        places = self.document.items.current().values_list("begin", "end", "pk")
        ids = {(begin, end): pk for begin, end, pk in places}
        last = max((end for _, end in ids), default=0)
        unit = self.labels.project.scheme.unit
        for segment in segments:
            if (segment.begin, segment.end) not in ids and segment.begin < last:
                place = f"from {segment.begin} to {segment.end} in “{self.document.name}”"
                self._refuse(segment, f"the project has no {unit} {place}")
        return [ids.get((segment.begin, segment.end)) for segment in segments]

    def _compare_judgments(self, labelled: list[tuple[int, SourceSegment]]) -> None:
        main, names = self.labels.project.main_round, {j.annotator for j in self.source.judgments}
        passage_of = main.passages_of(item__document=self.document)
        batches = Batch.objects.filter(passage__in=set(passage_of.values()))
        unfinished = batches.exclude(state=Batch.State.SUBMITTED)
        in_hand = set(unfinished.values_list("passage", "member__name"))
        stored = Judgment.objects.filter(item__document=self.document, round=main).submitted()
        own = stored.filter(member__name__in=names)
        earlier = {
            (item, name): text
            for item, name, text in own.values_list("item", "member__name", StoredValues.AS_TEXT)
        }
        self.counts.update(stored.counted().values_list("item", flat=True))
        for item, segment in labelled:
            for judgment in segment.judgments:
                name = judgment.annotator
                if (item, name) in earlier:
                    self._expect_same(earlier[item, name], judgment.values, segment, name)
                elif (passage_of.get(item), name) in in_hand:
                    cause = f"{name} has unsubmitted work on “{self._words(segment)}”"
                    self._refuse(segment, cause)
                elif item in passage_of:
                    self.judgments.append((item, name, judgment.values))

    def _compare_gold(self, labelled: list[tuple[int, SourceSegment]]) -> None:
        given = Gold.objects.filter(item__document=self.document, source__in=Gold.GIVEN)
        earlier = dict(given.values_list("item", StoredValues.AS_TEXT))
        for item, segment in labelled:
            if segment.gold is not None and item in earlier:
                self._expect_same(earlier[item], segment.gold, segment, "the gold")
            elif segment.gold is not None:
                self.gold.append((item, segment.gold))

    def _expect_same(self, earlier: str, given: Values, segment: SourceSegment, who: str) -> None:
        if (text := self.labels.encoded(given, self.item_ids).text) == earlier:
            return
        old, new = json.loads(earlier), json.loads(text)
        columns = self.labels.project.scheme.columns
        if not all(columns[name].is_same(old.get(name), new[name]) for name in given):
            self._refuse(segment, f"{who} already has other labels for “{self._words(segment)}”")

    def _words(self, segment: SourceSegment) -> str:
        return self.source.text[segment.begin : segment.end][:60]

    def _refuse(self, segment: SourceSegment, cause: str) -> None:
        self.problems.append(Problem(self.source.file, cause, segment.line))


def is_labelled(segment: SourceSegment) -> bool:
    return bool(segment.judgments) or segment.gold is not None


def up_to_date(joins: Sequence[Join], labels: Labels) -> list[Join]:
    """Compare again where something has happened since. The caller has the project's turn."""
    present = labels.project.documents.in_bulk([join.document.pk for join in joins])
    # Neither taking a batch nor a change in training raises a document's revision.
    in_hand = Batch.objects.filter(member__in=labels.annotators.values())
    passages = in_hand.exclude(state=Batch.State.SUBMITTED).values("passage")
    begun = Passage.objects.filter(pk__in=passages).document_ids()
    still = {(pk, each.revision) for pk, each in present.items() if not each.for_training}
    return [
        join
        if (join.document.pk, join.document.revision) in still and join.document.pk not in begun
        else Join(present.get(join.document.pk, join.document), join.source, labels)
        for join in joins
    ]


def store(joins: Sequence[Join], labels: Labels) -> None:
    for some in portions(
        (join for join in joins if join.judgments or join.gold),
        lambda join: len(join.judgments) + len(join.gold),
        count=DOCUMENTS_AT_ONCE,
        total=LABELS_AT_ONCE,
    ):
        _store_judgments([join for join in some if join.judgments], labels)
        gold = [
            (item, labels.encoded(given, join.item_ids).text)
            for join in some
            for item, given in join.gold
        ]
        Gold.objects.filter(item__in=[item for item, _ in gold]).exclude(
            source__in=Gold.GIVEN
        ).delete()
        labels.store_gold(gold)


def _store_judgments(joins: Sequence[Join], labels: Labels) -> None:
    documents, members = [join.document for join in joins], labels.annotators
    passage_of = labels.project.main_round.passages_of(item__document__in=documents)
    batches = _take_places(
        {(passage_of[item], members[name]) for join in joins for item, name, _ in join.judgments}
    )
    rows = []
    for join in joins:
        for item, name, values in join.judgments:
            stored, member = labels.encoded(values, join.item_ids), members[name]
            batch = batches[passage_of[item], member]
            rows.append((batch, item, member, stored.text, stored.oddity))
        if join.document.came_labelled:
            for item, added in Counter(item for item, _, _ in join.judgments).items():
                labels.recount(join.counts[item], join.counts[item] + added)
    labels.store_judgments(rows)


def _take_places(wanted: Collection[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Batches by passage and member. A full passage grows: the labels exist, room or not."""
    passages = Passage.objects.filter(pk__in={passage for passage, _ in wanted})
    batches = Batch.objects.filter(passage__in=passages)
    new = sorted({*wanted} - {*batches.values_list("passage", "member")})
    handed_in = {"state": Batch.State.SUBMITTED, "submitted_at": timezone.now()}
    insert_rows(Batch, ["passage_id", "member_id"], new, **handed_in)
    before = dict(passages.values_list("pk", "overlap"))
    for count, pks in _by_value(Counter(passage for passage, _ in new)).items():
        taken = F("taken") + count
        growing = Passage.objects.filter(pk__in=pks)
        growing.update(taken=taken, overlap=Greatest(F("overlap"), taken))
    grown = {pk: now for pk, now in passages.values_list("pk", "overlap") if now > before[pk]}
    for overlap, pks in _by_value(grown).items():
        Item.objects.filter(passages__in=pks).update(overlap=overlap)
    places = batches.values_list("passage", "member", "pk")
    return {(passage, member): pk for passage, member, pk in places}


def _by_value(numbers: dict[int, int]) -> dict[int, list[int]]:
    keys = defaultdict(list)
    for key, number in numbers.items():
        keys[number].append(key)
    return keys

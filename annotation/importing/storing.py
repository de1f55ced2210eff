"""Write an import's documents, still hidden, in transactions that are short but few."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from django.db import models, transaction

from annotation.importing.labels import Placed
from annotation.importing.planning import Plan
from annotation.items import passages
from annotation.models import Import, Item, Passage, ProjectDocument, Round
from annotation.schemes import Scheme
from common.bulk import insert_rows
from common.pacing import in_turns, one_ahead, portions
from corpora import documents, segmenter
from corpora.formats import SourceDocument, SourceSegment
from corpora.formats.amounts import Amount
from corpora.formats.bundle import listing
from corpora.models import Segment

Progress = Callable[[int, int], None]
Guard = Callable[[], None]
"""Called last in each transaction. It raises if this attempt may no longer write."""

# On SQLite a save waits for the transaction, which at this size takes under a tenth of a second.
DOCUMENTS_AT_ONCE = 50
PASSAGES_AT_ONCE = 500
SEGMENTS_AT_ONCE = 2000
ROWS_AT_ONCE = 8000  # A larger document is written in several.


@dataclass(frozen=True)
class Arrival:
    """A document that has been cut, with the segments that become its items."""

    source: SourceDocument
    cut: documents.Cut
    kept: Sequence[SourceSegment]

    @property
    def is_labelled(self) -> bool:
        return any(segment.judgments for segment in self.kept)

    @property
    def size(self) -> int:
        """A parse is stored too, and a token costs about a tenth of a segment."""
        tokens = len(self.source.syntax.tokens) if self.source.syntax else 0
        return sum(map(len, self.cut.segments.values())) + tokens // 10


def store_hidden(plan: Plan, progress: Progress | None, guard: Guard) -> None:
    """Judgments are about as much work as all the rest, so the two go side by side."""
    with one_ahead(_stored_texts(plan, guard)) as stored:
        for placed, done in stored:
            with _step(guard):
                plan.labels.store_judgments_of(placed)
            if progress:
                progress(done, len(plan.new))
    if plan.in_sentences:
        plan.notes.append(
            f"{listing(plan.in_sentences)}: the text does not look like English, so each sentence "
            "is taken as one clause. To mend that, go to Texts → Correct clauses."
        )


@contextmanager
def _step(guard: Guard) -> Iterator[None]:
    with transaction.atomic():
        yield
        guard()


def _stored_texts(plan: Plan, guard: Guard) -> Iterator[tuple[list[Placed], int]]:
    """Passages that lack only their judgments, with the number of documents so far."""
    done, size, amount = 0, attrgetter("size"), Amount()
    arrivals = (_arrival(source, plan, amount) for source in plan.new)
    for portion in portions(arrivals, size, count=DOCUMENTS_AT_ONCE, total=SEGMENTS_AT_ONCE):
        placed = _store_texts(plan, portion, guard)
        done += len(portion)
        for some in in_turns(portions(placed, size, count=PASSAGES_AT_ONCE, total=ROWS_AT_ONCE)):
            with _step(guard):
                passages.create([(one.passage, [pk for pk, _ in one.items]) for one in some])
                plan.labels.store_gold_of(some)
                plan.upload.save(update_fields=["touched_at"])
            yield some, done


def _arrival(source: SourceDocument, plan: Plan, amount: Amount) -> Arrival:
    unit, first_sentences = plan.upload.project.scheme.unit, plan.upload.first_sentences
    cut = documents.cut(source, unit, plan.segmenter_for(source))
    is_linked = "clause" in plan.upload.project.scheme.linked_segments
    if is_linked and plan.new_segmenter and "clause" not in cut.segments:
        whole = documents.cut(replace(source, segments=None), "clause", plan.new_segmenter)
        cut.segments["clause"] = whole.segments["clause"]
    amount.add_document(source.file, max(map(len, cut.segments.values())))  # no estimate now
    if cut.note:
        plan.in_sentences.append(source.name)
    kept = cut.segments[unit]
    if first_sentences is not None:  # The rest of the text stays, as context.
        sentences = cut.segments.get("sentence") or segmenter.sentences(
            source.text, source.language
        )
        end = sentences[:first_sentences][-1].end
        kept = [segment for segment in kept if segment.begin < end]
    return Arrival(source, cut, kept)


def _store_texts(plan: Plan, arrivals: list[Arrival], guard: Guard) -> list[Placed]:
    """Write the documents with their segments and items. The passages are still to be saved."""
    upload, project = plan.upload, plan.upload.project
    with _step(guard):
        pins = _pin(upload, arrivals)
    segments = (
        (pin.version_id, *row)
        for pin, arrival in zip(pins, arrivals, strict=True)
        for row in arrival.cut.rows()
    )
    _insert(Segment, ["document_id", "kind", "begin", "end"], segments, guard)
    overlaps = [plan.labels.overlap if pin.came_labelled else project.overlap for pin in pins]
    item_ids = _create_items(pins, arrivals, overlaps, guard)
    round = project.round(Round.Kind.TRAINING) if upload.for_training else project.main_round
    placed = []
    for pin, arrival, overlap in zip(pins, arrivals, overlaps, strict=True):
        places = Passage.UNLIMITED if upload.for_training else overlap
        ends = [(segment.begin, segment.end) for segment in arrival.kept]
        for run in passages.divide(project, arrival.source.text, ends):
            passage = Passage(round=round, document=pin, overlap=places)
            placed.append(Placed(passage, run, arrival.kept, item_ids[pin.pk]))
            placed[-1].book_places()
    return placed


def _insert(
    model: type[models.Model], fields: list[str], rows: Iterable[Sequence[Any]], guard: Guard
) -> None:
    for some in in_turns(portions(rows, lambda _: 1, count=ROWS_AT_ONCE, total=ROWS_AT_ONCE)):
        with _step(guard):
            insert_rows(model, fields, some)


def _pin(upload: Import, arrivals: list[Arrival]) -> list[ProjectDocument]:
    versions = documents.store(upload.project.corpus, [each.source for each in arrivals])
    return ProjectDocument.objects.bulk_create(
        ProjectDocument(
            project=upload.project,
            version=version,
            name=arrival.source.name,
            metadata=arrival.source.metadata,
            came_with=upload,
            came_labelled=arrival.is_labelled,
            for_training=upload.for_training,
            cut_by=_cut_by(arrival, upload.project.scheme),
        )
        for arrival, version in zip(arrivals, versions, strict=True)
    )


def _cut_by(arrival: Arrival, scheme: Scheme) -> str:
    """A file of labelled spans has no clauses, although its reader has made some around them."""
    source, is_of_spans = arrival.source, arrival.is_labelled and scheme.piecewise
    are_items = scheme.unit == "clause" and source.segments is not None and not is_of_spans
    is_given = are_items or "clause" in source.linked
    return ProjectDocument.CutBy.FILE if is_given else ProjectDocument.CutBy.SEGMENTER


def _create_items(
    pins: list[ProjectDocument], arrivals: list[Arrival], overlaps: list[int], guard: Guard
) -> dict[int, list[int]]:
    """Returns each document's item ids, in the order of its text."""
    rows = (
        (pin.pk, overlap, number, segment.begin, segment.end, json.dumps(segment.metadata))
        for pin, arrival, overlap in zip(pins, arrivals, overlaps, strict=True)
        for number, segment in enumerate(arrival.kept, start=1)
    )
    _insert(Item, ["document_id", "overlap", "number", "begin", "end", "metadata"], rows, guard)
    ids: dict[int, list[int]] = {pin.pk: [] for pin in pins}
    made = Item.objects.filter(document__in=pins).order_by("number")
    for document, pk in made.values_list("document", "pk"):
        ids[document].append(pk)
    return ids

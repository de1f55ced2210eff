"""Write documents in short transactions, hidden, and show them all in one last step."""

import json
from collections.abc import Callable
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from annotation import changes, overlaps, passages
from annotation.importing import predictions
from annotation.importing.labels import Labels
from annotation.importing.planning import Plan, is_untouched
from annotation.models import Import, Item, Member, Passage, Project, ProjectDocument, Round
from corpora import documents, segmenter
from corpora.bulk import insert_rows, unhurried_commits, update_statistics
from corpora.formats import BadInput, Problem, Reading, SourceDocument
from corpora.models import Document
from jobs.models import TakenOver

Progress = Callable[[int, int], None]

LARGE_IMPORT = 1000
ABANDONED_AFTER = timedelta(hours=1)


def import_reading(upload: Import, reading: Reading, progress: Progress | None = None) -> None:
    """Store all that was read, or raise and store nothing. The summary is left on `upload`."""
    project = upload.project
    plan = Plan(upload, reading)
    plan.raise_problems()
    sources, labels, notes = plan.new, plan.labels, plan.notes
    _discard_leftovers(upload)
    try:
        labels.create_annotators()
        for done, source in enumerate(sources, start=1):
            pieces = documents.cut(source, project.scheme.unit)
            with unhurried_commits():
                _store(upload, source, pieces, labels)
            if pieces.note:
                notes.append(f"{source.name}: {pieces.note}")
            if progress:
                progress(done, len(sources))
        if Item.objects.filter(document__came_with=upload).count() >= LARGE_IMPORT:
            update_statistics()
        _publish(upload, plan)
    except TakenOver:
        raise  # What is hidden now belongs to the worker that took over.
    except BaseException:
        _discard_leftovers(upload)
        raise


def _kept(pieces: documents.Cut, source: SourceDocument, upload: Import) -> int:
    """How many of the segments become items. The rest of the text stays, as context."""
    segments = pieces.segments[upload.project.scheme.unit]
    if upload.first_sentences is None:
        return len(segments)
    sentences = pieces.segments.get("sentence") or segmenter.sentences(source.text)
    end = sentences[: upload.first_sentences][-1].end
    return sum(segment.begin < end for segment in segments)


def _store(upload: Import, source: SourceDocument, pieces: documents.Cut, labels: Labels) -> None:
    project = upload.project
    segments = pieces.segments[project.scheme.unit][: _kept(pieces, source, upload)]
    labelled = any(segment.judgments for segment in segments)
    overlap = labels.overlap if labelled else project.overlap
    round = project.round(Round.Kind.TRAINING) if upload.for_training else project.main_round
    places = Passage.UNLIMITED if upload.for_training else overlap
    rows = [
        (number, segment.begin, segment.end, json.dumps(segment.metadata))
        for number, segment in enumerate(segments, start=1)
    ]
    with transaction.atomic():
        document = project.documents.create(
            version=documents.store(project.corpus, source, pieces),
            name=source.name,
            metadata=source.metadata,
            came_with=upload,
            came_labelled=labelled,
            for_training=upload.for_training,
        )
        fields = ["number", "begin", "end", "metadata"]
        insert_rows(Item, fields, rows, document_id=document.pk, overlap=overlap)
        labels.store(document, segments, passages.cut(document, round, places))
        upload.save(update_fields=["touched_at"])


def _publish(upload: Import, plan: Plan) -> None:
    project, labels = upload.project, plan.labels
    try:
        with transaction.atomic():
            # Takes turns with repairs and other imports, which could move what labels join.
            Project.objects.filter(pk=project.pk).update(overlap=F("overlap"))
            _check_whole(upload, plan)
            if labels.has_new_judgments and not project.documents.live().exists():
                Project.objects.filter(pk=project.pk).update(overlap=labels.overlap)
            for document in plan.recut:
                _give_way(document, upload)
            upload.documents.update(is_live=True)
            overlaps.plan(project, upload.documents.in_corpus().filter(came_labelled=False))
            labels.admit_annotators()
            stale = _align_overlap(project, labels.overlap) if labels.has_new_judgments else []
            stale += _join(plan)
            _finish(upload, plan, _store_predictions(project, plan))
            changes.announce(project.pk, project.documents.filter(pk__in=stale))
    except IntegrityError as error:
        cause = "someone has just added the same document or labels; try again"
        raise BadInput([Problem(upload.title, cause)]) from error


def _check_whole(upload: Import, plan: Plan) -> None:
    """While this attempt was held up, another may have taken it for dead and tidied up."""
    written = upload.documents.filter(is_live=False).values_list("name", flat=True)
    if sorted(written) != sorted(source.name for source in plan.new):
        raise BadInput.at(upload.title, "the import was interrupted; try again")


def _give_way(document: ProjectDocument, upload: Import) -> None:
    """Remove a document that nobody has begun, for the same text with other segments."""
    document.passages.update(taken=F("taken"))  # Locks them, so that nobody takes one now.
    if not is_untouched(document):
        raise BadInput.at(upload.title, f"someone has just begun “{document.name}”")
    document.assignments.update(document=upload.documents.get(name=document.name))
    document.delete()
    Document.objects.filter(pk=document.version_id, pins=None).delete()


def _join(plan: Plan) -> list[int]:
    """Add labels and metadata to documents that were there. Returns those that changed."""
    joins = plan.joins()
    plan.raise_problems(*(problem for join in joins for problem in join.problems))
    changed, parsed = [], 0
    for join in joins:
        join.store()
        document = join.document
        if join.source.syntax and plan.upload.project.scheme.chain_fields:
            parsed += documents.adopt_syntax(document.version, join.source.syntax)
        metadata = document.metadata | join.source.metadata
        if join.judgments or join.gold or metadata != document.metadata:
            ProjectDocument.objects.filter(pk=document.pk).update(metadata=metadata)
            changed.append(document.pk)
    if changed:
        plan.notes.append(f"Given new labels or metadata: {len(changed):,} of the documents.")
    if parsed:
        plan.notes.append(f"Given the files' tokens or parse: {parsed:,} of the documents.")
    elif (same := len(joins) - len(changed)) and not plan.model:
        plan.notes.append(
            f"Already in the project, and left as they are: {same:,} of the documents."
        )
    if beyond := sum(join.item_ids.count(None) for join in joins):
        plan.notes.append(f"Left out, being past the labelled part of a text: {beyond:,} segments.")
    return changed


def _store_predictions(project: Project, plan: Plan) -> int:
    count = 0
    for model, sources in plan.predicted.items():
        labels = predictions.by_item(project, sources)
        predictions.store(project, model, labels)
        count += len(labels)
    return count


def _finish(upload: Import, plan: Plan, predicted: int) -> None:
    upload.state = Import.State.DONE
    upload.summary = plan.labels.summary() | {
        "documents": upload.documents.count(),
        "items": Item.objects.filter(document__came_with=upload).count(),
        "predicted": predicted,
        "models": sorted(plan.predicted),
        "notes": plan.notes,
    }
    upload.save()


def _align_overlap(project: Project, overlap: int) -> list[int]:
    """Give items of earlier imports the overlap that is now commonest. Returns their documents."""
    others = Item.objects.of(project).filter(document__came_labelled=True).exclude(overlap=overlap)
    document_ids = list(others.values_list("document", flat=True).distinct())
    others.update(overlap=overlap)
    their_passages = Passage.objects.filter(round=project.main_round, document__in=document_ids)
    their_passages.update(overlap=Greatest(F("taken"), overlap))
    return document_ids


def _discard_leftovers(upload: Import) -> None:
    """Remove what an earlier attempt at this import wrote, or an import that died long ago."""
    project = upload.project
    hidden = project.documents.filter(is_live=False)
    long_ago = timezone.now() - ABANDONED_AFTER
    leftovers = hidden.filter(came_with=upload) | hidden.filter(came_with__touched_at__lt=long_ago)
    for pk, version in list(leftovers.values_list("pk", "version")):
        with transaction.atomic():
            changes.take_turn(project.pk)  # with `_publish`, in case that attempt lives after all
            hidden.filter(pk=pk).delete()
            Document.objects.filter(pk=version, pins=None).delete()
    project.members.filter(state=Member.State.IMPORTING, batches=None).delete()

"""An import from its plan to its last step, which shows all its documents at once."""

from collections import defaultdict
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.db.models.functions import Greatest
from django.utils import timezone

from annotation.importing import adopting, joining, predictions
from annotation.importing.planning import Plan, is_untouched
from annotation.importing.storing import Guard, Progress, store_hidden
from annotation.items import changes, segmenters, short_texts
from annotation.models import Import, Item, Member, Passage, Project, ProjectDocument, Round
from annotation.suggestions import sample
from annotation.work import overlaps, sightings
from common.bulk import update_statistics
from common.errors import Refused
from corpora import documents
from corpora.clauses import Model
from corpora.formats import BadInput, Problem, Reading
from corpora.models import Document
from jobs.models import TakenOver

LARGE_IMPORT = 1000
ABANDONED_AFTER = timedelta(hours=1)


def import_reading(
    upload: Import,
    reading: Reading,
    progress: Progress | None = None,
    guard: Guard = lambda: None,
    segmenter: Model | None = None,
) -> None:
    """Store all that was read, or raise and store nothing. The summary is left on `upload`."""
    carry_out(Plan(upload, reading, segmenter), progress, guard)


def carry_out(plan: Plan, progress: Progress | None = None, guard: Guard = lambda: None) -> None:
    upload = plan.upload
    plan.raise_problems()
    upload.save(update_fields=["touched_at"])  # It may have waited in the queue for hours.
    discard_leftovers(upload, guard)
    try:
        plan.labels.create_annotators()
        store_hidden(plan, progress, guard)
        if Item.objects.filter(document__came_with=upload).count() >= LARGE_IMPORT:
            update_statistics()
        _publish(upload, plan, guard)
    except TakenOver:
        raise  # What is hidden now belongs to the worker that took over.
    except BaseException:
        discard_leftovers(upload, guard)
        raise
    _discard_unused_annotators(upload)


def _publish(upload: Import, plan: Plan, guard: Guard) -> None:
    project, labels = upload.project, plan.labels
    try:
        with transaction.atomic():
            # Takes turns with repairs and other imports, which could move what labels join.
            changes.lock_project(project.pk)
            _check_whole(upload, plan)
            adopting.finish(upload, has_labels=bool(plan.predicted) or labels.has_any)
            if plan.new_segmenter:
                segmenters.store(project, plan.new_segmenter)
                plan.notes.append("The project keeps this segmenter for the texts that you add.")
            # With second looks the overlap is the sample's, and not what a file has most often.
            looks_again = project.rounds.filter(kind=Round.Kind.SECOND, is_on=True).exists()
            sets_overlap = labels.has_new_judgments and not looks_again
            if sets_overlap and not project.documents.live().exists():
                Project.objects.filter(pk=project.pk).update(overlap=labels.overlap)
            short_texts.set_apart(project, [document.pk for document in plan.recut])
            for document in plan.recut:
                _give_way(document, upload)
            upload.documents.update(is_live=True)
            short_texts.gather(project, upload.documents.all())
            overlaps.plan(project, upload.documents.in_corpus().filter(came_labelled=False))
            labels.admit_annotators()
            stale = _align_overlap(project, labels.overlap) if sets_overlap else []
            stale += _join(plan)
            if looks_again and labels.has_new_judgments:
                changed = Q(came_with=upload) | Q(pk__in=stale)
                overlaps.plan(project, project.documents.in_corpus().filter(changed))
            _leave_out_of_agreement(plan)
            _finish(upload, plan, _store_predictions(project, plan))
            changes.announce(project.pk, project.documents.filter(pk__in=stale))
            guard()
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
    _set_apart(plan)
    joins = joining.up_to_date(plan.joins, plan.labels)
    plan.raise_problems(*(problem for join in joins for problem in join.problems))
    joining.store(joins, plan.labels)
    changed, parsed = [], 0
    for join in joins:
        document = join.document
        if join.source.syntax and plan.upload.project.scheme.on_tokens:
            parsed += documents.adopt_syntax(document.version, join.source.syntax)
        metadata = document.metadata | join.source.metadata
        if metadata != document.metadata:
            ProjectDocument.objects.filter(pk=document.pk).update(metadata=metadata)
        if join.judgments or join.gold or metadata != document.metadata:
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


def _set_apart(plan: Plan) -> None:
    """Short documents go on sharing a passage if they get the same annotators and genre."""
    alike = defaultdict(list)
    for document, source in plan.known:
        names = frozenset(each.annotator for each in source.judgments)
        genre = source.metadata.get("genre", document.genre)
        if names or genre != document.genre:
            alike[names, genre].append(document.pk)
    for ids in alike.values():
        short_texts.set_apart(plan.upload.project, ids)


def _leave_out_of_agreement(plan: Plan) -> None:
    named = [(each.name, each) for each in plan.new] + [(d.name, each) for d, each in plan.known]
    count = 0
    for name, source in named:
        if begins := {each.begin for each in source.segments or () if not each.in_agreement}:
            sample.leave_out(plan.upload.project, name, begins)
            count += len(begins)
    if count:
        plan.notes.append(f"Kept out of agreement, as the file says: {count:,} of the items.")


def _store_predictions(project: Project, plan: Plan) -> int:
    count = 0
    for model, sources in plan.predicted.items():
        labels, confidences = predictions.by_item(project, sources)
        try:
            predictions.store(project, model, labels, confidences)
        except Refused as refusal:
            raise BadInput.at(plan.upload.title, str(refusal)) from refusal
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
    if upload.options.get(adopting.OPTION):
        upload.summary["scheme"] = upload.project.scheme_source
    upload.save()


def _align_overlap(project: Project, overlap: int) -> list[int]:
    """Give items of earlier imports the overlap that is now commonest. Returns their documents."""
    others = Item.objects.of(project).filter(document__came_labelled=True).exclude(overlap=overlap)
    document_ids = list(others.values_list("document", flat=True).distinct())
    others.update(overlap=overlap)
    their_passages = Passage.objects.filter(round=project.main_round, document__in=document_ids)
    sightings.before_opening(their_passages)
    their_passages.update(overlap=Greatest(F("taken"), overlap))
    return document_ids


def discard_leftovers(upload: Import, guard: Guard) -> None:
    """Remove what an earlier attempt at this import wrote, or an import that died long ago."""
    project = upload.project
    hidden = project.documents.filter(is_live=False)
    long_ago = timezone.now() - ABANDONED_AFTER
    leftovers = hidden.filter(came_with=upload) | hidden.filter(came_with__touched_at__lt=long_ago)
    for pk, version in list(leftovers.values_list("pk", "version")):
        with transaction.atomic():
            changes.lock_project(
                project.pk
            )  # with `_publish`, in case that attempt lives after all
            hidden.filter(pk=pk).delete()
            Document.objects.filter(pk=version, pins=None).delete()
            guard()
    _discard_unused_annotators(upload)


@transaction.atomic
def _discard_unused_annotators(upload: Import) -> None:
    """While another import runs, they may be waiting for its labels. It will see to them."""
    project = upload.project
    changes.lock_project(project.pk)
    others = project.imports.filter(state=Import.State.PENDING).exclude(pk=upload.pk)
    if not others.filter(touched_at__gte=timezone.now() - ABANDONED_AFTER).exists():
        project.members.filter(state=Member.State.IMPORTING, batches=None).delete()

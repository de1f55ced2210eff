"""Cut a project's texts into another unit, while nobody has labelled any."""

from django.db.models import F

from annotation.items import cutting, parsing, short_texts, spans
from annotation.models import Gold, Import, Item, Judgment, Project, ProjectDocument, Ruling
from annotation.schemes import Scheme
from annotation.work import overlaps
from common.errors import Refused

KEPT = ("number", "begin", "end", "metadata")


def has_labels(project: Project) -> bool:
    stored = [
        Judgment.objects.filter(batch__member__project=project).exclude(
            revision=0, submitted_at=None
        ),
        Gold.objects.filter(item__document__project=project),
        Ruling.objects.filter(author__project=project),
    ]
    return any(rows.exists() for rows in stored)


def prepare(project: Project, unit: str) -> None:
    """Do the slow part beforehand, so that no transaction is kept open for it."""
    for document in project.documents.select_related("version").iterator(20):
        cutting.segments_of(document.version, unit)


def check(project: Project, complaint: str) -> None:
    # The empty update locks them, so that no first edit slips in after the check.
    Judgment.objects.filter(batch__member__project=project).update(revision=F("revision"))
    if has_labels(project):
        raise Refused(complaint)
    if project.imports.filter(state=Import.State.PENDING).exists():
        raise Refused("Texts are being imported. Save the scheme again when they are in.")


def apply(project: Project, old: Scheme) -> None:
    """`project` has its new scheme. A text of which only the beginning was used stays so."""
    for document in project.documents.select_related("version").iterator(20):
        end = _end_of_use(document, old)
        if project.scheme.unit == old.unit:  # Given and repaired boundaries stay.
            kept = document.items.filter(stage=0, retired_at=document.removed_at)
            items = [Item(**row) for row in kept.order_by("number").values(*KEPT)]
        else:
            places = cutting.segments_of(document.version, project.scheme.unit)
            items = [
                Item(number=number, begin=begin, end=stop)
                for number, (begin, stop) in enumerate(places, start=1)
                if begin < end
            ]
        document.passages.all().delete()
        document.items.all().delete()
        for item in items:
            item.document, item.retired_at = document, document.removed_at
            item.overlap = project.overlap_at(0)
        Item.objects.bulk_create(items)
        cutting.offer(document, items)
    short_texts.gather(project, project.documents.all())
    overlaps.plan(project, project.documents.in_corpus())
    if parsing.is_due(project):
        parsing.start(project)


def _end_of_use(document: ProjectDocument, old: Scheme) -> int:
    used = document.items.filter(retired_at=document.removed_at)
    end = max((spans.of(item)[-1][1] for item in used), default=0)
    is_short = document.version.segments.filter(kind=old.unit, begin__gte=end).exists()
    return end if is_short else len(document.version.text)

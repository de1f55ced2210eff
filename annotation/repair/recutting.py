"""Cut a project's texts into another unit, while nobody has labelled any."""

import json

from django.db import connection
from django.db.models import F

from annotation.items import cutting, parsing, short_texts, spans
from annotation.models import (
    Gold,
    Import,
    Item,
    Judgment,
    Passage,
    Project,
    ProjectDocument,
    Ruling,
)
from annotation.schemes import Scheme
from annotation.work import overlaps
from common.bulk import delete_rows, insert_rows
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
    with_texts = project.documents.select_related("version")
    rows = [row for each in with_texts.iterator(20) for row in _new_items(each, old)]
    delete_rows(Passage.objects.filter(round__project=project))
    delete_rows(Item.objects.filter(document__project=project))
    columns = ["document_id", "retired_at", *KEPT]
    insert_rows(Item, columns, rows, overlap=project.overlap_at(0))
    for document in with_texts.iterator(20):
        placed = document.items.only("document", "begin", "end", "stage", "overlap")
        cutting.offer(document, list(placed.order_by("number")))
    short_texts.gather(project, project.documents.all())
    overlaps.plan(project, project.documents.in_corpus())
    if parsing.is_due(project):
        parsing.start(project)


def _new_items(document: ProjectDocument, old: Scheme) -> list[tuple[object, ...]]:
    """The items of a removed document are retired with it."""
    same = document.pk, connection.ops.adapt_datetimefield_value(document.removed_at)
    if (unit := document.project.scheme.unit) == old.unit:  # Given and repaired boundaries stay.
        kept = document.items.filter(stage=0, retired_at=document.removed_at).order_by("number")
        return [(*same, *row, json.dumps(noted)) for *row, noted in kept.values_list(*KEPT)]
    places, end = cutting.segments_of(document.version, unit), _end_of_use(document, old)
    numbered = enumerate(places, start=1)
    return [(*same, number, *place, "{}") for number, place in numbered if place[0] < end]


def _end_of_use(document: ProjectDocument, old: Scheme) -> int:
    used = document.items.filter(retired_at=document.removed_at)
    ends = used.values_list("end", f"metadata__{spans.PARTS}")
    end: int = max((parts[-1][1] if parts else end for end, parts in ends), default=0)
    is_short = document.version.segments.filter(kind=old.unit, begin__gte=end).exists()
    return end if is_short else len(document.version.text)

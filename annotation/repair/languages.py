"""Change the language of texts that a project has. No label moves."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from annotation.importing.planning import is_untouched
from annotation.items import changes, cutting, parsing, segmenters, short_texts
from annotation.items.spans import Span
from annotation.models import Judgment, Project, ProjectDocument
from annotation.repair import texts
from annotation.work import overlaps
from common.bulk import insert_rows
from common.errors import Refused
from common.pacing import in_turns
from corpora import documents
from corpora.formats import SourceDocument
from corpora.models import Document, Segment
from corpora.segmenter import language as languages


def change(project: Project, chosen: Iterable[ProjectDocument], given: str) -> int:
    """Each text is a transaction of its own. Returns how many of them were cut again."""
    try:
        language = languages.tag(given)
    except ValueError as error:
        raise Refused(str(error)) from error
    count = sum(_change(document, language) for document in in_turns(chosen))
    if parsing.is_due(project):
        parsing.start(project)
    return count


@transaction.atomic
def _change(document: ProjectDocument, language: str) -> bool:
    texts.begin_change(document)
    version = Document.objects.get(pk=document.version_id)
    if version.language == language:
        return False
    # The empty update locks them, so that no first edit slips in after the check.
    Judgment.objects.filter(item__document=document).update(revision=F("revision"))
    is_free = is_untouched(document) and not document.project.scheme.anaphors
    before = _cut(version, document.project) if is_free else {}
    version.language = language
    version.save(update_fields=["language"])
    document.version = version
    documents.forget_parse(version, even_if_made=is_free)
    is_cut_again = is_free and _cut_again(document, before, _cut(version, document.project))
    changes.announce_document(document)
    return is_cut_again


def _cut(version: Document, project: Project) -> dict[str, list[Span]]:
    source = SourceDocument(version.name, version.text, version.name, language=version.language)
    source.syntax = documents.given_syntax(version)
    found, model = {}, segmenters.for_text(version)
    for unit in (*project.scheme.linked_segments, project.scheme.unit):
        for kind, segments in documents.cut(source, unit, model).segments.items():
            found[kind] = [(each.begin, each.end) for each in segments]
    return found


def _cut_again(
    document: ProjectDocument, before: dict[str, list[Span]], after: dict[str, list[Span]]
) -> bool:
    """Only a segmenter's cuts go. Those of a file or a lead stay."""
    if document.cut_by != ProjectDocument.CutBy.SEGMENTER:
        return False
    project, segments = document.project, document.version.segments
    unit, items = project.scheme.unit, document.items.order_by("begin")
    present = list(items.values_list("begin", "end"))
    stored = {
        k: [*segments.filter(kind=k).order_by("begin").values_list("begin", "end")] for k in before
    }
    changed = [kind for kind, own in stored.items() if own and own != after[kind]]
    if not changed or any(stored[kind] != before[kind] for kind in changed):
        return False
    if not present or present != before[unit][: len(present)]:
        return False
    if items.exclude(retired_at=None, metadata={}).exists():
        return False
    segments.filter(kind__in=changed).delete()
    rows = [(kind, *place) for kind in changed for place in after[kind]]
    insert_rows(Segment, ["kind", "begin", "end"], rows, document_id=document.version_id)
    if unit in changed:
        short_texts.set_apart(project, [document.pk])
        document.passages.all().delete()
        items.delete()
        places = [place for place in after[unit] if place[0] < present[-1][1]]
        cutting.offer(document, cutting.add_items(document, places))
        overlaps.plan(project, project.documents.in_corpus().filter(pk=document.pk))
    return True

"""Announce that figures are out of date. This package does not know who listens."""

from collections.abc import Iterable

from django.db.models import F, QuerySet
from django.dispatch import Signal

from annotation.models import Passage, Project, ProjectDocument
from jobs.models import Job

RECOUNT = "agreement"
"""The kind of job by which a listener catches up. Its key is the project's id."""

documents_changed = Signal()
"""Sent with `project_id`, inside the transaction that submitted a batch, ruled or imported."""

card_wanted = Signal()
"""Sent with the `contents` of an exported dataset. The answer is its card, in Markdown."""

gold_exported = Signal()
"""Sent with `export`. A listener answers with what has to be said about that gold, or with None."""


def lock_project(project_id: int) -> None:
    """Wait until no other transaction has the project's turn, and keep it until this one ends.

    Submits, stops, rulings, repairs and moves between stages update the same rows in different
    orders, and would deadlock on PostgreSQL. So each of them calls this first.
    """
    Project.objects.filter(pk=project_id).update(is_live=F("is_live"))


def lock_and_renew(project: Project) -> bool:
    """As `lock_project`, for whoever goes on to store labels. Says if the scheme is another by now.

    They may have waited for a label to be renamed or merged. `project` then gets the new scheme.
    """
    unchanged = Project.objects.filter(pk=project.pk, scheme_source=project.scheme_source)
    if unchanged.update(is_live=F("is_live")):
        return False
    lock_project(project.pk)
    project.refresh_from_db(fields=["scheme_source"])
    return True


def are_pending(project_id: int) -> bool:
    """Whether something was announced that has yet to be counted."""
    unfinished = [Job.State.QUEUED, Job.State.RUNNING]
    return Job.objects.filter(kind=RECOUNT, key=str(project_id), state__in=unfinished).exists()


def announce(project_id: int, documents: QuerySet[ProjectDocument]) -> None:
    documents.update(revision=F("revision") + 1)
    documents_changed.send(ProjectDocument, project_id=project_id)


def announce_document(document: ProjectDocument) -> None:
    announce(document.project_id, ProjectDocument.objects.filter(pk=document.pk))


def announce_passages(project_id: int, passages: Iterable[int]) -> None:
    documents = Passage.objects.filter(pk__in=passages).document_ids()
    announce(project_id, ProjectDocument.objects.filter(pk__in=documents))

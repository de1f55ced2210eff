"""Keep tallies and the snapshot current. A burst of changes shares one job."""

from collections.abc import Callable
from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver

from agreement.counting import Recounter
from annotation.changes import RECOUNT, documents_changed
from annotation.models import Project
from jobs.models import Job
from jobs.queue import enqueue, handles

JOB = RECOUNT


def recount(project: Project, progress: Callable[[int, int], None] | None = None) -> None:
    """Count the documents that have changed since they were last counted."""
    uncounted = Q(tally=None) | Q(tally__revision__lt=F("revision"))
    documents = list(project.documents.in_corpus().filter(uncounted))
    # Settings are read after revisions: one changed in between then leaves its documents stale.
    recounter = Recounter(Project.objects.get(pk=project.pk))
    for done, document in enumerate(documents, start=1):
        recounter.recount(document)
        if progress:
            progress(done, len(documents))


def refresh(project: Project, progress: Callable[[int, int], None] | None = None) -> None:
    from agreement import snapshots  # brings NumPy, which most commands and pages do without

    recount(project, progress)
    snapshots.take(Project.objects.get(pk=project.pk))


@receiver(documents_changed)
def _queue_refresh(project_id: int, **kwargs: Any) -> None:
    enqueue(JOB, project_id)


@handles(JOB)
def _refresh(job: Job) -> None:
    if project := Project.objects.filter(pk=int(job.key)).first():
        refresh(project)

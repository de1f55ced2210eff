"""Keep tallies and the snapshot current.

One job publishes new values, and a second adds intervals and the diagnosis, so the next values
never wait for those. A burst of changes shares one job of each kind.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from math import inf
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.dispatch import receiver
from django.utils import timezone

from agreement.models import Snapshot, Summand, Tally
from agreement.snapshots import counting
from agreement.snapshots.counting import DocumentCount, DocumentCounter
from annotation.gold import settling
from annotation.items import changes
from annotation.models import Project, ProjectDocument
from annotation.suggestions import sample
from common.pacing import one_ahead
from jobs.models import Job
from jobs.queue import enqueue, enqueue_after_rest, handles, note_rest, postpone_next

JOB = changes.RECOUNT
INTERVALS_JOB = "intervals"
# While a team submits without a pause, each job would otherwise take a whole core from their saves.
REST_FACTOR = {JOB: 1.5, INTERVALS_JOB: 6}
LONGEST_REST = {JOB: timedelta(seconds=2), INTERVALS_JOB: timedelta(seconds=20)}


def recount(project: Project, progress: Callable[[int, int], None] | None = None) -> None:
    """Settle and count the documents that have changed since they were last counted."""
    while not _recount(project, progress):
        pass


def _recount(project: Project, progress: Callable[[int, int], None] | None) -> bool:
    """False if the scheme changed meanwhile, so that the labels may have names that are new."""
    _forget_removed(project)
    sample.update(project)
    uncounted = Q(tally=None) | Q(tally__revision__lt=F("revision"))
    documents = list(project.documents.in_corpus().filter(uncounted))
    if project.has_lots:
        sample.draw_all(project, project.documents.filter(pk__in=[each.pk for each in documents]))
    # Settings are read after revisions: one changed in between then leaves its documents stale.
    counter = DocumentCounter(Project.objects.get(pk=project.pk))
    same = Project.objects.filter(pk=project.pk, scheme_source=counter.project.scheme_source)
    done = 0
    with one_ahead(counter.read(documents)) as portions:
        for portion in portions:
            if not same.exists():
                return False
            counts = [counter.count(each, portion.records) for each in counter.settle(portion)]
            if not settle_and_store(counter, counts):
                return False
            done += len(counts)
            if progress:
                progress(done, len(documents))
    return True


@transaction.atomic
def settle_and_store(counter: DocumentCounter, counts: list[DocumentCount]) -> bool:
    """Both or neither, since a tally's revision also says how far its document is settled.

    Left out are documents that are gone, or that a command or another worker has counted first.
    Nothing is stored, and the answer is False, if the scheme is no longer the counter's.
    """
    if changes.lock_and_renew(counter.project):
        return False
    by_document = {count.settlement.document: count for count in counts}
    present = ProjectDocument.objects.live().filter(pk__in=[each.pk for each in by_document])
    counted = {pk: revision or 0 for pk, revision in present.values_list("pk", "tally__revision")}
    due = [
        count for each, count in by_document.items() if counted.get(each.pk, inf) < each.revision
    ]
    for count in due:
        settling.carry_out(count.settlement, counter.project, counter.policy)
    counting.store(due)
    return True


def _forget_removed(project: Project) -> None:
    """The sums notice that a summand is gone, and start afresh."""
    if removed := list(project.documents.removed().exclude(tally=None, summand=None)):
        Tally.objects.filter(document__in=removed).delete()
        Summand.objects.filter(document__in=removed).delete()


def refresh_values(project: Project) -> Snapshot:
    """Recount, and publish the new values. The snapshot says whether more has to follow."""
    from agreement.snapshots import taking  # brings NumPy, which most commands and pages do without

    recount(project)
    project = Project.objects.get(pk=project.pk)
    take = taking.take_values if taking.values_come_first(project) else taking.take
    return take(project)


@receiver(changes.documents_changed)
def _queue_refresh(project_id: int, **kwargs: Any) -> None:
    enqueue(JOB, project_id)


@handles(JOB)
def _publish_values(job: Job) -> None:
    began = timezone.now()
    project = Project.objects.filter(pk=int(job.key)).first()
    if project and not refresh_values(project).is_complete:
        enqueue_after_rest(INTERVALS_JOB, project.pk)
        postpone_next(job, _rest(job, began))


@handles(INTERVALS_JOB)
def _add_intervals(job: Job) -> None:
    from agreement.snapshots import taking

    if project := Project.objects.filter(pk=int(job.key)).first():
        note_rest(job, _rest(job, taking.take(project).computed_at))


def _rest(job: Job, began: datetime) -> timedelta:
    return min(REST_FACTOR[job.kind] * (timezone.now() - began), LONGEST_REST[job.kind])

"""Delete a project: hide it at once, let it be restored for a while, then erase it for good."""

from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import Invitation, User
from annotation.models import (
    Edit,
    ExportPiece,
    Item,
    Judgment,
    Member,
    ModelAnswer,
    Passage,
    Project,
    UploadedFile,
)
from annotation.projects import lifecycle
from common.errors import Refused
from common.translation import tr
from corpora.models import Corpus, Document, Segment
from jobs import clock
from jobs.models import Job
from jobs.queue import enqueue, handles, latest

JOB = "erase"
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
ROWS_AT_ONCE = 500
FILES_AT_ONCE = MEMBERS_AT_ONCE = 5


def delete(project: Project, typed_name: str) -> None:
    """Nothing but the project's own row changes, so restoring brings back everything."""
    if typed_name.split() != project.name.split():
        raise Refused(f"Nothing was deleted. To delete the project, type “{project.name}”.")
    live = Project.objects.filter(pk=project.pk, is_live=True)
    live.update(is_live=False, deleted_at=timezone.now())


def restorable_by(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return _restorable()
    led = user.memberships.filter(is_lead=True).exclude(state=Member.State.REMOVED)
    return _restorable().filter(pk__in=led.values("project"))


def restore(project: Project) -> None:
    if not _restorable().filter(pk=project.pk).update(is_live=True, deleted_at=None):
        raise Refused(tr("This project is not among those that can be restored."))


def _restorable() -> QuerySet[Project]:
    return Project.objects.filter(deleted_at__gt=timezone.now() - Project.RESTORABLE_FOR)


def _expired() -> QuerySet[Project]:
    return Project.objects.filter(deleted_at__lte=timezone.now() - Project.RESTORABLE_FOR)


@receiver(clock.tick)
def _queue_erasures(**kwargs: Any) -> None:
    for pk in _expired().values_list("pk", flat=True):
        if latest(JOB, pk) is None:  # One that has failed is for the administrator to try again.
            enqueue(JOB, pk)


@handles(JOB)
def _erase(job: Job) -> None:
    """Leaves go first, so that no cascade is large. A second run goes on where the first ended."""
    # Moving the date back shuts out a restoration that was asked for in the last second.
    if not _expired().filter(pk=int(job.key)).update(deleted_at=LONG_AGO):
        return
    project = Project.objects.get(pk=int(job.key))
    parts = _parts(project)
    for done, (rows, at_once) in enumerate(parts):
        job.report_progress(done, len(parts))
        while ids := list(rows.values_list("pk", flat=True)[:at_once]):
            with transaction.atomic():
                rows.model.objects.filter(pk__in=ids).only("pk").delete()
    lifecycle.erase(project)


def _parts(project: Project) -> list[tuple[QuerySet[Any], int]]:
    members = Member.objects.filter(project=project)
    others = Project.objects.exclude(pk=project.pk)
    unshared = Corpus.objects.filter(pk=project.corpus_id).exclude(projects__in=others)
    return [
        (Edit.objects.filter(judgment__batch__member__in=members), ROWS_AT_ONCE),
        (Judgment.objects.filter(batch__member__in=members), ROWS_AT_ONCE),
        (ModelAnswer.objects.filter(run__project=project), ROWS_AT_ONCE),
        (Item.objects.filter(document__project=project), ROWS_AT_ONCE),
        (Passage.objects.filter(round__project=project), ROWS_AT_ONCE),
        (ExportPiece.objects.filter(file__requested_by__in=members), FILES_AT_ONCE),
        (UploadedFile.objects.filter(upload__project=project), FILES_AT_ONCE),
        (project.documents.all(), FILES_AT_ONCE),
        (Segment.objects.filter(document__corpus__in=unshared), ROWS_AT_ONCE),
        (Document.objects.filter(corpus__in=unshared), FILES_AT_ONCE),
        (Invitation.objects.filter(pk__in=members.values("invitation")), ROWS_AT_ONCE),
        (User.objects.filter(is_guest=True, memberships__project=project), ROWS_AT_ONCE),
        # For each one, the database looks through all judgments for any that are left.
        (members, MEMBERS_AT_ONCE),
    ]

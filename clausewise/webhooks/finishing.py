"""Notice that a project's last label is in."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.dispatch import receiver

from annotation.items import changes
from annotation.learner import upkeep
from annotation.models import Batch, Item, Passage, Round
from annotation.models.work import FREE
from clausewise.models import Webhook
from clausewise.webhooks import messages
from jobs.models import Job
from jobs.queue import enqueue, handles, postpone_next

JOB = "finish"
EVENT = Webhook.Event.FINISHED
# These may yet add tie-breaks, a next stage or second looks to what the last batch left.
ADDING_WORK = (changes.RECOUNT, upkeep.JOB)


def is_finished(project_id: int) -> bool:
    """Every item has its judgments, with tie-breaks and second looks. Rulings may be to come."""
    current = Item.objects.current().filter(document__is_live=True, document__for_training=False)
    passages = Passage.objects.filter(
        Exists(current.filter(passages=OuterRef("pk"))),
        round__project=project_id,
        round__kind__in=Round.VOTING,
    )
    return (
        not passages.filter(FREE, round__is_on=True).exists()
        and not Batch.objects.filter(passage__in=passages, state=Batch.State.OPEN).exists()
        and passages.exists()
    )


@receiver(changes.documents_changed)
def _look_later(project_id: int, **kwargs: Any) -> None:
    if messages.listening(project_id, EVENT):
        enqueue(JOB, project_id)


@handles(JOB)
@transaction.atomic
def _look(job: Job) -> None:
    project_id = int(job.key)
    changes.lock_project(project_id)
    # In this order, or one of those jobs could add work and end between the two questions.
    is_early = Job.objects.filter(kind__in=ADDING_WORK, key=job.key, finished_at=None).exists()
    finished = is_finished(project_id)
    if finished and is_early:
        enqueue(JOB, project_id)
        postpone_next(job, timedelta(seconds=1))
        return
    for webhook in messages.listening(project_id, EVENT):
        if finished and not webhook.was_finished:
            messages.tell(webhook, EVENT)
    Webhook.objects.filter(project=project_id).update(was_finished=finished)

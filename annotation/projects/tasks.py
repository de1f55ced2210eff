"""Tasks: what a lead asks for that takes longer as the project grows, so a worker does it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.items import changes
from annotation.models import Member, Task
from common.errors import Refused
from jobs.models import Job
from jobs.queue import enqueue, handles, latest
from jobs.status import JobStatus

JOB = "task"
KEPT_FOR = timedelta(days=7)

Result = dict[str, Any]
Work = Callable[..., Result]


@dataclass(frozen=True)
class Action:
    """`done` is filled in with the arguments and the result, and shown on the route `page`."""

    work: Work
    title: str
    done: str
    page: str
    only_reads: bool


ACTIONS: dict[str, Action] = {}


def action(title: str, done: str, page: str, *, only_reads: bool = False) -> Callable[[Work], Work]:
    """It gets the lead and JSON arguments. If its worker dies it runs again, which is harmless."""

    def register(work: Work) -> Work:
        ACTIONS[work.__name__] = Action(work, title, done, page, only_reads)
        return work

    return register


@transaction.atomic
def start(lead: Member, what: Work, arguments: dict[str, Any]) -> Task:
    """Those that write go one at a time: two methods side by side would leave a mix of gold."""
    changes.lock_project(lead.project_id)
    waiting = Task.objects.filter(requested_by__project=lead.project, state=Task.State.PENDING)
    reading = [name for name, each in ACTIONS.items() if each.only_reads]
    writing = waiting.exclude(action__in=reading)
    if what.__name__ not in reading and any(status(each).running for each in writing):
        raise Refused("An earlier change to this project is still being made. Wait for it.")
    task = Task.objects.create(requested_by=lead, action=what.__name__, arguments=arguments)
    enqueue(JOB, task.pk)
    return task


def status(task: Task) -> JobStatus:
    return JobStatus(latest(JOB, task.pk), task.state == Task.State.PENDING)


def tasks_of(lead: Member) -> QuerySet[Task]:
    return Task.objects.filter(requested_by=lead, requested_at__gte=timezone.now() - KEPT_FOR)


@handles(JOB)
def _run(job: Job) -> None:
    Task.objects.filter(requested_at__lt=timezone.now() - KEPT_FOR).delete()
    pending = Task.objects.filter(pk=int(job.key), state=Task.State.PENDING)
    for task in pending.all():
        try:
            result = ACTIONS[task.action].work(task.requested_by, **task.arguments)
            pending.update(state=Task.State.DONE, result=result)
        except Refused as refusal:
            pending.update(state=Task.State.FAILED, problems=[str(refusal)])

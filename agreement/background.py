"""Tasks: what a lead asks for that takes longer as the project grows, so a worker does it."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agreement import estimates
from agreement.estimates import Method, preview
from agreement.models import Task
from annotation.items import changes
from annotation.models import Member
from annotation.repair import languages, merging, relabelling
from common.errors import Refused
from jobs.models import Job
from jobs.queue import enqueue, handles, latest
from jobs.status import JobStatus

JOB = "task"
KEPT_FOR = timedelta(days=7)

Result = dict[str, Any]
Action = Callable[..., Result]
ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    """It gets the lead and JSON arguments. If its worker dies it runs again, which is harmless."""
    ACTIONS[function.__name__] = function
    return function


@transaction.atomic
def start(lead: Member, what: Action, arguments: dict[str, Any]) -> Task:
    """Those that write go one at a time: two methods side by side would leave a mix of gold."""
    changes.lock_project(lead.project_id)
    waiting = Task.objects.filter(requested_by__project=lead.project, state=Task.State.PENDING)
    writing = waiting.exclude(action=preview_gold.__name__)
    if what is not preview_gold and any(status(each).running for each in writing):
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
            result = ACTIONS[task.action](task.requested_by, **task.arguments)
            pending.update(state=Task.State.DONE, result=result)
        except Refused as refusal:
            pending.update(state=Task.State.FAILED, problems=[str(refusal)])


@action
def apply_gold(lead: Member, method: str, **options: Any) -> Result:
    return {"with_gold": estimates.apply(lead.project, Method(method), **options)}


@action
def preview_gold(lead: Member, method: str, **options: Any) -> Result:
    return preview.summary(estimates.plan(lead.project, Method(method), **options), lead)


@action
def freeze_report(lead: Member, name: str, **options: Any) -> Result:
    from agreement.reports import freezing  # brings NumPy

    return {"frozen_report": freezing.freeze(lead.project, name, lead, **options).pk}


@action
def rename_label(lead: Member, **names: str) -> Result:
    relabelling.rename(lead.project, **names)
    return {}


@action
def merge_labels(lead: Member, **names: str) -> Result:
    merging.merge(lead.project, **names)
    return {}


@action
def change_languages(lead: Member, language: str, only_unknown: bool) -> Result:
    chosen = lead.project.documents.live().order_by("pk")
    chosen = chosen.filter(version__language="") if only_unknown else chosen
    return {"cut_again": languages.change(lead.project, chosen, language)}

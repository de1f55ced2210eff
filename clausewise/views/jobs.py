"""The page of background jobs: a project's for its leads, and all for the administrator."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db import models
from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import for_administrators
from agreement.snapshots import refreshing
from annotation.exporting import files
from annotation.importing import uploads
from annotation.items import parsing
from annotation.language_models import progress
from annotation.learner import upkeep
from annotation.models import ExportFile, Import, Member, ModelRun, Project, Role, Task
from annotation.projects import prepared, replanning, tasks
from annotation.projects.access import for_roles
from annotation.repair import segmenting
from clausewise.models import Webhook
from clausewise.webhooks import messages as webhook_messages
from jobs import status
from jobs.models import Job

SHOWN = 50


@dataclass(frozen=True)
class Subject:
    """What the key of a kind of job is the id of."""

    title: str
    model: type[models.Model]
    to_project: str

    def rows(self, **conditions: Any) -> QuerySet[Any]:
        keyed: QuerySet[Any] = self.model._default_manager.annotate(key=Cast("pk", CharField()))
        return keyed.filter(**conditions)


SUBJECTS = {
    refreshing.JOB: Subject("Agreement", Project, ""),
    refreshing.INTERVALS_JOB: Subject("Intervals and diagnosis", Project, ""),
    upkeep.JOB: Subject("Learner", Project, ""),
    progress.JOB: Subject("Language model", ModelRun, "project__"),
    parsing.JOB: Subject("Parsing", Project, ""),
    uploads.JOB: Subject("Import", Import, "project__"),
    files.JOB: Subject("Export", ExportFile, "requested_by__project__"),
    segmenting.TRAIN: Subject("Segmenter", Project, ""),
    segmenting.CUT: Subject("Clauses", Project, ""),
    replanning.PLANNING_JOB: Subject("New overlap", Project, ""),
    replanning.CUTTING_JOB: Subject("New passage size", Project, ""),
    replanning.ORDERING_JOB: Subject("New order of passages", Project, ""),
    prepared.JOB: Subject("A report or list", Project, ""),
    tasks.JOB: Subject("A lead’s task", Task, "requested_by__project__"),
    webhook_messages.JOB: Subject("Webhook", Webhook, "project__"),
}


@for_administrators
def of_server(request: HttpRequest) -> HttpResponse:
    return _page(request, Job.objects.all())


@for_roles(Role.LEAD)
def of_project(request: HttpRequest, member: Member) -> HttpResponse:
    return _page(request, jobs_of(member.project))


def jobs_of(project: Project) -> QuerySet[Job]:
    own = Q()
    for kind, subject in SUBJECTS.items():
        keys = subject.rows(**{f"{subject.to_project}pk": project.pk}).values("key")
        own |= Q(kind=kind, key__in=keys)
    return Job.objects.filter(own)


def _page(request: HttpRequest, jobs: QuerySet[Job]) -> HttpResponse:
    failed = list(status.retriable(jobs).order_by("-pk")[:SHOWN])
    if request.method == "POST":
        for job in failed:
            if request.POST.get("retry") == str(job.pk):
                status.retry(job)
                messages.success(request, "The job is queued again.")
        return redirect(request.path)
    open_jobs = jobs.filter(finished_at=None).order_by("pk")[:SHOWN]
    ended = jobs.exclude(finished_at=None).exclude(pk__in=[job.pk for job in failed])
    listed = [*failed, *open_jobs, *ended.order_by("-pk")[:SHOWN]]
    projects = _project_names(listed)
    rows = [
        {
            "job": job,
            "title": SUBJECTS[job.kind].title if job.kind in SUBJECTS else job.kind.capitalize(),
            "project": projects.get((job.kind, job.key), ""),
            "delay": None if job.finished_at else status.delay(job.kind, job.key),
            "can_retry": job in failed,
        }
        for job in listed
    ]
    return render(request, "jobs.html", {"rows": rows, "tab": "settings"})


def _project_names(jobs: list[Job]) -> dict[tuple[str, str], str]:
    return {
        (kind, key): name
        for kind, subject in SUBJECTS.items()
        for key, name in subject.rows(
            pk__in={job.key for job in jobs if job.kind == kind}
        ).values_list("key", f"{subject.to_project}name")
    }

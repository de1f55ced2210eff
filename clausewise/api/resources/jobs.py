from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from agreement.snapshots import refreshing
from annotation.learner import upkeep
from annotation.models import Member, Role
from annotation.projects.access import REVIEWERS
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape
from clausewise.views.jobs import SUBJECTS, jobs_of
from common.errors import Refused
from jobs import queue
from jobs.models import Job
from jobs.status import JobStatus, retriable, retry

KINDS = list(SUBJECTS)


class JobShape(Shape):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(KINDS)
    state = serializers.ChoiceField(Job.State.values)
    steps_done = serializers.IntegerField()
    steps = serializers.IntegerField(help_text="0 while it is not known.")
    error = serializers.CharField()
    requested_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


def about_the_job(status: JobStatus, causes: str) -> dict[str, Any]:
    """What its job adds to an import or export. `causes` is the key that says why it failed."""
    if status.job is None:
        return {}
    # After a crash the row still says pending, and a script would wait for ever.
    failure = {"state": "failed", causes: [status.job.error]} if status.crashed else {}
    return {"job": JobShape(status.job).data, **failure}


class JobQuery(PageQuery):
    kind = serializers.ChoiceField(KINDS, required=False)
    state = serializers.ChoiceField(Job.State.values, required=False)


@operation(*REVIEWERS, query=JobQuery, reply=JobShape)
def list_jobs(call: Call) -> QuerySet[Job]:
    """List the project’s recent background work, the latest first."""
    return _jobs_of(call.member).filter(**call.data).order_by("-pk")


@operation(*REVIEWERS, reply=JobShape)
def get_job(call: Call, id: int) -> Job:
    """Read a job’s state and progress."""
    return get_object_or_404(_jobs_of(call.member), pk=id)


@operation(Role.LEAD, reply=JobShape, status=202)
def retry_job(call: Call, id: int) -> Job | None:
    """Queue a failed job’s work again, as a new job."""
    job = get_object_or_404(_jobs_of(call.member), pk=id)
    if not retriable(Job.objects.filter(pk=id)).exists():
        raise Refused("This job has not failed, or its work has been asked for again since.")
    retry(job)
    return queue.latest(job.kind, job.key)


def _jobs_of(member: Member) -> QuerySet[Job]:
    jobs = jobs_of(member.project)
    return jobs if member.is_lead else jobs.filter(kind__in=[refreshing.JOB, upkeep.JOB])

"""What a page shows, where working it out takes longer as the project grows.

The worker does it, one piece at a time in each project, and the result is kept until the project
changes. It is the same for all who ask with the same arguments. Where blindness matters, the
reader is one of those, and the page checks again what it is about to show.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, F, Max, Q, Sum
from django.dispatch import Signal
from django.utils import timezone

from annotation.models import Crowd, Learner, Prepared, Project, Worker
from annotation.projects import sizes
from common.errors import Refused
from corpora.documents import checksum
from jobs.models import Job
from jobs.queue import enqueue, handles

JOB = "preparing"
KEPT_FOR = timedelta(hours=1)

Preparation = Callable[..., Any]
State = Callable[[Project], object]


class Recipe(NamedTuple):
    work: Preparation
    depends_on: State
    ease: int


PREPARATIONS: dict[str, Recipe] = {}

state_wanted = Signal()
"""Sent with `project`. A listener answers with what its own preparations depend on besides."""


class Pending(Exception):
    """The worker has been asked. An answer that it begins after `since` will do."""

    def __init__(self, since: datetime) -> None:
        self.since = since


@dataclass(frozen=True)
class Answer:
    content: Any
    began_at: datetime
    is_current: bool = True


def preparation(
    depends_on: State | None = None, ease: int = 1
) -> Callable[[Preparation], Preparation]:
    """It gets the project and JSON arguments, returns JSON, and writes nothing.

    `depends_on` stands in for the state of the labels, where the result follows something else.
    """

    def register(function: Preparation) -> Preparation:
        PREPARATIONS[function.__name__] = Recipe(function, depends_on or state_of_labels, ease)
        return function

    return register


def ask(
    project: Project,
    what: Preparation,
    arguments: dict[str, Any],
    since: datetime | None = None,
    *,
    older_will_do: bool = False,
) -> Answer:
    """Raises `Pending` unless there is a current answer, or one that was begun after `since`.

    Without `since`, someone who waits while a team submits would never get one.
    A list that one works through is given as it last stood, while the worker renews it.
    """
    now = timezone.now()
    if sizes.is_small(project, PREPARATIONS[what.__name__].ease):
        return Answer(what(project, **arguments), now)
    row = _row(project, what, arguments)
    setup, labels = _state(row)
    kept = row.began_at if row.setup == setup else None
    if kept and kept > now - KEPT_FOR:
        is_current = row.labels == labels
        if older_will_do and not is_current:
            _order(row, now)
        if is_current or older_will_do or (since and since <= kept):
            return Answer(_content(row), kept, is_current)
    is_owed = row.pk and (row.began_at is None or row.began_at < row.asked_at)
    if not (since and is_owed and since <= row.asked_at):  # Or else they are only looking again.
        _order(row, now)
    raise Pending(min(since or now, row.asked_at))


def at_once(project: Project, what: Preparation, arguments: dict[str, Any]) -> Any:
    """For a script, which takes no “later” for an answer. It is worked out here if need be."""
    if sizes.is_small(project, PREPARATIONS[what.__name__].ease):
        return what(project, **arguments)
    row = _row(project, what, arguments)
    is_kept = row.began_at and row.began_at > timezone.now() - KEPT_FOR
    if not (is_kept and (row.setup, row.labels) == _state(row)):
        _work_out(row)
    return _content(row)


@transaction.atomic
def _order(row: Prepared, now: datetime) -> None:
    row.asked_at = now
    _store(row, ["asked_at"])
    enqueue(JOB, row.project_id)


@handles(JOB)
def _prepare(job: Job) -> None:
    rows = Prepared.objects.filter(project=int(job.key))
    owed = rows.filter(Q(began_at=None) | Q(began_at__lt=F("asked_at")))
    errors = []
    for row in owed.defer("content").order_by("asked_at"):
        try:
            _work_out(row)
        except Exception as error:  # One that fails must not stand in the way of the others.
            errors.append(error)
    if errors:
        raise errors[0]


def _work_out(row: Prepared) -> None:
    """The state is read first, so a change that comes in meanwhile leaves the result stale."""
    row.began_at = timezone.now()
    row.setup, row.labels = _state(row)
    project, work = Project.objects.get(pk=row.project_id), PREPARATIONS[row.name].work
    try:
        row.content, row.refusal = json.dumps(work(project, **row.arguments)), ""
    except Refused as refusal:
        row.content, row.refusal = "", str(refusal)
    old = timezone.now() - KEPT_FOR
    Prepared.objects.filter(asked_at__lt=old).exclude(began_at__gt=old).delete()
    _store(row, ["began_at", "setup", "labels", "content", "refusal"])


def _row(project: Project, what: Preparation, arguments: dict[str, Any]) -> Prepared:
    key = checksum(json.dumps([what.__name__, arguments], sort_keys=True))
    return project.prepared.filter(key=key).first() or Prepared(
        project=project, key=key, name=what.__name__, arguments=arguments, asked_at=timezone.now()
    )


def _store(row: Prepared, changed: list[str]) -> None:
    row.pk = None  # It is known by its key: another request may have made or removed the row.
    Prepared.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["project", "key"], update_fields=changed
    )


def _content(row: Prepared) -> Any:
    if row.refusal:
        raise Refused(row.refusal)
    return json.loads(row.content)


def _state(row: Prepared) -> tuple[str, str]:
    """An answer for an earlier setup could name what is gone, or is now hidden from its reader."""
    project, depends_on = row.project, PREPARATIONS[row.name].depends_on
    columns = ["pk", "name", "is_lead", "is_adjudicator", "is_annotator", "blindness_lifted_at"]
    names = project.members.filter(is_worker=False).order_by("pk").values_list(*columns)
    setup = [*Project.objects.filter(pk=project.pk).values_list(), *names]
    return checksum(repr(setup)), checksum(repr(depends_on(project)))


def state_of_labels(project: Project) -> object:
    tables: list[Any] = [
        project.members,
        project.rounds,
        project.model_runs,
        Crowd.objects.filter(project=project),
        Worker.objects.filter(crowd__project=project),
        Learner.objects.filter(project=project),
    ]
    documents = project.documents.live()
    return [
        timezone.localdate(),
        project.guidelines.aggregate(Max("version")),
        documents.aggregate(Count("pk"), Sum("pk"), Sum("revision"), Count("version__parse")),
        *(list(each.order_by("pk").values_list()) for each in tables),
        *(answer for _, answer in state_wanted.send(Project, project=project)),
    ]

"""Set the scene for a measurement. `Site.arrange` runs these where Django is set up."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, F
from django.test import Client

from accounts import tokens
from accounts.models import User
from agreement.models import QueueCount, QueueEntry, Summand, Tally
from agreement.snapshots import refreshing, taking
from annotation import outbox
from annotation.models import Batch, Edit, Judgment, Project
from annotation.projects import lifecycle
from annotation.work import assignment, worksheet
from benchmarks.client import Sheet
from jobs.models import Job

LONGEST_WAIT_SECONDS = 120


def wait_for_jobs(slug: str) -> None:
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The worker has not caught up with {slug}.")
        time.sleep(0.1)


def settle_after_import(slug: str) -> None:
    """Do now what PostgreSQL's autovacuum would do in the middle of a measurement."""
    wait_for_jobs(slug)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def enrol(slug: str, names: Sequence[str], role: str, batches: int) -> list[tuple[str, str]]:
    """Returns a session and the user's key for each name."""
    project = Project.objects.get(slug=slug)
    wait_for_jobs(slug)
    with transaction.atomic():
        if batches:
            _make_room(project, batches)
        return [_sign_in(project, name, role) for name in names]


def ids_for_pages(slug: str, name: str) -> dict[str, int]:
    """A member, and an item with its document, for the addresses of pages."""
    member = Project.objects.get(slug=slug).members.get(name=name)
    item = member.batches.earliest("pk").passage.items.earliest("pk")
    return {"member": member.pk, "item": item.pk, "text": item.document_id}


def issue_token(slug: str, name: str) -> str:
    return tokens.issue(User.objects.get(username=name), "benchmark")


def longest_document(slug: str) -> str:
    documents = Project.objects.get(slug=slug).documents
    return documents.annotate(length=Count("items")).latest("length").name


def hand_out_whole_documents(slug: str) -> None:
    """Drop the imported judgments, since only unstarted documents can be cut again."""
    project = Project.objects.get(slug=slug)
    wait_for_jobs(slug)
    Batch.objects.filter(member__project=project).delete()
    project.main_round.passages.update(taken=0)
    lifecycle.configure(project, passage_size=5000)


def distinct_judgments(slug: str) -> list[tuple[dict[str, Any], int]]:
    """The values that annotators have given, each with how often."""
    judgments = Judgment.objects.submitted().filter(member__project__slug=slug)
    counts = Counter(map(json.dumps, judgments.values_list("values", flat=True).iterator()))
    return [(json.loads(values), count) for values, count in counts.most_common()]


def stored_edits(slug: str, names: Sequence[str]) -> list[str]:
    members = Project.objects.get(slug=slug).members.filter(name__in=names)
    return list(Edit.objects.filter(judgment__member__in=members).values_list("key", flat=True))


def time_agreement_from_scratch(slug: str) -> float:
    """From the judgments to every coefficient with its interval, by genre too, as in a report."""
    project = Project.objects.get(slug=slug)
    wait_for_jobs(slug)
    for derived in (Tally, Summand, QueueEntry, QueueCount):
        derived.objects.filter(document__project=project).delete()
    project.sums.all().delete()
    project.snapshots.all().delete()
    import_module("scipy.special")  # a worker loads it once, not for each job
    began = time.perf_counter()
    refreshing.recount(project)
    taking.summarize(project, lambda study: study.grouped_by("genre"))
    seconds = time.perf_counter() - began
    refreshing.refresh_values(project)  # or the next batch would pay for the sums
    taking.take(project)
    return seconds


def time_values_after_batches(slug: str, name: str, batches: int) -> list[float]:
    """The worker must be stopped, or it would get there first."""
    user = User.objects.get(username=name)
    member = user.memberships.get(project__slug=slug)
    seconds = []
    for _ in range(batches):
        if (batch := assignment.next_batch(member)) is None:
            raise LookupError(f"There is no batch left for {name}.")
        sheet = Sheet(json.loads(json.dumps(worksheet.of(batch))))
        answers = outbox.deliver_all(user, [*sheet.edits(), sheet.submission()])
        if answers[-1] != {"saved": True}:
            raise RuntimeError(f"The batch was not submitted: {answers}")
        seconds.append(_time_refresh(member.project))
    return seconds


def _time_refresh(project: Project) -> float:
    began = time.perf_counter()
    refreshing.refresh_values(project)
    return time.perf_counter() - began


def _make_room(project: Project, batches: int) -> None:
    """Free a place in every passage. A new overlap for the project would recount all of it."""
    passages = project.main_round.passages.all()
    places = -(-batches // passages.count())
    passages.filter(overlap__lt=F("taken") + places).update(overlap=F("taken") + places)


def _sign_in(project: Project, name: str, role: str) -> tuple[str, str]:
    user, _ = User.objects.get_or_create(username=name)
    project.members.update_or_create(name=name, defaults={"user": user, f"is_{role}": True})
    browser = Client()
    browser.force_login(user)
    return browser.cookies[settings.SESSION_COOKIE_NAME].value, str(user.key)

"""The projects and people of a trial. Needs Django set up."""

from pathlib import Path
from typing import Any
from unittest import mock

from django.db import transaction
from django.utils import timezone

from accounts import tokens
from accounts.models import User
from agreement.snapshots import taking
from annotation import importing, schemes
from annotation.models import Project, Role
from annotation.projects import lifecycle, members
from annotation.work import batches
from clausewise.backup import checking, restoring, upgrading
from common.bulk import update_statistics
from corpora.formats import Reading, SourceDocument, SourceSegment
from jobs import queue

TEXTS = 36  # enough for the figures to be kept as running sums
ASKED = 25
CLAUSE = "Lions hunt at night."


def set_up(study: str, shelf: str, asked: str, names: list[str], clauses: int) -> dict[str, str]:
    """Annotators work in `study`; a lead uploads to `shelf`, and a model labels `asked`.

    Returns everyone's invitation, and the token of the owner of all three.
    """
    scheme, owner = schemes.builtin("situation-entities"), User.objects.create_user("owner")
    project = lifecycle.create(study, schemes.builtin("genericity"), owner)
    lifecycle.configure(project, passage_size=5, overlap=len(names))
    texts = [_text(number, clauses // TEXTS) for number in range(TEXTS)]
    importing.import_reading(project.imports.create(title=study), Reading(texts))
    links = {name: members.invite(project, name, [Role.ANNOTATOR])[1] for name in names}
    links["lead"] = members.invite(lifecycle.create(shelf, scheme, owner), "lead", [Role.LEAD])[1]
    posts = [SourceDocument(f"{n}", f"Lion {n} hunts.", f"{n}.txt") for n in range(ASKED)]
    upload = lifecycle.create(asked, scheme, owner).imports.create(title=asked)
    importing.import_reading(upload, Reading(posts))
    return links | {"token": tokens.issue(owner, "trial")}


def figures(slug: str) -> list[Any]:
    """What the dashboard shows, and the values that its running sums give."""
    project = Project.objects.get(slug=slug)
    shown = project.snapshots.filter(is_complete=True).latest("pk").content
    return [shown, taking.take_values(project).groups[0]]


def leave_a_message_with_the_worker() -> None:
    queue.wake_celery(in_seconds=3600)


def restore_without_upgrading(path: str) -> None:
    """The database as the release that wrote this backup had it."""
    with Path(path).open("rb") as file, mock.patch.object(upgrading, "migrate"):
        restoring.restore(checking.checked(file, path), lambda _: None)


@transaction.atomic
def label_everything(slug: str) -> None:
    """Give each clause two judgments, so that there is something to export."""
    project = Project.objects.get(slug=slug)
    values = project.scheme.assess(project.scheme.presets[0].values).values
    for name in ("first", "second"):
        member = project.members.create(name=name, is_annotator=True)
        for passage in project.main_round.passages.all():
            batches.take(passage, member)
        member.judgments.update(values=values, submitted_at=timezone.now())
    update_statistics()


def _text(number: int, clauses: int) -> SourceDocument:
    text = " ".join([CLAUSE] * clauses) + f" ({number})"
    begins = range(0, clauses * (len(CLAUSE) + 1), len(CLAUSE) + 1)
    segments = [SourceSegment(begin, begin + len(CLAUSE)) for begin in begins]
    genre = {"genre": ["news", "fiction"][number % 2]}
    return SourceDocument(f"text {number}", text, f"{number}.txt", genre, segments)

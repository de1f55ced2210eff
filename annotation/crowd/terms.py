"""A lead's changes to the study link and its gold questions, and what is still missing."""

import random
from collections.abc import Collection, Iterator
from math import ceil
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from annotation.crowd import chance, questions, trust
from annotation.items import changes
from annotation.models import Crowd, Item, Member, Passage, Project
from annotation.models.crowd import new_token
from annotation.work import blind, stages
from common.errors import Refused

DEFAULT_CONSENT = """\
You are invited to take part in a study of language. You will read short texts and answer \
questions about them.

We store your answers, the time they take and your participant id. The answers may be published \
for research, without the id.

Some questions have known answers. If too many of yours differ from them, your part ends early, \
and you are paid for the answers that you gave.

Taking part is voluntary, and you can stop at any time by closing this page.
"""
# Prolific replaces this with each participant's id.
PLACEHOLDER = "{{%PROLIFIC_PID%}}"
LONGEST_PASSAGE = 10
SCORING = {"quiz_size", "min_trust"}


class Advice(NamedTuple):
    text: str
    route: str
    action: str


def of(project: Project) -> Crowd:
    """The project's crowd or, unsaved, the one that it would start with."""
    stored = Crowd.objects.filter(project=project).first()
    return stored or Crowd(project=project, consent=DEFAULT_CONSENT)


def link_path(crowd: Crowd) -> str:
    return f"{reverse('study', args=[crowd.token])}?{crowd.id_parameter}={PLACEHOLDER}"


@transaction.atomic
def configure(project: Project, **terms: object) -> None:
    """Write only these terms, since workers may be taking places meanwhile."""
    changes.lock_project(project.pk)
    crowd, _ = Crowd.objects.get_or_create(project=project, defaults={"consent": DEFAULT_CONSENT})
    changed = {name for name, value in terms.items() if getattr(crowd, name) != value}
    Crowd.objects.filter(pk=crowd.pk).update(**terms)
    if changed & SCORING:
        trust.rescore_all(project)


def renew_link(project: Project) -> None:
    configure(project, token=new_token())


def choosable(lead: Member) -> QuerySet[Passage]:
    """Passages that are or could be questions, without those that the lead may have to judge."""
    project = lead.project
    is_candidate = Exists(questions.candidates(project).filter(pk=OuterRef("pk")))
    passages = project.main_round.passages.filter(
        is_candidate | Q(pk__in=questions.chosen(project))
    )
    owed = Passage.items.through.objects.filter(item__in=blind.owed_items(lead))
    return passages.exclude(pk__in=owed.values("passage"))


@transaction.atomic
def change_questions(lead: Member, add: Collection[int] = (), drop: Collection[int] = ()) -> None:
    """Add and drop passages by their ids, and work out everyone's trust again."""
    project = lead.project
    changes.lock_project(project.pk)
    kept = questions.chosen(project).exclude(pk__in=drop)
    questions.choose(project, {*kept, *choosable(lead).filter(pk__in=add)})
    trust.rescore_all(project)


def draw_questions(lead: Member, count: int) -> None:
    """Add up to `count` questions at random."""
    spare = choosable(lead).exclude(pk__in=questions.chosen(lead.project))
    ids = list(spare.values_list("pk", flat=True))
    if not ids:
        raise Refused("No other passage has a known answer. Answer some more first.")
    change_questions(lead, add=random.sample(ids, min(count, len(ids))))


def advice(crowd: Crowd) -> Iterator[Advice]:
    """What to see to before workers come."""
    project, unit = crowd.project, crowd.project.scheme.unit
    passages = project.main_round.passages.filter(stage__in=stages.of_the_crowd(project))
    items = Item.objects.of(project).filter(stage__in=stages.of_the_crowd(project))
    size = items.count() / max(passages.count(), 1)
    if not size and project.scheme.anaphors:
        yield Advice("There is nothing to judge yet.", "anaphors", "Find anaphors")
    elif not size:
        yield Advice("There is nothing to judge yet.", "texts", "Add texts")
    if size > LONGEST_PASSAGE:
        yield Advice(
            f"A passage has about {size:.0f} {unit}s, which is long for a crowd. Set the passage "
            "size to 5 or less before you choose questions: a text with one is not cut again.",
            "settings",
            "Change the size",
        )
    if shortage := _shortage_of_questions(crowd, max(size, 1)):
        yield Advice(shortage, "crowd-questions", "Choose questions")
    if project.vote != Project.Vote.WEIGHTED:
        yield Advice("Gold is made without regard to trust.", "gold", "Use the weighted vote")
    if project.is_paused:
        yield Advice("The project is paused, so workers would wait.", "assignment", "Resume it")
    if not crowd.price_per_judgment:
        yield Advice(
            "A worker who is stopped is promised a bonus for their answers. Set the price per "
            "judgment, and the CSV for paying has the amount.",
            "",
            "",
        )
    if not (crowd.completion_code or crowd.completion_url):
        yield Advice("Workers get no completion code or redirect at the end.", "", "")


def _shortage_of_questions(crowd: Crowd, passage_size: float) -> str:
    asked = questions.chosen(crowd.project).count()
    if not asked:
        return "There are no gold questions, so every worker is trusted fully."
    answers = round(asked * passage_size)
    if crowd.min_trust and not chance.falls_short(0, answers, crowd.min_trust):
        return "There are too few gold questions to tell a careless worker from an unlucky one."
    quiz = ceil(crowd.quiz_size / passage_size)
    batches = crowd.items_per_worker / passage_size if crowd.items_per_worker else quiz
    needed = round(quiz + max(batches - quiz, 0) * crowd.question_share / 100)
    if asked < needed:
        return f"A worker would meet about {needed} gold questions, and there are only {asked}."
    if crowd.question_share and not crowd.items_per_worker:
        last = round(passage_size * (quiz + (asked - quiz) * 100 / crowd.question_share))
        return (
            f"The gold questions last for a worker’s first {last:,} items, and later ones go "
            "unchecked. Set the items per worker, or add questions."
        )
    return ""

"""Turn suggestions on and off, and fix those of a batch when it is taken."""

import json
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.items import changes
from annotation.learner import questions, upkeep
from annotation.models import Batch, Judgment, Member, Project, Round, Suggestion
from annotation.schemes import Scheme, Values
from annotation.suggestions import sample
from common.bulk import insert_rows
from common.errors import Refused

LEARNER = "Clausewise learner"
LEAST_SHARE, MOST_SHARE = 5, 80


def fits(scheme: Scheme) -> bool:
    """A suggestion is a few labels, which can be read at a glance. Marks in the text are not."""
    return bool(questions.of(scheme)) and not (scheme.marking_fields or scheme.anaphors)


def models(project: Project) -> QuerySet[Member]:
    found = project.members.filter(kind=Member.Kind.MODEL).exclude(state=Member.State.REMOVED)
    return found.order_by("name")


def turn_on(project: Project, model: str | None = None, share: int | None = None) -> None:
    """`model` is a member's name, or empty for the learner. What is not given stays as it was."""
    model = project.suggesting_model if model is None else model
    share = (project.unaided_share or sample.USUAL_SHARE) if share is None else share
    check(project, model, share)
    # Ahead, since lots do nothing yet. That leaves only what comes meanwhile for the transaction.
    sample.draw_all(project, project.documents.all())
    with transaction.atomic():
        changes.lock_project(project.pk)
        if not model:
            upkeep.start(project)
        project.suggests, project.suggesting_model, project.unaided_share = True, model, share
        project.save(update_fields=["suggests", "suggesting_model", "unaided_share"])
        sample.draw_all(project, project.documents.all())


def check(project: Project, model: str, share: int) -> None:
    if not fits(project.scheme):
        raise Refused(
            "Suggestions need a field with a list of labels, and a scheme without stages or "
            "marks in the text."
        )
    if not LEAST_SHARE <= share <= MOST_SHARE:
        raise Refused(f"The share without a suggestion must be {LEAST_SHARE}% to {MOST_SHARE}%.")
    if model:
        _check_model(project, model)


def turn_off(project: Project) -> None:
    """Batches that are open keep theirs."""
    project.suggests = False
    project.save(update_fields=["suggests"])


def _check_model(project: Project, model: str) -> None:
    if not models(project).filter(name=model).exists():
        known = ", ".join(models(project).values_list("name", flat=True)) or "none"
        raise Refused(f"The project has no model called “{model}”. Its models: {known}.")
    given = labels(project, model).values_list("values", flat=True)
    if not any(as_suggested(project.scheme, values) for values in given.iterator()):
        raise Refused(
            f"“{model}” has no label that an annotator could enter. A field that follows from "
            "rules can be suggested only through the fields behind it."
        )


def labels(project: Project, model: str) -> QuerySet[Any]:
    """A source's rows, each with an `item` and `values`."""
    if not model:
        return upkeep.predictions(project)
    return Judgment.objects.submitted().filter(
        member__in=models(project).filter(name=model), item__retired_at=None
    )


def as_suggested(scheme: Scheme, given: Values) -> Values:
    """The labels as the form would hold them, or nothing if it would refuse them.

    An optional field that the model left unset is no part of it, so accepting keeps one's own.
    """
    fields = {name: each for name, each in scheme.fields.items() if each.categorical}
    found = scheme.assess({name: given[name] for name in fields if name in given})
    values = {name: value for name, value in found.values.items() if name in fields and value}
    is_entered = any(fields[name].asked and not fields[name].is_derived for name in values)
    return values if is_entered and not found.contradiction else {}


def attach(batch: Batch, items: Collection[int]) -> None:
    """For the batch's new, empty judgments on these items.

    Crowd workers get none, since they could tell a gold question by its lack of one.
    """
    project, share = batch.member.project, batch.member.project.unaided_share
    if not (project.suggests and share and items) or batch.member.is_worker:
        return
    if batch.passage.round.kind != Round.Kind.MAIN or not fits(project.scheme):
        return
    own, new = batch.passage.items.all(), set(items)
    sample.draw_lots(project, own)
    model = project.suggesting_model
    given = dict(labels(project, model).filter(item__in=own).values_list("item", "values"))
    rows = [
        (judgment, json.dumps(values), lot >= share)
        for judgment, item, lot in batch.judgments.values_list("pk", "item", "item__lot")
        if item in new and lot is not None
        if item in given and (values := as_suggested(project.scheme, given[item]))
    ]
    for is_shown in (False, True):
        some = [row[:2] for row in rows if row[2] == is_shown]
        same = {"source": model or LEARNER, "unaided_share": share, "is_shown": is_shown}
        insert_rows(Suggestion, ["judgment_id", "values"], some, **same)


def shown_in(batch: Batch, judgments: Collection[Judgment]) -> dict[int, Values]:
    """By item, for the page. None of a withheld one reaches an annotator."""
    project = batch.member.project
    if not project.has_lots:
        return {}
    shown = Suggestion.objects.filter(judgment__batch=batch, is_shown=True)
    found = dict(shown.values_list("judgment", "values"))
    return {
        each.item_id: project.scheme.parts.as_shown(found[each.pk], each.part_order)
        for each in judgments
        if each.pk in found
    }

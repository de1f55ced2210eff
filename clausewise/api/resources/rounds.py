from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from agreement.forms.rounds import RepeatForm, TieBreakForm
from agreement.forms.stages import ExpertsForm, ThresholdsForm
from annotation.forms.training import AnswerForm, TrainingForm
from annotation.gold import rulings
from annotation.models import Item, Project, Role, Round
from annotation.projects import lifecycle
from annotation.work import assignment, repeats, stages, tiebreak, training
from clausewise.api.forms import FormShape, changed, checked, current, filled, ids
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, values_field
from clausewise.api.resources.items import ItemShape, with_texts
from common.errors import Refused


class TrainingSettingsShape(FormShape):
    form, is_change = TrainingForm, True


class TraineeShape(Shape):
    member = serializers.IntegerField()
    right = serializers.IntegerField()
    answered = serializers.IntegerField()
    total = serializers.IntegerField()
    is_admitted = serializers.BooleanField(help_text="They have passed, or a lead let them in.")


class TrainingShape(TrainingSettingsShape):
    trainees = TraineeShape(many=True)


class TrainingItemShape(ItemShape):
    revision = serializers.IntegerField(source="ruling_revision", help_text="Of its answer.")
    values = values_field(source="gold.values", allow_null=True)
    reason = serializers.CharField(source="gold.ruling.reason", allow_null=True)


class AnswerShape(FormShape):
    form = AnswerForm
    values = values_field()


class TieBreakSettingsShape(FormShape):
    form, is_change = TieBreakForm, True


class TieBreakShape(TieBreakSettingsShape):
    waiting = serializers.IntegerField(help_text="Tied items that nobody has taken.")
    in_hand = serializers.IntegerField()
    done = serializers.IntegerField()


class RepeatShape(FormShape):
    form, is_change = RepeatForm, True
    documents = ids(help_text="All that are repeated. With none, the round is off.")


class StagesShape(Shape):
    thresholds = serializers.DictField(
        child=serializers.FloatField(), required=False, help_text="By the stage’s name."
    )
    experts = ids(required=False, help_text="The annotators who judge the experts’ stages.")


@operation(Role.LEAD, reply=TrainingShape)
def get_training(call: Call) -> dict[str, Any]:
    """Read the training’s settings, and everyone’s score."""
    return _training(call.project)


@operation(Role.LEAD, body=TrainingSettingsShape, reply=TrainingShape)
def update_training(call: Call) -> dict[str, Any]:
    """Turn training on or off, or change its pass mark.

    First import texts with `for_training`, and answer their items.
    """
    data = checked(TrainingForm(_training_settings(call.project) | call.data))
    training.configure(call.project, **data)
    return _training(call.project)


@operation(Role.LEAD, query=PageQuery, reply=TrainingItemShape)
def list_training_items(call: Call) -> QuerySet[Item]:
    """List the items of the training texts, with their answers."""
    return with_texts(training.items(call.project).select_related("gold__ruling"))


@operation(Role.LEAD, body=AnswerShape, reply=TrainingItemShape)
def answer_training_item(call: Call, id: int) -> Item:
    """Give a training item its answer, and the `reason` that trainees read after their own."""
    item = get_object_or_404(training.items(call.project), pk=id)
    rulings.answer(item, call.member, **checked(AnswerForm(call.data)))
    return training.items(call.project).get(pk=id)


@operation(Role.LEAD, reply=TrainingShape)
def admit_trainee(call: Call, id: int) -> dict[str, Any]:
    """Let an annotator begin work, whatever their score."""
    training.admit(get_object_or_404(assignment.annotators(call.project), pk=id))
    return _training(call.project)


@operation(Role.LEAD, reply=TrainingShape)
def restart_training(call: Call, id: int) -> dict[str, Any]:
    """Have an annotator take the training again."""
    training.restart(get_object_or_404(assignment.annotators(call.project), pk=id))
    return _training(call.project)


@operation(Role.LEAD, reply=TieBreakShape)
def get_tie_break(call: Call) -> dict[str, Any]:
    """Read how the tie-break stands. The agreement job finds ties, a moment after a change."""
    return _tie_break(call.project)


@operation(Role.LEAD, body=TieBreakSettingsShape, reply=TieBreakShape)
def update_tie_break(call: Call) -> dict[str, Any]:
    """Send ties to a third annotator. `deciding` names the fields in which a difference counts."""
    data = changed(partial(TieBreakForm, call.project), call.data)
    tiebreak.configure(call.project, is_on=data["is_on"], fields=data["deciding"])
    return _tie_break(call.project)


@operation(Role.LEAD, reply=RepeatShape)
def get_repeat(call: Call) -> dict[str, Any]:
    """Read which documents are labelled a second time by the same people."""
    return _repeat(call.project)


@operation(Role.LEAD, body=RepeatShape, reply=RepeatShape)
def update_repeat(call: Call) -> dict[str, Any]:
    """Choose the documents to repeat, and the wait."""
    data = checked(RepeatForm(call.project, _repeat(call.project) | call.data))
    repeats.configure(call.project, data["documents"], data["wait_days"])
    return _repeat(call.project)


@operation(Role.LEAD, reply=StagesShape)
def get_stages(call: Call) -> dict[str, Any]:
    """Read the confidence that an item needs to pass each stage, and who the experts are."""
    return _stages(call.project)


@operation(Role.LEAD, body=StagesShape, reply=StagesShape)
@transaction.atomic
def update_stages(call: Call) -> dict[str, Any]:
    """Change thresholds or experts."""
    project = call.project
    if not project.scheme.stages:
        raise Refused("This project’s scheme has no stages.")
    thresholds = changed(partial(ThresholdsForm, project), call.data.pop("thresholds", {}))
    checked(experts := filled(partial(ExpertsForm, project), call.data))
    lifecycle.configure(project, thresholds=thresholds)
    stages.appoint_experts(project, experts.chosen())
    return _stages(project)


def _training_settings(project: Project) -> dict[str, Any]:
    round = project.round(Round.Kind.TRAINING)
    return {"is_on": round.is_on, "pass_mark": round.pass_mark}


def _training(project: Project) -> dict[str, Any]:
    trainees = [
        vars(training.score(each))
        | {"member": each.pk, "is_admitted": bool(each.passed_training_at)}
        for each in assignment.annotators(project)
        if not each.reviews
    ]
    return _training_settings(project) | {"trainees": trainees}


def _tie_break(project: Project) -> dict[str, Any]:
    return current(TieBreakForm(project, None)) | vars(tiebreak.standing(project))


def _repeat(project: Project) -> dict[str, Any]:
    chosen = repeats.documents(project).order_by("pk").values_list("pk", flat=True)
    return {"wait_days": project.round(Round.Kind.REPEAT).wait_days, "documents": list(chosen)}


def _stages(project: Project) -> dict[str, Any]:
    thresholds = current(ThresholdsForm(project, None))
    return {"thresholds": thresholds} | current(ExpertsForm(project, None))

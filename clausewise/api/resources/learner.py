from typing import Any

from rest_framework import serializers

from annotation.importing import predictions
from annotation.learner import doubts, upkeep
from annotation.learner.results import Source
from annotation.models import Learner, Member, Role
from annotation.projects import lifecycle
from annotation.projects.access import REVIEWERS
from annotation.work import blind, second_looks
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, whole_number
from clausewise.api.resources.members import MemberShape
from jobs import queue


class LearnerResultShape(Shape):
    question = serializers.CharField(help_text="A field, or FIELD:LABEL for a label of a set.")
    source = serializers.ChoiceField([each.value for each in Source])  # type: ignore[assignment]
    items = serializers.IntegerField()
    accuracy = serializers.FloatField(help_text="On documents that it did not train on.")
    baseline = serializers.FloatField(help_text="Of always giving the commonest label.")
    beats_baseline = serializers.BooleanField()


class LearnerShape(Shape):
    is_on = serializers.BooleanField()
    job = serializers.IntegerField(allow_null=True, help_text="The latest training.")
    results = LearnerResultShape(many=True)


class LearnerSettingsShape(Shape):
    is_on = serializers.BooleanField(help_text="True also trains it again.")


class DoubtShape(Shape):
    item = serializers.IntegerField()
    document = serializers.CharField()
    begin = serializers.IntegerField()
    end = serializers.IntegerField()
    field = serializers.CharField()
    given = serializers.CharField()
    suggested = serializers.CharField()
    doubt = serializers.FloatField(help_text="1 less the chance that the learner gives the labels.")


class OutlookShape(Shape):
    budget = serializers.IntegerField()
    looks = serializers.IntegerField()
    mistakes = serializers.FloatField(help_text="Left among the items with one judgment.")
    lowest = serializers.FloatField()
    highest = serializers.FloatField()


class SecondLooksSettingsShape(Shape):
    is_on = serializers.BooleanField(required=False)
    sample_share = whole_number(1, most=100, required=False, help_text="In percent.")
    budget = whole_number(0, most=100, required=False, help_text="In percent of the other items.")


class SecondLooksShape(SecondLooksSettingsShape):
    waiting = serializers.IntegerField()
    sampled = serializers.IntegerField()
    doubted = serializers.IntegerField()
    outlooks = OutlookShape(many=True)


@operation(Role.LEAD, reply=LearnerShape)
def get_learner(call: Call) -> dict[str, Any]:
    """Read how accurate the project’s learner is."""
    return _state(call)


@operation(Role.LEAD, body=LearnerSettingsShape, reply=LearnerShape)
def update_learner(call: Call) -> dict[str, Any]:
    """Turn the learner on or off."""
    if call.data["is_on"]:
        upkeep.start(call.project, afresh=True)
    else:
        upkeep.stop(call.project)
    return _state(call)


@operation(Role.LEAD, reply=MemberShape, is_slow=True)
def store_learner_labels(call: Call) -> Member:
    """Store the learner’s labels as those of a model, to be scored like any other."""
    return predictions.store_learner(call.project)


@operation(*REVIEWERS, query=PageQuery, reply=DoubtShape, is_slow=True)
def list_doubts(call: Call) -> list[doubts.DoubtedItem]:
    """List the labelled items that you may see, the most doubted first."""
    return doubts.ranked(call.project, blind.items_for(call.member))


@operation(Role.LEAD, reply=SecondLooksShape)
def get_second_looks(call: Call) -> dict[str, Any]:
    """Read how second looks stand, and how many mistakes each budget would leave."""
    return _second_look_settings(call) | vars(second_looks.standing(call.project))


@operation(Role.LEAD, body=SecondLooksSettingsShape, reply=SecondLooksShape, is_slow=True)
def update_second_looks(call: Call) -> dict[str, Any]:
    """Turn second looks on or off, or change their sample or budget.

    In a large project, a job then gives the passages their overlap.
    """
    lifecycle.configure_second_looks(call.project, **_second_look_settings(call) | call.data)
    return _second_look_settings(call) | vars(second_looks.standing(call.project))


def _second_look_settings(call: Call) -> dict[str, Any]:
    round = second_looks.round_of(call.project)
    return {"is_on": round.is_on, "budget": round.budget, "sample_share": call.project.sample_share}


def _state(call: Call) -> dict[str, Any]:
    job = queue.latest(upkeep.JOB, call.project.pk)
    return {
        "is_on": Learner.objects.filter(project=call.project).exists(),
        "job": job and job.pk,
        "results": upkeep.results(call.project),
    }

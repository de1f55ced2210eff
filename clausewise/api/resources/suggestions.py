from typing import Any

from rest_framework import serializers

from annotation.models import Project, Role
from annotation.suggestions import offering, sample
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape, whole_number
from common.errors import Refused


class EstimateShape(Shape):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class EffectShape(Shape):
    measure = serializers.CharField(help_text="seconds, follows, alpha or share.")
    label = serializers.CharField(help_text="Of a share.")  # type: ignore[assignment]
    shown = EstimateShape()
    withheld = EstimateShape()
    difference = EstimateShape()


class EffectsShape(Shape):
    field = serializers.CharField()
    shown = serializers.IntegerField(help_text="Judgments.")
    withheld = serializers.IntegerField()
    effects = EffectShape(many=True)


class SuggestionsShape(Shape):
    is_on = serializers.BooleanField()
    model = serializers.CharField(help_text="Empty for the learner.")
    unaided_share = serializers.IntegerField(allow_null=True)
    agreement_share = serializers.IntegerField(help_text="The percentage of items that counts.")
    comparison = EffectsShape(allow_null=True)


class SuggestionSettingsShape(Shape):
    is_on = serializers.BooleanField()
    model = serializers.CharField(
        required=False, allow_blank=True, help_text="A model’s name, or empty for the learner."
    )
    unaided_share = whole_number(0, required=False, help_text="Percent of items that get none.")


@operation(Role.LEAD, reply=SuggestionsShape, is_slow=True)
def get_suggestions(call: Call) -> dict[str, Any]:
    """Read whether annotators get suggestions, and what those did."""
    return state(call.project)


@operation(Role.LEAD, body=SuggestionSettingsShape, reply=SuggestionsShape, is_slow=True)
def update_suggestions(call: Call) -> dict[str, Any]:
    """Turn suggestions on or off, for batches that are taken from now on."""
    if call.data.pop("is_on"):
        offering.turn_on(call.project, call.data.get("model"), call.data.get("unaided_share"))
    elif call.data:
        raise Refused("A model and a share can be set only with is_on true.")
    else:
        offering.turn_off(call.project)
    return state(call.project)


def state(project: Project) -> dict[str, Any]:
    from agreement.analysis import suggestion_effects  # brings NumPy

    return {
        "is_on": project.suggests,
        "model": project.suggesting_model,
        "unaided_share": project.unaided_share,
        "agreement_share": sample.share(project),
        "comparison": suggestion_effects.of(project),
    }

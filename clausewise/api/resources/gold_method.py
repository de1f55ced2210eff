from typing import Any

from rest_framework import serializers

from agreement import background, estimates
from agreement.forms.gold import MethodForm
from annotation.models import Role, Task
from annotation.projects import tasks
from clausewise.api.forms import FormShape, checked
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape
from clausewise.api.resources.tasks import TaskShape


class MethodChoiceShape(FormShape):
    form = MethodForm


class GoldMethodShape(Shape):
    method = serializers.ChoiceField(estimates.Method.values)
    threshold = serializers.FloatField(help_text="The confidence that the weighted vote needs.")
    methods = serializers.ListField(child=serializers.CharField(), help_text="Those that fit.")


@operation(Role.LEAD, reply=GoldMethodShape)
def get_gold_method(call: Call) -> dict[str, Any]:
    """Read how judgments become gold."""
    return {
        "method": estimates.method_in_use(call.project).value,
        "threshold": call.project.threshold(),
        "methods": [each.value for each in estimates.methods_for(call.project.scheme)],
    }


@operation(Role.LEAD, body=MethodChoiceShape, reply=TaskShape, status=202)
def apply_gold_method(call: Call) -> Task:
    """Make gold by a method. No method replaces a ruling.

    The task’s result has `with_gold`, the number of items that then have gold.
    """
    return tasks.start(call.member, background.apply_gold, checked(MethodForm(call.data)))


@operation(Role.LEAD, body=MethodChoiceShape, reply=TaskShape, status=202)
def preview_gold_method(call: Call) -> Task:
    """Work out what a method would do, and change nothing.

    The task’s result counts items as `with_gold`, `unsettled`, `gained`, `lost` and `altered`.
    It has `labels` and `examples`, each before and after, the weighted vote’s `confidence` in ten
    bins, and of a model `converged` and `reliability`, by field and member id.
    """
    return tasks.start(call.member, background.preview_gold, checked(MethodForm(call.data)))

from typing import Any

from rest_framework import serializers

from agreement.forms.rounds import ModelLabelsForm
from annotation.importing import model_labels
from annotation.models import Role
from clausewise.api.forms import FormShape, checked
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape


class ModelTableShape(FormShape):
    form = ModelLabelsForm
    table = serializers.ListField(child=serializers.FileField(), min_length=1)


class StoredLabelsShape(Shape):
    labels = serializers.IntegerField()


@operation(Role.LEAD, body=ModelTableShape, takes_files=True, reply=StoredLabelsShape, is_slow=True)
def upload_model_labels(call: Call) -> dict[str, Any]:
    """Store tables of labels under a model’s name."""
    data = checked(ModelLabelsForm(call.data, call.request.FILES))
    return {"labels": model_labels.import_tables(call.project, data["name"], *data["table"])}

from functools import partial

from rest_framework import serializers

from annotation.forms.projects import MAX_SCHEME_BYTES
from annotation.forms.repair import MergeLabelsForm, NewLabelForm, RenameForm
from annotation.models import Project, Role, Task
from annotation.projects import tasks
from annotation.repair import actions, merging, relabelling, rescheming
from annotation.schemes import Scheme, editing
from clausewise.api.forms import FormShape, changed, checked
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape
from clausewise.api.resources.projects import SchemeShape
from clausewise.api.resources.tasks import TaskShape
from common.errors import Refused

BUILDS_ON = "The scheme’s `fingerprint`, as you read it."


class SchemeChangeShape(Shape):
    scheme_source = serializers.CharField(trim_whitespace=False, max_length=MAX_SCHEME_BYTES)
    builds_on = serializers.CharField(help_text=BUILDS_ON)


class NewLabelShape(FormShape):
    form = NewLabelForm
    field = serializers.CharField()


class RenamingShape(FormShape):
    form = RenameForm


class LabelPairShape(FormShape):
    form = MergeLabelsForm


class LabelMergeShape(LabelPairShape):
    builds_on = serializers.CharField(help_text=BUILDS_ON)


class MergePreviewShape(Shape):
    judgments = serializers.IntegerField()
    gold = serializers.IntegerField()
    rulings = serializers.IntegerField()
    settled = serializers.IntegerField(help_text="Disputes that the merge would end.")


@operation(Role.LEAD, body=SchemeChangeShape, reply=SchemeShape, is_slow=True)
def replace_scheme(call: Call) -> Scheme:
    """Replace the scheme file. A change that the stored labels do not fit is refused."""
    source = call.data["scheme_source"].replace("\r\n", "\n")
    rescheming.replace(call.project, source, call.data["builds_on"])
    return _scheme(call)


@operation(Role.LEAD, body=NewLabelShape, reply=SchemeShape, status=201)
def add_label(call: Call) -> Scheme:
    """Offer one more label in a field."""
    scheme, field = call.project.scheme, call.data.pop("field")
    if field not in (known := editing.labels_in(scheme)):
        raise Refused(f"No field “{field}” has labels. These do: {', '.join(known) or 'none'}.")
    data = changed(partial(NewLabelForm, scheme, known[field]), call.data)
    relabelling.add(call.project, field, **data)
    return _scheme(call)


@operation(Role.LEAD, body=RenamingShape, reply=TaskShape, status=202)
def rename_label(call: Call) -> Task:
    """Rename the label `old`, in the scheme and in all that was stored with it."""
    return tasks.start(call.member, actions.rename_label, checked(RenameForm(call.data)))


@operation(Role.LEAD, query=LabelPairShape, reply=MergePreviewShape, is_slow=True)
def preview_label_merge(call: Call) -> merging.Preview:
    """Count what merging the label `old` into `new` would change."""
    return merging.Merge(call.project, **checked(MergeLabelsForm(call.data))).preview()


@operation(Role.LEAD, body=LabelMergeShape, reply=TaskShape, status=202)
def merge_labels(call: Call) -> Task:
    """Merge the label `old` into `new`. It cannot be undone."""
    data = checked(MergeLabelsForm(call.data)) | {"builds_on": call.data["builds_on"]}
    return tasks.start(call.member, actions.merge_labels, data)


def _scheme(call: Call) -> Scheme:
    call.member.project = Project.objects.get(pk=call.project.pk)
    return call.project.scheme

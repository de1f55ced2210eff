from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation import exporting
from annotation.models import ExportFile, Role
from annotation.views.exports import file_response
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape
from clausewise.api.resources.jobs import JobShape, about_the_job
from common.errors import Refused


class ExportOptionsShape(Shape):
    format = serializers.ChoiceField(list(exporting.FORMATS))
    content = serializers.ChoiceField(list(exporting.CONTENTS), default="judgments")
    layout = serializers.ChoiceField(exporting.LAYOUTS, default="long")
    anonymous = serializers.BooleanField(default=False, help_text="Replace names with codes.")
    comments = serializers.BooleanField(
        default=False, help_text="Keep comments and reasons, though it is anonymous."
    )


class ExportShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    options = ExportOptionsShape()
    state = serializers.ChoiceField(ExportFile.State.values)
    size = serializers.IntegerField(help_text="In bytes, once it is done.")
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="What was left out, or why it failed."
    )
    requested_at = serializers.DateTimeField()
    job = JobShape(allow_null=True, read_only=True)

    def to_representation(self, file: ExportFile) -> dict[str, Any]:
        return super().to_representation(file) | about_the_job(exporting.status(file), "notes")


@operation(Role.LEAD, query=PageQuery, reply=ExportShape)
def list_exports(call: Call) -> QuerySet[ExportFile]:
    """List your exports of the last week, the latest first."""
    return _own(call)


@operation(Role.LEAD, body=ExportOptionsShape, reply=ExportShape, status=202)
def start_export(call: Call) -> ExportFile:
    """Have a worker write a file of the labels that you may see.

    Read the export until its state is no longer `pending`, then download it.
    """
    return exporting.start(call.member, **call.data)


@operation(Role.LEAD, reply=ExportShape)
def get_export(call: Call, id: int) -> ExportFile:
    """Read how an export stands."""
    return get_object_or_404(_own(call), pk=id)


@operation(Role.LEAD)
def download_export(call: Call, id: int) -> StreamingHttpResponse:
    """Download a finished export."""
    file = get_object_or_404(_own(call), pk=id)
    if file.state != ExportFile.State.DONE:
        raise Refused("This export is not done. Read it to see how it stands.")
    return file_response(file)


def _own(call: Call) -> QuerySet[ExportFile]:
    """An archive that a page has asked for has other options, and a route of its own."""
    return exporting.files_of(call.member).filter(options__has_key="content")

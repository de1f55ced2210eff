from django.http import FileResponse
from rest_framework import serializers

from annotation.models import Project, Role
from clausewise import archive
from clausewise.api.operations import ANY_ACCOUNT, AccountCall, Call, operation
from clausewise.api.parsing import Shape
from clausewise.api.resources.projects import ProjectShape
from clausewise.views.archives import archive_response


class ArchiveShape(Shape):
    archive = serializers.FileField()
    name = serializers.CharField(default="", max_length=200, help_text="In place of its own.")


class ArchiveQuery(Shape):
    worker_ids = serializers.BooleanField(
        default=False, help_text="Include crowd workers’ ids on their platform."
    )


@operation(Role.LEAD, query=ArchiveQuery, is_slow=True)
def download_archive(call: Call) -> FileResponse:
    """Download the whole project as a zip that another server can open."""
    return archive_response(call.member, **call.data)


@operation(
    *ANY_ACCOUNT,
    body=ArchiveShape,
    takes_files=True,
    reply=ProjectShape,
    status=201,
    creates_project=True,
)
def open_archive(call: AccountCall) -> Project:
    """Make a new project from an archive, with you as its lead.

    You must be the administrator, or lead a project already.
    """
    file = call.data["archive"]
    return archive.restore(file, file.name, name=call.data["name"], lead=call.user)

"""Download a project as an archive, and open one."""

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from accounts.access import for_users_who
from accounts.http import SignedInRequest, posted
from annotation.models import Member, Role
from annotation.projects import lifecycle, sizes
from annotation.projects.access import for_roles
from clausewise import archive
from clausewise.archive import offering
from corpora.formats import BadInput


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        help_text="The zip that a project’s Export page gives as its archive."
    )


@for_users_who(lifecycle.may_create)
def open_archive(request: SignedInRequest) -> HttpResponse:
    form = ArchiveForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["archive"]
        try:
            return redirect("people", archive.restore(file, file.name, lead=request.user).slug)
        except BadInput as error:
            form.add_error("archive", str(error))
    return render(request, "open_archive.html", {"form": form})


@for_roles(Role.LEAD)
def download_archive(request: HttpRequest, member: Member) -> HttpResponseBase:
    worker_ids = request.GET.get("worker_ids") == "true"
    if sizes.is_small(member.project):
        return archive_response(member, worker_ids=worker_ids)
    offering.start(member, worker_ids)
    messages.success(request, "The archive is being written. It appears among your recent exports.")
    return redirect("export", member.project.slug)


def archive_response(member: Member, *, worker_ids: bool) -> FileResponse:
    file = offering.written(member, worker_ids)
    return FileResponse(file, as_attachment=True, filename=offering.name_for(member))

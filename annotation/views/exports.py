import json
import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from accounts.http import posted
from annotation import exporting
from annotation.forms.exports import ExportForm
from annotation.models import ExportFile, Member, Role
from annotation.projects.access import for_roles
from annotation.work import blind
from common.errors import Refused
from common.lanes import slow_lane

RECENT = 10


@for_roles(Role.LEAD)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    form = ExportForm(posted(request), member.project.scheme)
    if form.is_valid():
        try:
            exporting.start(member, **form.cleaned_data)
            return redirect("export", member.project.slug)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    recent = [exporting.status(file) for file in exporting.files_of(member)[:RECENT]]
    tables = [each.file.options for each in recent if "content" in each.file.options]
    if tables and not form.is_bound:
        form.initial = tables[0]
    context = {"form": form, "recent": recent, "hidden": blind.owed_items(member).count()}
    context["has_workers"] = member.project.members.filter(is_worker=True).exists()
    return render(request, "annotation/export.html", {"tab": "export", **context})


@for_roles(Role.LEAD)
def progress(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    status = exporting.status(get_object_or_404(exporting.files_of(member), pk=pk))
    return render(request, "annotation/export_status.html", {"status": status})


@for_roles(Role.LEAD)
def fetch(request: HttpRequest, member: Member, pk: int) -> StreamingHttpResponse:
    done = exporting.files_of(member).filter(state=ExportFile.State.DONE)
    return file_response(get_object_or_404(done, pk=pk))


def file_response(file: ExportFile) -> StreamingHttpResponse:
    writer = exporting.FORMATS.get(file.options["format"])
    return StreamingHttpResponse(
        exporting.pieces(file),
        content_type=writer.content_type if writer else "application/zip",
        headers={
            "Content-Disposition": content_disposition_header(True, file.name),
            "Content-Length": file.size,
        },
    )


@for_roles(Role.LEAD)
def download(request: HttpRequest, member: Member, content: str, format: str) -> FileResponse:
    """Written whole before it is sent, so that a refusal or a note can still be given."""
    if content not in exporting.CONTENTS or format not in exporting.FORMATS:
        raise Http404
    options = exporting.Options(format, content, request.GET.get("layout", "long"))
    anonymous, comments = (request.GET.get(name) == "true" for name in ("anonymous", "comments"))
    export = exporting.Export(member.project, member, anonymous, comments=comments)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        with slow_lane():
            file.writelines(exporting.write(export, options))
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return FileResponse(
        file,
        as_attachment=True,
        filename=options.file_name(member.project, anonymous=export.anonymous),
        content_type=options.writer.content_type,
        headers={"Export-Notes": json.dumps(export.notes)},
    )

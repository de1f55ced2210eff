"""The views import `agreement.reports` late, because it brings NumPy."""

from pathlib import PurePath
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header, urlencode
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from agreement import background, preparations
from annotation.models import Member, Role
from annotation.projects.access import REVIEWERS, for_roles
from annotation.views import waiting

FILE_KINDS = {
    ".tex": ("LaTeX", "application/x-tex; charset=utf-8"),
    ".md": ("Markdown", "text/markdown; charset=utf-8"),
    ".html": ("HTML", "text/html; charset=utf-8"),
    ".csv": ("CSV", "text/csv; charset=utf-8"),
    ".json": ("JSON", "application/json"),
    ".txt": ("Text", "text/plain; charset=utf-8"),
    ".svg": ("SVG", "image/svg+xml"),
}


@for_roles(*REVIEWERS)
@waiting.may_wait("Writing the report")
def page(request: HttpRequest, member: Member) -> HttpResponse:
    from agreement import reports

    keys = waiting.answer(request, member, preparations.metadata_keys).content
    options = _options(request.GET, reports.usual_among(keys))
    answer = waiting.answer(request, member, preparations.paper, **options)
    # With this, a download has the figures that the page shows, or later ones.
    query = options | {waiting.SINCE: waiting.stamp(answer.began_at)}
    frozen = member.project.frozen_reports.select_related("author").order_by("-pk")
    context = {
        "tab": "dashboard",
        "answer": answer,
        "options": options,
        "document": answer.content,
        "keys": keys,
        "query": urlencode({key: value or "" for key, value in query.items()}),
        "formats": [
            (format, file, FILE_KINDS[PurePath(file).suffix][0])
            for format, file in reports.FILE_NAMES.items()
        ],
        "frozen": [(each, sorted(f for f in each.files if f.endswith(".svg"))) for each in frozen],
    }
    return render(request, "agreement/report/page.html", context)


@for_roles(*REVIEWERS)
@waiting.may_wait("Writing the file", is_download=True)
def download(request: HttpRequest, member: Member, format: str) -> HttpResponse:
    from agreement import reports

    if format in reports.RENDERERS:
        content = _paper(request, member)
    elif format in reports.FOR_PROGRAMS:
        options = _options(request.GET, "")
        content = waiting.answer(request, member, preparations.figures, **options).content
    else:
        raise Http404
    name = f"{member.project.slug}-{reports.FILE_NAMES[format]}"
    return attachment(name, content["files"][format])


@for_roles(*REVIEWERS)
@waiting.may_wait("Drawing the chart", is_download=True)
def chart(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    files = {each["file_name"]: each["bars"]["svg"] for each in _paper(request, member)["charts"]}
    return _one_of(files, name, member.project.slug)


@for_roles(Role.LEAD)
@require_POST
def freeze(request: HttpRequest, member: Member) -> HttpResponse:
    asked = _options(request.POST) | {"name": request.POST.get("name", "")}
    return waiting.carry_out(request, member, background.freeze_report, **asked)


@for_roles(*REVIEWERS)
def frozen_file(request: HttpRequest, member: Member, pk: int, name: str) -> HttpResponse:
    frozen = get_object_or_404(member.project.frozen_reports, pk=pk)
    return _one_of(frozen.files, name, slugify(f"{member.project.slug} {frozen.name}"))


def _paper(request: HttpRequest, member: Member) -> Any:
    from agreement import reports

    keys = waiting.answer(request, member, preparations.metadata_keys).content
    options = _options(request.GET, reports.usual_among(keys))
    return waiting.answer(request, member, preparations.paper, **options).content


def _options(query: QueryDict, by: str | None = None) -> dict[str, Any]:
    return {"by": query.get("by", by), "drop_problems": bool(query.get("drop_problems"))}


def _one_of(files: dict[str, str], name: str, prefix: str) -> HttpResponse:
    if name not in files:
        raise Http404
    return attachment(f"{prefix}-{name}", files[name])


def attachment(name: str, text: str) -> HttpResponse:
    return HttpResponse(
        text,
        content_type=FILE_KINDS[PurePath(name).suffix][1],
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )

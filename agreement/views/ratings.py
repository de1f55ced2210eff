"""The analyses of ratings. `agreement.reports` is imported late, because it brings NumPy."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agreement import preparations
from agreement.figures.shapes import Group
from agreement.models import FrequencyTable
from agreement.ratings import frequencies, histograms
from agreement.ratings.sample import scales_of
from annotation.models import Member, Role
from annotation.projects.access import REVIEWERS, for_roles
from annotation.schemes import Scheme
from annotation.views import waiting
from common.errors import Refused
from corpora.formats import SourceFile


@for_roles(*REVIEWERS)
@waiting.may_wait("Analysing the ratings")
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not scales_of(project.scheme):
        raise Http404
    answer = waiting.answer(request, member, preparations.rating_analyses)
    context = {
        "tab": "dashboard",
        "answer": answer,
        **answer.content,
        "frequencies": FrequencyTable.objects.filter(project=project).defer("counts").first(),
        "has_spans": bool(project.scheme.in_layer("spans")),
        "lacks_syntax": project.documents.in_corpus().filter(version__parse=None).exists(),
    }
    return render(request, "agreement/ratings.html", context)


@for_roles(Role.LEAD)
@require_POST
def set_frequencies(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not scales_of(project.scheme):
        raise Http404
    if "remove" in request.POST:
        frequencies.remove(project)
        messages.success(request, "Tf-idf now uses the documents of this project.")
    elif upload := request.FILES.get("table"):
        file = SourceFile(upload.name or "table", upload.read(frequencies.MAX_BYTES + 1))
        table = frequencies.store(project, file, request.POST.get("documents", ""))
        messages.success(request, f"Tf-idf now uses {table.file_name}.")
    else:
        raise Refused("Choose a table of document frequencies.")
    return redirect("ratings", project.slug)


def on_dashboard(scheme: Scheme, group: Group) -> dict[str, Any]:
    if not (scales := scales_of(scheme)):
        return {}
    from agreement.reports import ratings

    counts = group.get("histograms", {})
    found = [each for scale in scales for each in histograms.of(scheme, scale, counts)]
    return {"has_scale": True, "histograms": ratings.charts(found)}

"""The analyses of ratings. `agreement.reports` is imported late, because it brings NumPy."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agreement import preparations
from agreement.models import FrequencyTable
from agreement.ratings import frequencies
from agreement.ratings.sample import scales_of
from annotation.models import Member, Project, Role
from annotation.projects.access import REVIEWERS, for_roles
from annotation.views import waiting
from common.errors import Refused
from corpora.formats import SourceFile

# Histograms read the judgments, which a dashboard that redraws itself can afford only so far.
MAX_ITEMS_ON_DASHBOARD = 5000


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


def on_dashboard(project: Project, judged: int, genre: str) -> dict[str, Any]:
    if not scales_of(project.scheme):
        return {}
    if genre or judged > MAX_ITEMS_ON_DASHBOARD:
        return {"has_scale": True}
    from agreement.ratings import catalogue
    from agreement.reports import ratings

    return {"has_scale": True, "histograms": ratings.charts(catalogue.histograms(project))}

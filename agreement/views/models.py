from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.http import posted
from agreement import kinds, preparations
from agreement.figures.figure import Figure
from agreement.figures.shapes import figures_in
from agreement.forms.models import AppraisalForm
from agreement.forms.rounds import ModelLabelsForm
from agreement.reports import field_tables
from agreement.views.rounds import from_snapshot
from annotation.importing import model_labels
from annotation.models import Member, Project, Role
from annotation.projects import lifecycle, sizes
from annotation.projects.access import for_roles
from annotation.views import waiting
from common.hints import without_options
from corpora.formats import BadInput


@for_roles(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    if "HX-Request" in request.headers:
        return render(request, "agreement/appraisal.html", _appraisal(request, member))
    project, sets = member.project, "alt_test_epsilon" in request.POST
    settings = AppraisalForm(project, request.POST if sets else None)
    if settings.is_valid():
        lifecycle.configure(project, **settings.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("models", project.slug)
    form = ModelLabelsForm() if sets else ModelLabelsForm(posted(request), request.FILES or None)
    if form.is_valid() and not sizes.is_small(project):
        model_labels.start_uploads(project, form.cleaned_data["name"], *form.cleaned_data["table"])
        messages.success(
            request, "The labels are being imported. Their scores follow under Models."
        )
        return redirect("texts", project.slug)
    if form.is_valid() and (done := _add_labels(project, form)):
        messages.success(request, done)
        return redirect("models", project.slug)
    context = {
        "tab": "assignment",
        "form": form,
        "settings": settings,
        "table": field_tables.by_field(project.scheme, from_snapshot(project, "models")),
        "people": field_tables.by_field(project.scheme, _between_people(project)),
        "measure": field_tables.title(project.scheme),
    }
    return render(request, "agreement/models.html", context | _appraisal(request, member))


def _add_labels(project: Project, form: ModelLabelsForm) -> str | None:
    name, files = form.cleaned_data["name"], form.cleaned_data["table"]
    try:
        count = model_labels.import_tables(project, name, *files)
    except BadInput as error:
        for problem in error.problems[:50]:
            form.add_error("table", without_options(str(problem)))
        return None
    return f"{name} has {count:,} labels. Its scores follow in a moment."


def _appraisal(request: HttpRequest, member: Member) -> dict[str, Any]:
    """The page's forms do not wait for it."""
    if not member.project.members.filter(kind=Member.Kind.MODEL).exists():
        return {"answer": None, "again": ""}
    return waiting.part(request, member, "Testing the models", preparations.appraisal)


def _between_people(project: Project) -> list[Figure]:
    figures = []
    for whole in from_snapshot(project, "groups")[:1]:
        figures += figures_in(whole)
        figures += [f for kind in kinds.in_scheme(project.scheme) for f in kind.figures(whole)]
    return [figure for figure in figures if figure["n"]]

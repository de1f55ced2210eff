from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.dateparse import parse_datetime
from django.views.decorators.http import require_POST

from accounts.http import posted
from annotation import preparations
from annotation.forms import genres_of
from annotation.forms.assigning import AssigneesForm, AssignmentSettingsForm, GenreForm
from annotation.models import Assignment, Member, Project, Role
from annotation.projects.access import back, for_roles
from annotation.repair import actions
from annotation.views import waiting
from annotation.work import assignment


@for_roles(Role.LEAD)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    if "HX-Request" in request.headers:
        return render(request, "annotation/pace.html", _pace(request, member))
    project = member.project
    form = AssignmentSettingsForm(posted(request), instance=Project.objects.get(pk=project.pk))
    if form.is_valid():
        return waiting.configure(request, member, actions.save_assignment, form.cleaned_data)
    by_hand = Assignment.objects.filter(member__project=project)
    context = {
        "tab": "assignment",
        "form": form,
        **_pace(request, member),
        "genres": [_genre_form(project, name) for name in genres_of(project)],
        "by_document": by_hand.exclude(document=None)
        .select_related("document", "member")
        .order_by("document__name", "member__name"),
    }
    return render(request, "annotation/assignment.html", context)


@for_roles(Role.LEAD)
@require_POST
def genre(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    data = GenreForm(project, request.POST).checked()
    data["people"] = [each.pk for each in data["people"]]
    return waiting.carry_out(request, member, actions.save_genre, **data)


@for_roles(Role.LEAD)
@require_POST
def document(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    chosen = get_object_or_404(member.project.documents.in_corpus(), pk=pk)
    people = AssigneesForm(member.project, request.POST).checked()["people"]
    assignment.assign(member.project, people, document=chosen)
    messages.success(request, "The assignment is saved.")
    return back(request)


def _pace(request: HttpRequest, member: Member) -> dict[str, Any]:
    found = waiting.part(request, member, "Measuring the pace", preparations.paces)
    for each in found.get("paces", ()):
        each["last_submitted_at"] = parse_datetime(each["last_submitted_at"] or "")
    return found


def _genre_form(project: Project, name: str) -> GenreForm:
    form = GenreForm.of(project, name, None)
    form.fields["overlap"].widget.attrs.update(
        {"placeholder": project.overlap, "aria-label": f"Overlap of {name}"}
    )
    return form

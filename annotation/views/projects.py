from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import for_users_who
from accounts.http import SignedInRequest, posted
from annotation import example, schemes
from annotation.forms.projects import NewProjectForm, SettingsForm
from annotation.models import Member, Project, Role
from annotation.projects import deletion, lifecycle, members
from annotation.projects.access import EVERYONE, for_roles
from annotation.repair import actions
from annotation.views import waiting
from common.errors import Refused
from common.languages import reading, translated
from common.translation import tr


@translated
def home(request: SignedInRequest) -> HttpResponse:
    roles = {member.project_id: member.roles for member in request.user.memberships.all()}
    listed = lifecycle.visible_to(request.user).order_by("-pk")
    context = {
        "projects": [(project, roles.get(project.pk, [])) for project in listed],
        "deleted": deletion.restorable_by(request.user).order_by("-deleted_at"),
        "may_create": lifecycle.may_create(request.user),
    }
    return render(request, "annotation/home.html", context)


@for_users_who(lifecycle.may_create)
def new(request: SignedInRequest) -> HttpResponse:
    usual = "situation-entities"
    form = NewProjectForm(posted(request), request.FILES or None, initial={"scheme": usual})
    if form.is_valid():
        data = form.cleaned_data
        project = lifecycle.create(data["name"], data["own_scheme"] or data["scheme"], request.user)
        builds = form.data["scheme"] == form.FROM_FILES and not data["own_scheme"]
        return redirect(reverse("texts", args=[project.slug], query={"build": 1} if builds else {}))
    # The ticked one comes first, or it would lie below the edge of a laptop's screen.
    names = sorted(schemes.builtin_names(), key=lambda name: name != usual)
    offered = [schemes.builtin(name) for name in names]
    return render(request, "annotation/new_project.html", {"form": form, "schemes": offered})


@for_users_who(lifecycle.may_create)
@require_POST
def new_example(request: SignedInRequest) -> HttpResponse:
    return redirect("project", example.create(request.user).slug)


@for_roles(*EVERYONE)
def entrance(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(members.start_page(member))


@for_roles(Role.LEAD)
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    # The form writes on its instance even when invalid, so it gets a copy of its own.
    form = SettingsForm(posted(request), instance=Project.objects.get(pk=member.project_id))
    if form.is_valid():
        return waiting.configure(request, member, actions.save_settings, form.cleaned_data)
    return render(request, "annotation/settings.html", {"form": form, "tab": "settings"})


@for_roles(Role.LEAD)
@require_POST
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    deletion.delete(member.project, request.POST.get("name", ""))
    with reading(request):  # for the page that it is shown on
        messages.success(request, tr("“%(name)s” is deleted.", name=member.project.name))
    return redirect("home")


@translated
@require_POST
def restore(request: SignedInRequest, slug: str) -> HttpResponse:
    project = get_object_or_404(deletion.restorable_by(request.user), slug=slug)
    try:
        deletion.restore(project)
        messages.success(request, tr("“%(name)s” is back.", name=project.name))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("home")

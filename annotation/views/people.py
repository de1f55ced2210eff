from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts import invitations
from accounts.http import posted, public_url
from annotation.forms.people import InviteForm, MailForm, RolesForm, StateForm
from annotation.items import short_texts
from annotation.models import Batch, Crowd, Member, Project, Role
from annotation.projects import members, reclaiming
from annotation.projects.access import back, for_roles
from annotation.work import assignment, batches

NEW_LINK = "new_link"

BATCHES_PER_PAGE = 100


@for_roles(Role.LEAD)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    form = InviteForm(posted(request))
    if form.is_valid():
        return _show_link(request, *members.invite(member.project, **form.cleaned_data))
    team = members.listed(member.project).select_related("user", "invitation")
    context = {
        "tab": "people",
        "form": form,
        "sends_mail": settings.SENDS_MAIL,
        "people": team,
        "not_mailed": [each for each in team if invitations.has_failed(each.invitation)],
        "unclaimed": set(reclaiming.unclaimed(member.project)),
        "too_few": _has_too_few_annotators(member.project),
        "new_link": request.session.pop(NEW_LINK, None),
    }
    return render(request, "annotation/people.html", context)


@for_roles(Role.LEAD)
def person(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = _colleague(member, pk)
    form = RolesForm(posted(request), initial={"roles": shown.roles})
    if form.is_valid():
        members.set_roles(shown, form.cleaned_data["roles"])
        messages.success(request, f"The roles of {shown.name} are saved.")
        still_leads = shown != member or Role.LEAD in form.cleaned_data["roles"]
        return redirect("people" if still_leads else "project", member.project.slug)
    batches = shown.batches.order_by("state", "-pk")
    pages = Paginator(batches.values_list("pk", flat=True), BATCHES_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    context = {
        "tab": "people",
        "person": shown,
        "form": form,
        "colleagues": assignment.annotators(member.project).exclude(pk=shown.pk),
        "page": page,
        "batches": short_texts.for_a_list(batches.filter(pk__in=list(page))),
    }
    return render(request, "annotation/person.html", context)


@for_roles(Role.LEAD)
@require_POST
def new_link(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    invited = _colleague(member, pk)
    return _show_link(
        request, invited, members.issue_link(invited, **MailForm(request.POST).checked())
    )


@for_roles(Role.LEAD)
@require_POST
def reclaim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    former = _colleague(member, pk)
    if former != member:  # unless it was sent twice
        reclaiming.reclaim(member, former)
    messages.success(request, f"You are {former.name} in this project, with all that work.")
    return redirect("people", member.project.slug)


@for_roles(Role.LEAD)
@require_POST
def lift_blindness(request: HttpRequest, member: Member) -> HttpResponseBase:
    members.lift_blindness(member)
    return back(request)


@for_roles(Role.LEAD)
@require_POST
def reopen(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    batch = get_object_or_404(Batch, member__project=member.project, pk=pk)
    batches.reopen(batch)
    messages.success(request, f"The batch is back with {batch.member.name}.")
    return back(request)


@for_roles(Role.LEAD)
@require_POST
def reassign(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    batch = get_object_or_404(Batch, member__project=member.project, pk=pk)
    people = {str(each.pk): each for each in assignment.annotators(member.project)}
    successor = people.get(request.POST.get("to", ""))
    assignment.reassign(batch, successor)
    messages.success(request, f"The passage is with {successor.name if successor else 'the pool'}.")
    return back(request)


@for_roles(Role.LEAD)
@require_POST
def set_state(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    colleague = _colleague(member, pk)
    state = Member.State(StateForm(request.POST).checked()["state"])
    members.set_state(colleague, state)
    messages.success(request, f"{colleague.name} is now {state}.")
    leaving = colleague == member and state == Member.State.REMOVED
    return redirect("home") if leaving else redirect("people", member.project.slug)


def _has_too_few_annotators(project: Project) -> bool:
    """Without a crowd, no item would ever get all its judgments."""
    has_crowd = Crowd.objects.filter(project=project).exists()
    return not has_crowd and assignment.annotators(project).count() < project.overlap


def _colleague(member: Member, pk: int) -> Member:
    return get_object_or_404(members.listed(member.project), pk=pk)


def _show_link(request: HttpRequest, invited: Member, path: str) -> HttpResponse:
    if path:
        request.session[NEW_LINK] = {"name": invited.name, "url": public_url(request, path)}
    else:
        messages.success(request, f"The invitation is on its way to {invited.name}.")
    return redirect("people", invited.project.slug)

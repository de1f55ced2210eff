from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts import once
from annotation import schemes
from annotation.forms.projects import SchemeFileField
from annotation.models import Member, Role
from annotation.projects import tasks
from annotation.projects.access import for_roles
from annotation.repair import actions, rescheming
from annotation.views import waiting
from common.errors import Refused
from common.text import storable


@for_roles(Role.LEAD)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    refused = _refused(request, member)
    source = _posted_source(request) or refused.get("source") or rescheming.source_of(project)
    builds_on = (
        request.POST.get("builds_on") or refused.get("builds_on") or rescheming.fingerprint(project)
    )
    try:
        if "file" in request.FILES:
            source = SchemeFileField.text_of(request.FILES["file"])
        elif request.POST.get("builtin") in schemes.builtin_names():
            source = schemes.builtin(request.POST["builtin"]).source
        elif request.method == "POST":
            asked = {"source": source, "builds_on": builds_on}
            return waiting.carry_out(request, member, actions.replace_scheme, **asked)
    except Refused as refusal:  # shown here, since going back would lose what was typed
        messages.error(request, str(refusal))
    context: dict[str, object] = {"tab": "settings", "source": source, "builds_on": builds_on}
    context |= {"builtins": schemes.builtin_names()} | _preview(source)
    return render(request, "annotation/scheme.html", context)


@for_roles(Role.LEAD)
@require_POST
@once.writes_nothing
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "annotation/scheme_preview.html", _preview(_posted_source(request)))


def _refused(request: HttpRequest, member: Member) -> dict[str, str]:
    """What was typed for the task that the address names, so that it can be corrected."""
    pk = request.GET.get("task", "")
    if not (pk.isdecimal() and len(pk) < 19):
        return {}
    own = tasks.tasks_of(member).filter(pk=int(pk), action=actions.replace_scheme.__name__)
    return dict(own.values_list("arguments", flat=True).first() or {})


def _posted_source(request: HttpRequest) -> str:
    return storable(request.POST.get("source", "")).replace("\r\n", "\n")


def _preview(source: str) -> dict[str, object]:
    problems = schemes.problems(source)
    return {
        "problems": problems,
        "described": None if problems else schemes.parse(source).describe(),
    }

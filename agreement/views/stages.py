from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.http import posted
from agreement import preparations
from agreement.forms.stages import ExpertsForm, ThresholdsForm
from annotation.models import Member, Role
from annotation.projects import lifecycle
from annotation.projects.access import for_roles
from annotation.views import waiting
from annotation.voting import funnel
from annotation.work import stages


@for_roles(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not project.scheme.stages:
        raise Http404
    if "HX-Request" in request.headers:
        tried = ThresholdsForm(project, request.GET if waiting.question(request) else None)
        return render(request, "agreement/stages_preview.html", _preview(request, member, tried))
    form, experts = ThresholdsForm(project, posted(request)), ExpertsForm(project, posted(request))
    if form.is_valid() and experts.is_valid():
        with transaction.atomic():
            lifecycle.configure(project, thresholds=form.cleaned_data)
            stages.appoint_experts(project, experts.chosen())
        messages.success(request, "The stages are saved. Items move in a moment.")
        return redirect("stages", project.slug)
    for_experts = [n for n, stage in enumerate(project.scheme.stages) if stage.experts]
    context = {
        "tab": "assignment",
        "form": form,
        "experts": experts,
        "experts_needed": max(map(project.overlap_at, for_experts), default=0),
    }
    return render(request, "agreement/stages.html", context | _preview(request, member, form))


def _preview(request: HttpRequest, member: Member, form: ThresholdsForm) -> dict[str, Any]:
    project = member.project
    saved = funnel.thresholds_of(project)
    tried = list(form.cleaned_data.values()) if form.is_valid() else saved
    found = waiting.part(request, member, "Counting", preparations.stage_funnel, thresholds=tried)
    steps = zip(project.scheme.stages, found.get("steps", ()), strict=False)
    return found | {
        "steps": [step | {"stage": stage} for stage, step in steps],
        "is_unsaved": tried != saved,
        "is_invalid": form.is_bound and not form.is_valid(),
    }

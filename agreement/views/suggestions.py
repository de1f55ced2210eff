from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from agreement import preparations
from agreement.forms.suggestions import SuggestionsForm
from annotation.models import Member, Role
from annotation.projects.access import REVIEWERS, for_roles
from annotation.repair import actions
from annotation.suggestions import offering
from annotation.views import waiting
from common.errors import Refused


@for_roles(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SuggestionsForm(project, request.POST.dict() if request.method == "POST" else None)
    if "stop" in request.POST:
        offering.turn_off(project)
        messages.success(request, "New batches come without suggestions.")
        return redirect("suggestions", project.slug)
    if form.is_valid():
        try:
            offering.check(project, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return waiting.carry_out(
                request, member, actions.start_suggestions, **form.cleaned_data
            )
    context = {
        "tab": "assignment",
        "form": form,
        "fits": offering.fits(project.scheme),
        "labelled": offering.labels(project, project.suggesting_model).count(),
    }
    return render(request, "agreement/suggestions.html", context)


@for_roles(*REVIEWERS)
@waiting.may_wait("Measuring what suggestions did")
def card(request: HttpRequest, member: Member) -> HttpResponse:
    answer = waiting.answer(request, member, preparations.effects_of_suggestions)
    return render(request, "agreement/suggestion_effects.html", answer.content | {"answer": answer})

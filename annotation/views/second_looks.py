from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.http import posted
from annotation.forms.second_looks import SecondLooksForm
from annotation.learner import upkeep
from annotation.models import Member, Role
from annotation.projects.access import for_roles
from annotation.repair import actions
from annotation.views import waiting
from annotation.work import assignment, second_looks


@for_roles(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form, round = SecondLooksForm(project, posted(request)), second_looks.round_of(project)
    if form.is_valid():
        return waiting.carry_out(request, member, actions.save_second_looks, **form.cleaned_data)
    context = {
        "tab": "assignment",
        "form": form,
        "round": round,
        "standing": second_looks.standing(project),
        "is_quiet": not upkeep.predictions(project).exists(),
        "takers": sum(not each.reviews for each in assignment.annotators(project)),
    }
    return render(request, "annotation/second_looks.html", context)

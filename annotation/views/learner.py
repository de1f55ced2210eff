from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation import preparations
from annotation.learner import upkeep
from annotation.models import Learner, Member, Role
from annotation.projects.access import REVIEWERS, for_roles
from annotation.repair import actions
from annotation.review import excerpts
from annotation.views import waiting
from jobs import queue
from jobs.status import JobStatus

PAGE_SIZE = 50


@for_roles(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        if "stop" in request.POST:
            upkeep.stop(project)
        elif "store" in request.POST:
            return waiting.carry_out(request, member, actions.store_learner_labels)
        else:
            upkeep.start(project, afresh=True)
        return redirect("learner", project.slug)
    job = queue.latest(upkeep.JOB, project.pk)
    context = {
        "tab": "assignment",
        "learner": Learner.objects.filter(project=project).first(),
        "status": JobStatus(job, is_awaited=bool(job and not job.finished_at)),
        "results": upkeep.results(project),
        "speaks": upkeep.predictions(project).exists(),
    }
    return render(request, "annotation/learner.html", context)


@for_roles(*REVIEWERS)
@waiting.may_wait("Ranking the gold")
def doubted_gold(request: HttpRequest, member: Member) -> HttpResponse:
    """What an adjudicator has ruled on leaves the list."""
    project = member.project
    answer = waiting.answer(
        request, member, preparations.doubted_gold, older_will_do=True, reader=member.pk
    )
    page = Paginator(answer.content, PAGE_SIZE).get_page(request.GET.get("page"))
    doubted = {item: rest for item, *rest in page}
    unruled = preparations.with_unruled_gold(member)
    listed = excerpts.with_labels(member, unruled.among(list(doubted)))
    for excerpt in listed:
        name, given, suggested, doubt = doubted[excerpt.item.pk]
        field = project.scheme.fields[name]
        words = f"{field.label}: {field.show_category(suggested)}"
        verb = "would say" if suggested != given else "is unsure of"
        excerpt.remark = f"{doubt:.0%} doubt; the learner {verb} “{words}”"
    context = {
        "tab": "queue",
        "answer": answer,
        "page": page,
        "excerpts": listed,
        "is_trained": upkeep.current(project) is not None,
    }
    return render(request, "annotation/doubts.html", context)

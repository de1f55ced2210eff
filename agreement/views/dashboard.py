from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agreement.adjudication.queue import Queue
from agreement.dashboard.page import Dashboard
from agreement.snapshots import latest, refreshing
from agreement.views import ratings
from annotation.models import Member
from annotation.projects import members
from annotation.projects.access import REVIEWERS, for_roles
from annotation.work import batches
from jobs import status


@for_roles(*REVIEWERS)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    delay = status.delay(refreshing.JOB, project.pk)
    delay = delay or status.delay(refreshing.INTERVALS_JOB, project.pk)
    newest = project.snapshots.order_by("pk").values_list("pk", flat=True).last()
    version = f"{newest}-{delay and delay.cause}"
    if request.headers.get("Dashboard-Version") == version:
        return HttpResponse(status=204)
    context: dict[str, object] = {"version": version, "delay": delay, "tab": "dashboard"}
    context |= {"board": None, "progress": [], "has_scale": False, "histograms": []}
    context |= {"is_sent_back": False, "is_sampled": False}
    if snapshot := latest.snapshot(project):
        chosen = [request.GET.get(name, "") for name in ("genre", "field", "pair")]
        board = Dashboard(project.scheme, snapshot, *chosen)
        context |= {
            "board": board,
            "to_decide": Queue(member, genre=board.genre).counts()["open"],
            "progress": board.progress(members.listed(project)),
            "is_sampled": bool(snapshot.groups[0].get("outside")),
            "is_sent_back": not board.group["judged"] and batches.are_back(project),
            "steps": board.steps(),
            "panels": board.panels(member),
        }
        context |= ratings.on_dashboard(project.scheme, board.group)
    partial = "HX-Request" in request.headers
    return render(
        request, f"agreement/{'dashboard_body' if partial else 'dashboard'}.html", context
    )

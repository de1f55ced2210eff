from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agreement import refreshing
from agreement.dashboard import Dashboard
from agreement.queue import Queue
from agreement.views import ratings
from annotation import members
from annotation.access import REVIEWERS, for_roles
from annotation.models import Member
from jobs import queue as jobs


@for_roles(*REVIEWERS)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    job = jobs.latest(refreshing.JOB, project.pk)
    snapshots = project.snapshots.order_by("pk")
    failed = job is not None and job.state == job.State.FAILED
    version = f"{snapshots.values_list('pk', flat=True).last()}-{failed}"
    if request.headers.get("Dashboard-Version") == version:
        return HttpResponse(status=204)
    context: dict[str, object] = {
        "version": version,
        "failed_job": job if failed else None,
        "tab": "dashboard",
    }
    snapshot = snapshots.last()
    if snapshot:
        chosen = [request.GET.get(name, "") for name in ("genre", "field", "pair")]
        board = Dashboard(project.scheme, snapshot, *chosen)
        context |= {
            "board": board,
            "to_decide": Queue(member, genre=board.genre).counts()["open"],
            "progress": board.progress(members.listed(project)),
            "steps": board.steps(),
            "panels": board.panels(member),
        }
        context |= ratings.on_dashboard(project, board.group["judged"], board.genre)
    partial = "HX-Request" in request.headers
    return render(
        request, f"agreement/{'dashboard_body' if partial else 'dashboard'}.html", context
    )

"""Pages that wait for the worker, and look again every second. None of them holds a thread."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.models import Member, Role, Task
from annotation.projects import lifecycle, prepared, sizes, tasks
from annotation.projects.access import for_roles
from common.errors import Refused
from common.translation import tr
from jobs.status import delay

SINCE = "since_ms"
EPOCH, MILLISECOND = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)

View = Callable[..., HttpResponseBase]


def answer(
    request: HttpRequest,
    member: Member,
    what: prepared.Preparation,
    *,
    older_will_do: bool = False,
    **arguments: Any,
) -> prepared.Answer:
    """For a view that `may_wait`. Its page includes parts/as_of.html, in case labels came since."""
    _refuse_nul(arguments)
    given = request.GET.get(SINCE, "")
    since = EPOCH + int(given) * MILLISECOND if given.isdecimal() and len(given) < 15 else None
    return prepared.ask(member.project, what, arguments, since, older_will_do=older_will_do)


def question(request: HttpRequest) -> str:
    """The query without what only says which part of its answer to show."""
    query = request.GET.copy()
    for name in ("page", SINCE):
        query.pop(name, None)
    return query.urlencode()


def stamp(moment: datetime) -> int:
    return (moment - EPOCH) // MILLISECOND


def may_wait(title: str, *, is_download: bool = False) -> Callable[[View], View]:
    """Until its `answer` is there, the view gives way to a notice that asks for it again."""

    def decorate(view: View) -> View:
        @wraps(view)
        def patient(request: HttpRequest, member: Member, **ids: Any) -> HttpResponseBase:
            try:
                return view(request, member, **ids)
            except prepared.Pending as pending:
                context = _notice(request, member, title, pending)
            if "HX-Request" in request.headers:
                return render(request, "parts/preparing.html", context)
            return _page(request, context | {"is_download": is_download}, again=context["again"])

        return patient

    return decorate


def part(
    request: HttpRequest, member: Member, title: str, what: prepared.Preparation, **arguments: Any
) -> dict[str, Any]:
    """For a part that the rest of its page does not wait for. htmx asks that page for it again."""
    try:
        found = answer(request, member, what, **arguments)
    except prepared.Pending as pending:
        return _notice(request, member, title, pending) | {"answer": None}
    return {"answer": found, "again": "", **found.content}


def _notice(
    request: HttpRequest, member: Member, title: str, pending: prepared.Pending
) -> dict[str, Any]:
    """What parts/preparing.html needs."""
    query = request.GET.copy()
    query[SINCE] = str(stamp(pending.since))
    again = f"{request.path}?{query.urlencode()}"
    return {"title": tr(title), "again": again, "delay": delay(prepared.JOB, member.project_id)}


def carry_out(
    request: HttpRequest, lead: Member, what: tasks.Work, **arguments: Any
) -> HttpResponse:
    """Do it and say so or, unless the project is small, show its task until that is done."""
    if sizes.is_small(lead.project):
        return _done(request, lead, what.__name__, arguments | what(lead, **arguments))
    _refuse_nul(arguments)
    return redirect("task", lead.project.slug, tasks.start(lead, what, arguments).pk)


def configure(
    request: HttpRequest, lead: Member, what: tasks.Work, settings: dict[str, Any]
) -> HttpResponse:
    """A setting that leaves the passages alone, such as a pause, waits for no worker."""
    changed = {name for name, value in settings.items() if getattr(lead.project, name) != value}
    if changed & lifecycle.SLOW_SETTINGS:
        return carry_out(request, lead, what, **settings)
    return _done(request, lead, what.__name__, what(lead, **settings))


@for_roles(Role.LEAD)
def task(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = get_object_or_404(tasks.tasks_of(member), pk=pk)
    action, status = tasks.ACTIONS[shown.action], tasks.status(shown)
    if status.running:
        context = {"title": action.title, "delay": delay(tasks.JOB, pk), "is_task": True}
        return _page(request, context, again=request.path)
    if shown.state == Task.State.DONE:
        return _done(request, member, shown.action, shown.arguments | shown.result)
    crash = f"{action.title} failed: {status.job and status.job.error}"
    messages.error(request, shown.problems[0] if shown.problems else crash)
    return redirect(reverse(action.page, args=[member.project.slug], query={"task": pk}))


def _refuse_nul(arguments: dict[str, Any]) -> None:
    """PostgreSQL cannot store one."""
    if any("\0" in each for each in arguments.values() if isinstance(each, str)):
        raise Refused("The request has a character that cannot be stored.")


def _done(request: HttpRequest, lead: Member, name: str, facts: dict[str, Any]) -> HttpResponse:
    action = tasks.ACTIONS[name]
    messages.success(request, action.done.format(**facts))
    return redirect(action.page, lead.project.slug)


def _page(request: HttpRequest, context: dict[str, Any], again: str) -> HttpResponse:
    context = {"is_task": False, "is_download": False} | context
    page = render(request, "annotation/waiting.html", context, status=202)
    page.headers["Refresh"] = f"1; url={again}"
    return page

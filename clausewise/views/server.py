"""The administrator's page about the server itself."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import for_administrators
from clausewise.upkeep import checks, schedule
from jobs import queue


@for_administrators
def server(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        queue.enqueue(schedule.BACKUP, "")
        messages.success(request, "A backup is queued.")
        return redirect("server")
    return render(request, "server.html", {"findings": checks.in_brief()})

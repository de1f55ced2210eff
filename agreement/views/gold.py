from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from agreement import background, estimates
from agreement.estimates import Method, preview
from agreement.forms.gold import MethodForm, TaskForm
from annotation.models import Gold, Member, Role, Task
from annotation.projects import tasks
from annotation.projects.access import for_roles
from annotation.work import blind
from jobs.status import delay

EXPLANATIONS = {
    Method.UNANIMOUS: "Everyone gave the same label.",
    Method.MAJORITY: "More than half gave it, and at least two.",
    Method.WEIGHTED: "The answer with the most trust behind it, if that reaches a threshold.",
    Method.DAWID_SKENE: "Learns which labels each annotator confuses.",
    Method.MACE: "Learns how often each annotator guesses.",
}


@for_roles(Role.LEAD)
def choose(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        action = background.preview_gold if "preview" in request.POST else background.apply_gold
        task = tasks.start(member, action, MethodForm(request.POST).checked())
        return redirect(reverse("gold", args=[project.slug], query={"task": task.pk}))
    asked = _asked(request, member)
    if "HX-Request" in request.headers:
        if not (asked and asked["status"].running):
            return HttpResponseClientRefresh()
        return render(request, "agreement/gold_task.html", asked)
    in_use = estimates.method_in_use(project)
    context = {
        "tab": "assignment",
        "methods": [
            (m.value, m.label, EXPLANATIONS[m]) for m in estimates.methods_for(project.scheme)
        ],
        "in_use": in_use,
        "method": in_use,
        "replace_imported": False,
        "preview": None,
        "task": None,
        "threshold": project.threshold(),
        "has_imported": blind.gold_for(member).filter(source=Gold.Source.IMPORT).exists(),
    }
    return render(request, "agreement/gold.html", context | asked)


def _asked(request: HttpRequest, member: Member) -> dict[str, Any]:
    """The task that the address names, with the choice that it was given."""
    if not (pk := TaskForm(request.GET).checked()["task"]):
        return {}
    actions = [background.preview_gold.__name__, background.apply_gold.__name__]
    if not (task := tasks.tasks_of(member).filter(pk=pk, action__in=actions).first()):
        return {}  # an old link, or another lead's
    is_preview = task.action == actions[0]
    is_shown = is_preview and task.state == Task.State.DONE
    return {name: value for name, value in task.arguments.items() if value is not None} | {
        "method": Method(task.arguments["method"]),
        "task": task,
        "is_preview": is_preview,
        "status": tasks.status(task),
        "delay": delay(tasks.JOB, task.pk),
        "preview": preview.preview(task.result, member) if is_shown else None,
    }

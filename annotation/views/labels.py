from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation import preparations
from annotation.forms.repair import MergeLabelsForm, NewLabelForm, RenameForm
from annotation.models import Member, Role
from annotation.projects.access import for_roles
from annotation.repair import actions, merging, relabelling, rescheming
from annotation.schemes import editing
from annotation.schemes.merging import mergeable
from annotation.views import waiting
from common.errors import Refused


@for_roles(Role.LEAD)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    scheme = member.project.scheme
    fields = [
        (labels, NewLabelForm(scheme, labels) if relabelling.can_grow(labels.field) else None)
        for labels in editing.labels_in(scheme).values()
    ]
    context = {"tab": "assignment", "fields": fields, "mergeable": mergeable(scheme).values()}
    return render(request, "annotation/labels.html", context)


@for_roles(Role.LEAD)
@waiting.may_wait("Counting what the merge would change")
def merge(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    try:
        data = MergeLabelsForm(request.GET).checked()
        if request.method != "POST":
            plan = merging.Merge(project, **data)
            answer = waiting.answer(request, member, preparations.merge_preview, **data)
            context = {"tab": "assignment", "merge": plan, "preview": answer.content}
            context["answer"] = answer
            context["builds_on"] = rescheming.fingerprint(project)
            return render(request, "annotation/merge_labels.html", context)
        builds_on = request.POST.get("builds_on", "")
        return waiting.carry_out(request, member, actions.merge_labels, **data, builds_on=builds_on)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("labels", project.slug)


@for_roles(Role.LEAD)
@require_POST
def rename(request: HttpRequest, member: Member) -> HttpResponse:
    data = RenameForm(request.POST).checked()
    return waiting.carry_out(request, member, actions.rename_label, **data)


@for_roles(Role.LEAD)
@require_POST
def add(request: HttpRequest, member: Member) -> HttpResponse:
    scheme = member.project.scheme
    if (labels := editing.labels_in(scheme).get(request.POST.get("field", ""))) is None:
        raise Http404
    data = NewLabelForm(scheme, labels, request.POST).checked()
    relabelling.add(member.project, labels.path, **data)
    messages.success(
        request, f"“{data['label']}” is added. Annotators get it with their next page."
    )
    return redirect("labels", member.project.slug)

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.http import posted
from annotation.forms.texts import DocumentForm
from annotation.models import Member, ProjectDocument, Role, Round
from annotation.projects.access import for_roles
from annotation.repair import actions, details, texts
from annotation.views import waiting
from common.errors import Refused


@for_roles(Role.LEAD)
def change(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    document = _document(member, pk)
    if document.removed_at:
        messages.info(request, f"“{document.name}” has been removed. You can restore it below.")
        return redirect("texts", member.project.slug)
    form = DocumentForm(document, posted(request))
    if form.is_valid():
        try:
            details.change(document, {name: form.cleaned_data[name] for name in form.changed_data})
        except Refused as refusal:
            form.add_error(None, str(refusal))
            document.refresh_from_db()
        else:
            messages.success(request, "The text is saved.")
            return redirect("document", member.project.slug, pk)
    context = {"tab": "texts", "document": document, "form": form}
    context["holdings"] = texts.holdings(document)
    return render(request, "annotation/document_change.html", context)


@for_roles(Role.LEAD)
@require_POST
def change_languages(request: HttpRequest, member: Member) -> HttpResponse:
    if not (given := request.POST.get("language", "").strip()):
        raise Refused("Choose a language.")
    asked = {"language": given, "only_unknown": "unknown" in request.POST}
    return waiting.carry_out(request, member, actions.change_languages, **asked)


@for_roles(Role.LEAD)
@require_POST
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    document, training = _document(member, pk), member.project.round(Round.Kind.TRAINING)
    texts.remove(document)
    messages.success(request, f"“{document.name}” is removed. You can restore it below.")
    if training.is_on and not member.project.round(Round.Kind.TRAINING).is_on:
        messages.info(request, "No training text with answers is left, so training is now off.")
    return redirect("texts", member.project.slug)


@for_roles(Role.LEAD)
@require_POST
def restore(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    document = _document(member, pk)
    texts.restore(document)
    messages.success(request, f"“{document.name}” is back, with all its labels.")
    return redirect("training" if document.for_training else "texts", member.project.slug)


def _document(member: Member, pk: int) -> ProjectDocument:
    documents = member.project.documents
    return get_object_or_404(documents.live() | documents.removed(), pk=pk)

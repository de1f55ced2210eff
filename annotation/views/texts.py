from django.core.paginator import Paginator
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.http import posted
from annotation import importing
from annotation.forms.assigning import AssigneesForm
from annotation.forms.preview import PreviewForm
from annotation.forms.texts import TextsForm
from annotation.importing import adopting
from annotation.importing.preview import empty_summary
from annotation.items import segmenters
from annotation.models import Import, Member, Role
from annotation.projects.access import for_roles
from annotation.work import worksheet

PAGE_SIZE = 50
ASKED_AT_UPLOAD = ("one_per_line", "build_scheme", "language")


@for_roles(Role.LEAD)
def texts(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = TextsForm(
        posted(request), request.FILES or None, initial={"build_scheme": "build" in request.GET}
    )
    if form.is_valid():
        data = form.cleaned_data
        importing.start_upload(
            project,
            data["sources"],
            genre=data["genre"],
            first_sentences=data["first_sentences"],
            options={name: data[name] for name in ASKED_AT_UPLOAD},
        )
        return redirect("texts", project.slug)
    size = Count("items", filter=Q(items__retired_at=None, items__stage=0))
    documents = project.documents.in_corpus().order_by("pk")
    page = Paginator(documents, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = documents.filter(pk__in=[each.pk for each in page])  # so that only these are counted
    page.object_list = list(shown.annotate(size=size, language=F("version__language")))
    context = {
        "tab": "texts",
        "form": form,
        "has_clauses": segmenters.is_of_use(project.scheme),
        "may_build": adopting.is_possible(project),
        "imports": importing.recent(project, for_training=False),
        "page": page,
        "unknown": project.documents.in_corpus().filter(version__language="").count(),
        "removed": project.documents.removed().order_by("-removed_at"),
    }
    return render(request, "annotation/texts.html", context)


@for_roles(Role.LEAD)
def import_progress(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    status = importing.status(get_object_or_404(Import, project=member.project, pk=pk))
    if status.upload.state == Import.State.PREVIEW:
        return HttpResponseClientRedirect(reverse("import-preview", args=[member.project.slug, pk]))
    if not status.running:
        return HttpResponseClientRefresh()
    return render(request, "annotation/import_status.html", {"status": status})


@for_roles(Role.LEAD)
def import_preview(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    upload = get_object_or_404(Import, project=member.project, pk=pk)
    if upload.state != Import.State.PREVIEW:
        status = importing.status(upload)
        if not status.running or upload.options.get("confirmed"):
            return _back_from(upload)
        return render(request, "annotation/import_waiting.html", {"tab": "texts", "status": status})
    form = PreviewForm(upload, posted(request))
    if "forget" in request.POST:
        importing.read_again(upload, {name: upload.options.get(name) for name in ASKED_AT_UPLOAD})
        return redirect("import-preview", member.project.slug, pk)
    if form.is_valid():
        # What has changed is shown again first, so that nothing is imported unseen.
        confirmed = "confirm" in request.POST and not form.has_changed()
        importing.read_again(upload, form.options() | {"confirmed": confirmed})
        return redirect("import-preview", member.project.slug, pk)
    upload.summary = empty_summary() | upload.summary
    context = {"tab": "texts", "upload": upload, "form": form}
    context["may_build"] = adopting.is_possible(member.project) or form["build_scheme"].value()
    return render(request, "annotation/import_preview.html", context)


@for_roles(Role.LEAD)
@require_POST
def import_discard(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    upload = get_object_or_404(Import, project=member.project, pk=pk)
    importing.discard(upload)
    return _back_from(upload)


def _back_from(upload: Import) -> HttpResponse:
    return redirect("training" if upload.for_training else "texts", upload.project.slug)


@for_roles(Role.LEAD)
def document(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = get_object_or_404(member.project.documents.live(), pk=pk)
    context = {
        "tab": "texts",
        "document": shown,
        "text_language": shown.version.language,
        "lines": list(worksheet.lines(shown)),
        "assignees": AssigneesForm(member.project, None, shown.assignments.all()),
    }
    return render(request, "annotation/document.html", context)

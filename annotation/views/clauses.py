from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from annotation.items import segmenters
from annotation.models import Member, Project, ProjectDocument, Role, Segmenter
from annotation.projects.access import for_roles
from annotation.repair import clauses, segmenting
from common.errors import Refused
from corpora.clauses.model import MOST_BYTES

PAGE_SIZE = 50


@for_roles(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project = with_clauses(member.project)
    if request.method == "POST":
        if "remove" in request.POST:
            segmenting.remove(project)
        elif "upload" not in request.POST:
            segmenting.start(project)
        elif file := request.FILES.get("model"):
            segmenting.upload(project, file.read(MOST_BYTES + 1))
        else:
            raise Refused("Choose a segmenter’s file first.")
        return redirect("clauses", project.slug)
    is_free = Exists(clauses.changeable(project).filter(pk=OuterRef("pk")))
    documents = project.documents.live().annotate(is_free=is_free).order_by("pk")
    automatic = clauses.automatic(project)
    context = {
        "tab": "texts",
        "page": Paginator(documents, PAGE_SIZE).get_page(request.GET.get("page")),
        "model": segmenters.of(project),
        "status": segmenting.status(project),
        "examples": segmenting.examples(project).count(),
        "automatic": automatic.count(),
        "next": automatic.order_by("pk").first(),
        "has_english": project.documents.live()
        .filter(version__language__regex="^en(-|$)")
        .exists(),
    }
    return render(request, "annotation/clauses.html", context)


@for_roles(Role.LEAD)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    return segmenter_file(member.project)


def segmenter_file(project: Project) -> HttpResponse:
    if not (stored := Segmenter.objects.filter(project=project).first()):
        raise Refused("This project has no segmenter.")
    response = HttpResponse(stored.content, content_type="application/json")
    name = f"{project.slug}-segmenter.json"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@for_roles(Role.LEAD)
def edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = with_clauses(member.project)
    document = get_object_or_404(project.documents.live(), pk=pk)
    if request.method == "POST":
        clauses.correct(document, _offsets(request), request.POST.get("seen", ""))
        messages.success(request, f"The clauses of “{document.name}” are saved.")
        if "next" in request.POST and (following := _after(document)):
            return redirect("correct-clauses", project.slug, following.pk)
        return redirect("clauses", project.slug)
    is_free = clauses.changeable(project).filter(pk=pk).exists()
    context = {
        "tab": "texts",
        "document": document,
        "paragraphs": clauses.paragraphs(document) if is_free else None,
        "seen": clauses.fingerprint(document),
        "examples": segmenting.examples(project).count(),
    }
    return render(request, "annotation/clause_editor.html", context)


def with_clauses(project: Project) -> Project:
    if not segmenters.is_of_use(project.scheme):
        raise Refused("This project’s scheme has no clauses.")
    return project


def _offsets(request: HttpRequest) -> list[int]:
    """They share one field, since a form may have only a thousand."""
    try:
        return [int(each) for each in request.POST.get("starts", "").split(",")]
    except ValueError as error:
        raise Refused("The clauses did not arrive. Load the page again.") from error


def _after(document: ProjectDocument) -> ProjectDocument | None:
    waiting = clauses.automatic(document.project).order_by("pk")
    return waiting.filter(pk__gt=document.pk).first() or waiting.first()

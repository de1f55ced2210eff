from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from agreement import preparations
from agreement.dashboard.page import Dashboard
from agreement.forms.selection import SelectionForm
from annotation.models import Member
from annotation.projects.access import REVIEWERS, for_roles
from annotation.projects.prepared import Answer, Preparation
from annotation.review import excerpts
from annotation.views import waiting
from annotation.work import blind

PAGE_SIZE = 40


@for_roles(*REVIEWERS)
def diagnosis(request: HttpRequest, member: Member) -> HttpResponse:
    snapshot = member.project.snapshots.filter(is_complete=True).order_by("pk").last()
    chosen = [request.GET.get(name, "") for name in ("genre", "field")]
    board = Dashboard(member.project.scheme, snapshot, *chosen) if snapshot else None
    if not board or not board.fields:
        return redirect("dashboard", member.project.slug)
    return render(request, "agreement/diagnosis.html", {"tab": "dashboard", "board": board})


@for_roles(*REVIEWERS)
@waiting.may_wait("Finding the items")
def selected(request: HttpRequest, member: Member) -> HttpResponse:
    """The items behind a number of the diagnosis."""
    form = SelectionForm(member.project, request.GET)
    selection = form.selection()
    answer = _answer(request, member, preparations.selected_items)
    page = Paginator(answer.content, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "tab": "dashboard",
        "answer": answer,
        "page": page,
        "description": form.in_words(),
        "field": member.project.scheme.fields[selection.field],
        "excerpts": excerpts.with_labels(member, blind.items_for(member).among(list(page))),
    }
    return render(request, "agreement/selected.html", context)


@for_roles(*REVIEWERS)
@waiting.may_wait("Reading the texts")
def disputed_words(request: HttpRequest, member: Member) -> HttpResponse:
    """Loaded apart from the page, because it is the one part that reads the texts."""
    SelectionForm(member.project, request.GET).checked()
    answer = _answer(request, member, preparations.disputed_words)
    return render(request, "agreement/disputed_words.html", answer.content | {"answer": answer})


def _answer(request: HttpRequest, member: Member, what: Preparation) -> Answer:
    return waiting.answer(request, member, what, reader=member.pk, query=waiting.question(request))

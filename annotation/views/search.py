from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation import preparations
from annotation.forms.search import SearchForm
from annotation.models import Member
from annotation.projects import sizes
from annotation.projects.access import EVERYONE, for_roles
from annotation.review import excerpts, history
from annotation.review.search import ByDocument
from annotation.views import waiting
from annotation.work import blind
from common.errors import Refused
from common.translation import later

PAGE_SIZE = 40


@for_roles(*EVERYONE)
@waiting.may_wait(later("Searching"))
def items(request: HttpRequest, member: Member) -> HttpResponse:
    form = SearchForm(member, request.GET)
    context: dict[str, Any] = {"tab": "items", "form": form}
    context |= {"search": None, "refusal": None, "answer": None}
    try:
        search = form.search()
    except Refused as refusal:
        # A shared link has no page to go back to.
        return render(request, "annotation/items.html", context | {"refusal": refusal})
    ids: Any
    if search.is_plain:
        ids = ByDocument(search.candidates())
    elif search.document or (not member.reviews and sizes.has_little_work(member)):
        ids = search.item_ids()
    else:
        asked: dict[str, Any] = {"reader": member.pk, "query": waiting.question(request)}
        context["answer"] = answer = waiting.answer(
            request, member, preparations.found_items, **asked
        )
        ids = answer.content
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    # A prepared list may hold what its reader has come to owe since.
    readable = blind.items_for(member) if member.reviews else history.readable_by(member)
    shown = readable.among(list(page))
    found = {"search": search, "page": page, "excerpts": excerpts.with_labels(member, shown)}
    return render(request, "annotation/items.html", context | found)


@for_roles(*EVERYONE)
def item_history(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(history.readable_by(member), pk=pk)
    context = {
        "tab": "items",
        "item": item,
        "chapters": history.of(item, member),
        "sees_all": blind.items_for(member).filter(pk=pk).exists(),
    }
    return render(request, "annotation/history.html", context)

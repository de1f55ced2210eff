from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import preparations
from annotation.forms.repair import CorrectionForm, OtherItemForm, SplitForm
from annotation.items import spans
from annotation.models import Item, Member, Role
from annotation.projects.access import back, for_roles
from annotation.repair import boundaries, proposals, turns, typos
from annotation.review import excerpts
from annotation.views import waiting
from annotation.work import worksheet
from common.errors import Refused

PAGE_SIZE = 20
# How many items on each side are shown, and can be merged with.
REACH = 12


@for_roles(Role.LEAD)
@waiting.may_wait("Listing the proposals")
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    answer = waiting.answer(
        request, member, preparations.open_proposals, older_will_do=True, reader=member.pk
    )
    listed = proposals.undismissed(member, answer.content)
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "answer": answer, "shown": proposals.still_open(member, list(page))}
    return render(request, "annotation/proposals.html", context | {"tab": "assignment"})


@for_roles(Role.LEAD)
def item(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = _item(member, pk)
    if (standing := turns.standing_for(shown)) is None:
        return redirect("document", member.project.slug, shown.document_id)
    if standing != shown:
        return redirect("repair-item", member.project.slug, standing.pk)
    text, lines = shown.document.version.text, list(worksheet.lines(shown.document))
    place = next((index for index, line in enumerate(lines) if line["item"] == pk), 0)
    context = {
        "tab": "assignment",
        "item": shown,
        "text_language": shown.document.version.language,
        "can_cut": boundaries.can_move(member.project.scheme),
        "excerpt": excerpts.around(shown, reach=450),
        "lines": lines[max(place - REACH, 0) : place + REACH + 1],
        "parts": boundaries.words_of(shown),
        "wordings": [" ".join(text[begin:end].split()) for begin, end in spans.of(shown)],
    }
    return render(request, "annotation/repair.html", context)


@for_roles(Role.LEAD)
@require_POST
def split(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    first, second = boundaries.split(_item(member, pk), **SplitForm(request.POST).checked())
    unit = member.project.scheme.unit
    messages.success(request, f"Split into {unit}s {first.number} and {second.number}.")
    return _onwards(request, member, first)


@for_roles(Role.LEAD)
@require_POST
def merge(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if (other := _other(request, member)) is None:
        raise Refused("Choose what to merge it with.")
    merged = boundaries.merge(_item(member, pk), other)
    messages.success(request, f"Merged into {member.project.scheme.unit} {merged.number}.")
    return _onwards(request, member, merged)


@for_roles(Role.LEAD)
@require_POST
def correct(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    corrected = _item(member, pk)
    typos.correct(corrected, **CorrectionForm(request.POST).checked())
    messages.success(request, "The text is corrected.")
    return _onwards(request, member, corrected)


@for_roles(Role.LEAD)
@require_POST
def dismiss(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    proposals.dismiss(_item(member, pk), _other(request, member))
    messages.success(request, "The proposal is dismissed.")
    return back(request)


def _item(member: Member, pk: int) -> Item:
    return get_object_or_404(Item, document__in=member.project.documents.live(), pk=pk)


def _other(request: HttpRequest, member: Member) -> Item | None:
    pk = OtherItemForm(request.POST).checked()["other"]
    return _item(member, pk) if pk else None


def _onwards(request: HttpRequest, member: Member, repaired: Item) -> HttpResponse:
    """A lead who is working through the proposals goes on to the next."""
    if "proposed" in request.POST:
        return redirect("repair", member.project.slug)
    return redirect("repair-item", member.project.slug, repaired.pk)

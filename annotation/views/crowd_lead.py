"""The lead's pages for a crowd: the study link, the gold questions and the workers."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts import once
from accounts.http import posted, public_url
from annotation import preparations
from annotation.crowd import admission, questions, roster, terms, trust
from annotation.forms.crowd_terms import DrawForm, TermsForm, TicksForm
from annotation.models import Gold, Item, Member, Passage, Project, Role, Ruling, Worker
from annotation.projects.access import back, for_roles
from annotation.repair import actions
from annotation.review import excerpts
from annotation.views import waiting
from corpora.formats.writers import delimited

ITEMS_PER_PAGE = 50
WORKERS_PER_PAGE = 50
COLUMNS = {
    "trust": "Trust",
    "seconds": "Seconds each",
    "handed_in": "Judgments",
    "set_aside": "Set aside",
}
SUGGESTIONS = 5


@for_roles(Role.LEAD)
def setup(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = TermsForm(posted(request), instance=terms.of(project))
    if form.is_valid():
        terms.configure(project, **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("crowd", project.slug)
    crowd = terms.of(project)
    context = {
        "tab": "assignment",
        "form": form,
        "crowd": crowd,
        "link": public_url(request, "/").removesuffix("/") + terms.link_path(crowd),
        "advice": list(terms.advice(crowd)),
        "moved": admission.left_in_mid_study(crowd),
    }
    return render(request, "crowd/setup.html", context)


@for_roles(Role.LEAD)
@require_POST
def link(request: HttpRequest, member: Member) -> HttpResponse:
    if "renew" in request.POST:
        terms.renew_link(member.project)
        messages.success(request, "The link is new, and the old one no longer works.")
    else:
        terms.configure(member.project, is_open="open" in request.POST)
    return redirect("crowd", member.project.slug)


@for_roles(Role.LEAD)
@waiting.may_wait("Looking for known answers")
def gold_questions(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    kept = waiting.answer(
        request, member, preparations.question_material, older_will_do=True, reader=member.pk
    )
    chosen = questions.chosen(project).values_list("pk", flat=True)
    choosable = terms.choosable(member)
    asked = sorted(choosable.filter(pk__in=list(chosen)).values_list("pk", flat=True))
    ids = list(dict.fromkeys([*asked, *kept.content["choosable"]]))
    per_page = max(ITEMS_PER_PAGE // project.passage_size, 3)
    page = Paginator(ids, per_page).get_page(request.GET.get("page"))
    shown = choosable.filter(pk__in=list(page))
    first = preparations.without_answer(member).among(kept.content["unanswered"])[:SUGGESTIONS]
    suggested = Item.objects.filter(pk__in=first).order_by("-stage", "pk")
    suggested = suggested.select_related("document__version")
    ruled_since = Ruling.objects.filter(author__project=project, made_at__gte=kept.began_at)
    context = {
        "tab": "assignment",
        "page": page,
        "rows": _with_answers(member, sorted(shown, key=lambda each: ids.index(each.pk))),
        "asked": len(chosen),
        "ticked": set(asked),
        "answer": kept if ruled_since.exists() else None,  # Ticks are always current.
        "unanswered": [excerpts.listed(item, reach=40) for item in suggested],
    }
    return render(request, "crowd/questions.html", context)


@for_roles(Role.LEAD)
@require_POST
def choose_questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    if "count" in request.POST:
        count = DrawForm(request.POST).checked()["count"]
        had = questions.chosen(member.project).count()
        return waiting.carry_out(request, member, actions.draw_questions, had=had, count=count)
    data = TicksForm(request.POST).checked()
    terms.change_questions(member, data["ticked"], set(data["shown"]) - set(data["ticked"]))
    messages.success(request, "The questions are saved.")
    return back(request)


@for_roles(Role.LEAD)
def workers(request: HttpRequest, member: Member) -> HttpResponse:
    crowd = terms.of(member.project)
    records = roster.records(crowd) if crowd.pk else []
    order = request.GET.get("order", "")
    order = order if order.removeprefix("-") in COLUMNS else "trust"
    pages = Paginator(roster.ordered(records, order), WORKERS_PER_PAGE)
    handed_in = sum(each.handed_in for each in records)
    ahead = waiting.part(request, member, "Counting", preparations.judgments_to_come)
    context = {
        "tab": "assignment",
        "crowd": crowd,
        "page": pages.get_page(request.GET.get("page")),
        "order": order,
        "columns": [(name, f"-{name}", label) for name, label in COLUMNS.items()],
        "stopped": sum(each.status == Member.State.STOPPED for each in records),
        "set_aside": sum(each.set_aside for each in records),
        "handed_in": handed_in,
        **ahead,
        "cost": handed_in * crowd.price_per_judgment,
        "expected_cost": (handed_in + ahead.get("to_come", 0)) * crowd.price_per_judgment,
    }
    return render(request, "crowd/workers.html", context)


@for_roles(Role.LEAD)
def worker(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = get_object_or_404(Worker, member=pk, member__project=member.project)
    asked = request.method == "POST"
    link = public_url(request, admission.recover_resume_path(shown)) if asked else ""
    context = {"tab": "assignment", "worker": shown, "link": link}
    return once.shows_secret(render(request, "crowd/worker.html", context))


@for_roles(Role.LEAD)
def payroll(request: HttpRequest, member: Member) -> HttpResponse:
    return payroll_file(member.project)


def payroll_file(project: Project) -> HttpResponse:
    crowd = terms.of(project)
    table = roster.payroll(roster.records(crowd) if crowd.pk else [])
    headers = {"Content-Disposition": f'attachment; filename="{project.slug}-workers.csv"'}
    return HttpResponse(delimited.write_csv(table), delimited.WRITER.content_type, headers=headers)


@for_roles(Role.LEAD)
@require_POST
def decide(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    worker = get_object_or_404(Worker, member=pk, member__project=member.project)
    if "stop" in request.POST:
        trust.stop(worker)
        messages.success(request, f"{worker.member.name} is stopped, and their work set aside.")
    else:
        trust.reinstate(worker)
        messages.success(request, f"{worker.member.name} is back, and their work counts again.")
    return back(request)


def _with_answers(lead: Member, passages: list[Passage]) -> list[tuple[Passage, list[Any]]]:
    """Each passage with its answered items, and how workers did on those."""
    answered = Item.objects.current().filter(passages__in=passages, gold__source__in=Gold.GIVEN)
    homes = dict(answered.order_by("number").values_list("pk", "passages"))
    marks = roster.marks(lead.project, homes)
    rows: dict[int, list[Any]] = {passage.pk: [] for passage in passages}
    for excerpt in excerpts.with_labels(lead, list(homes)):
        rows[homes[excerpt.item.pk]].append((excerpt, marks.get(excerpt.item.pk)))
    return [(passage, rows[passage.pk]) for passage in passages]

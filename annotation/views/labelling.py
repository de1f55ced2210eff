from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.http import SignedInRequest
from accounts.middleware import open_to_guests
from annotation import outbox
from annotation.items import short_texts
from annotation.models import Batch, Judgment, Member, Role
from annotation.projects import guidelines
from annotation.projects.access import for_roles
from annotation.work import assignment, batches, finality, training, worksheet
from common.errors import Refused
from common.languages import translated
from common.translation import tr
from corpora.formats import json_bodies


@for_roles(Role.ANNOTATOR)
def work(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        if next_batch := assignment.next_batch(member):
            return redirect("batch", member.project.slug, next_batch.pk)
        return redirect("work", member.project.slug)
    batches.release_abandoned(member.project)
    latest = assignment.latest_batches(member).filter(passage__document__is_live=True)
    context = {
        "tab": "work",
        "may_work": assignment.may_work(member),
        "score": training.score(member),
        "in_training": training.is_required_of(member),
        "workload": assignment.Workload(member),
        "recent": short_texts.for_a_list(latest)[:10],
    }
    return render(request, "annotation/work.html", context)


@for_roles(Role.ANNOTATOR)
def batch(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    related = ["passage__document__version", "passage__round"]
    own = get_object_or_404(member.batches.select_related(*related), pk=pk)
    sheet = worksheet.of(own)
    if not sheet["judgments"] and not own.judgments.filter(item__retired_at=None).exists():
        messages.info(
            request, tr("A lead has taken this text out of the study. Your labels are kept.")
        )
        return redirect("work", member.project.slug)
    if not sheet["judgments"]:
        raise Refused(tr("This batch is hidden until you have labelled it again."))
    if not sheet["submitted"]:
        version = sheet["guideline"]
        if guidelines.has_missed_changes(member, version):
            query = {"since": member.guideline_seen, "batch": own.pk}
            slug = member.project.slug
            return redirect(reverse("guideline-changes", args=[slug, version], query=query))
        guidelines.mark_seen(member, version)
    goes_back = sheet["flows"] and not (sheet["submitted"] or sheet["training"])
    context = {
        "batch": own,
        "sheet": sheet,
        "text_language": sheet["language"],
        "goes_on": sheet["flows"] and not _ends_training(own),
        # Where one batch follows another, the work page with its buttons never comes up.
        "previous": assignment.latest_batches(member).first() if goes_back else None,
        "final_because": finality.reason(own) if sheet["submitted"] else None,
    }
    return render(request, "annotation/batch.html", context)


@for_roles(Role.ANNOTATOR)
@require_POST
def take_back(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    batches.take_back(get_object_or_404(member.batches, pk=pk))
    return redirect("batch", member.project.slug, pk)


def _ends_training(batch: Batch) -> bool:
    """Then the work page has the score to tell."""
    if not batch.passage.document.for_training:
        return False
    done = Judgment.objects.by(batch.member).submitted().exclude(batch=batch).values("item")
    return training.items(batch.member.project).exclude(pk__in=done).count() <= 1


@open_to_guests
@translated
@require_POST
def receive_outbox(request: SignedInRequest) -> HttpResponse:
    try:
        sent = json_bodies.parse(request.body)
    except ValueError as error:
        return JsonResponse({"error": str(error)}, status=400)
    try:
        owner, entries = sent["user"], [dict(entry) for entry in sent["entries"]]
    except (KeyError, TypeError, ValueError):
        return JsonResponse({"error": "Expected a user and a list of entries."}, status=400)
    if owner != str(request.user.key):
        # Someone else has signed in on that browser. The entries must wait, not be refused.
        return HttpResponse(status=401)
    return JsonResponse({"results": outbox.deliver_all(request.user, entries)})

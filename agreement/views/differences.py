"""The page on which the differences in chains are settled one by one."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agreement.adjudication import chain_text, draft_rulings
from agreement.adjudication.comparison import Comparison
from agreement.adjudication.draft_rulings import Progress
from agreement.adjudication.question_card import QuestionCard
from agreement.forms.adjudication import StepForm
from agreement.views.adjudication import JUST_RULED, address, visible_item
from annotation.models import Member
from annotation.projects.access import REVIEWERS, for_roles
from common.errors import Refused


@for_roles(*REVIEWERS)
def page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    progress = _progress(member, pk)
    comparison, question = progress.comparison, progress.question
    names = [each.member.name for each in progress.judgments]
    context = {
        "tab": "queue",
        "item": comparison.item,
        "comparison": comparison,
        "text_language": comparison.item.document.version.language,
        "progress": progress,
        "card": question and QuestionCard(question, comparison.text, names),
        "texts": None
        if question
        else chain_text.in_text(comparison.item, comparison.scheme, progress.outcome.chains),
    }
    return render(request, "agreement/differences.html", context)


@for_roles(*REVIEWERS)
@require_POST
def step(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    progress = _progress(member, pk)
    try:
        data = StepForm(request.POST).checked()
        draft_rulings.take_step(progress, data)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        if data["finish"]:
            request.session[JUST_RULED] = pk
            return redirect(address(request, "item", member, pk))
    return redirect(address(request, "differences", member, pk))


def _progress(member: Member, pk: int) -> Progress:
    if (progress := Progress.of(Comparison(visible_item(member, pk), member))) is None:
        raise Http404
    return progress

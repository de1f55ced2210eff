from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.http import posted
from annotation import importing
from annotation.forms.texts import TextsForm
from annotation.forms.training import AnswerForm, TrainingForm
from annotation.gold import rulings
from annotation.models import Gold, Member, Role, Round
from annotation.projects.access import back, for_roles
from annotation.review import excerpts
from annotation.work import assignment, training, worksheet


@for_roles(Role.LEAD)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    round = project.round(Round.Kind.TRAINING)
    form = TrainingForm(
        posted(request), initial={"is_on": round.is_on, "pass_mark": round.pass_mark}
    )
    if form.is_valid():
        training.configure(project, **form.cleaned_data)
        messages.success(request, "The training is saved.")
        return redirect("training", project.slug)
    items = training.items(project).select_related("document__version", "gold__ruling")
    trainees = [each for each in assignment.annotators(project) if not each.reviews]
    context = {
        "tab": "assignment",
        "form": form,
        "texts_form": TextsForm(),
        "imports": importing.recent(project, for_training=True)[:1],
        "texts": project.documents.live().filter(for_training=True).order_by("pk"),
        "excerpts": [excerpts.listed(item, reach=0) for item in items],
        "trainees": [(each, training.score(each)) for each in trainees],
    }
    return render(request, "annotation/training.html", context)


@for_roles(Role.LEAD)
@require_POST
def add_texts(request: HttpRequest, member: Member) -> HttpResponse:
    sources = TextsForm(request.POST, request.FILES).checked()["sources"]
    importing.start_upload(member.project, sources, for_training=True)
    return redirect("training", member.project.slug)


@for_roles(Role.LEAD)
def answer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    items = training.items(project)
    item = get_object_or_404(items, pk=pk)
    if request.method == "POST":
        rulings.answer(item, member, **AnswerForm(request.POST).checked())
        if following := items.filter(pk__gt=item.pk, gold=None).first():
            return redirect("training-answer", project.slug, following.pk)
        return redirect("training", project.slug)
    gold = Gold.objects.filter(item=item).first()
    context = {
        "tab": "assignment",
        "item": item,
        "gold": gold,
        "text_language": item.document.version.language,
        "excerpt": excerpts.around(item, reach=450),
        "editor": worksheet.editor(item, gold.values if gold else {}),
    }
    return render(request, "annotation/training_answer.html", context)


@for_roles(Role.LEAD)
@require_POST
def decide(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    trainee = get_object_or_404(assignment.annotators(member.project), pk=pk)
    if "restart" in request.POST:
        training.restart(trainee)
    else:
        training.admit(trainee)
    return back(request)

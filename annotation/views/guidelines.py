from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts import once
from accounts.http import posted
from annotation import preparations
from annotation.forms.guidelines import ChangesForm, ExampleForm, GuidelineForm, SendBackForm
from annotation.models import Guideline, Member, Role
from annotation.projects import diffs, guidelines
from annotation.projects.access import EVERYONE, REVIEWERS, back, for_roles
from annotation.repair import actions
from annotation.views import waiting
from annotation.work import blind
from common.errors import Refused


@for_roles(*EVERYONE)
def guideline(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    counted: dict[str, Any] = {"answer": None, "again": ""}
    if member.is_lead:
        counted = waiting.part(request, member, "Counting", preparations.guideline_usage)
    usage = dict(counted.get("usage", ()))
    versions = project.guidelines.select_related("author").defer("text").order_by("-version")
    return _render(
        request,
        "guideline",
        versions=[(each, usage.get(each.version, 0)) for each in versions],
        imported=usage.get(None),
        **counted,
    )


@for_roles(Role.LEAD)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    current = member.project.guideline
    form = GuidelineForm(posted(request), initial={"text": current.text, "base": current.version})
    theirs = None
    if form.is_valid():
        try:
            saved = guidelines.revise(member, **form.cleaned_data)
        except guidelines.Overtaken:
            # Their text stays in the form, and builds on the version that they are now shown.
            current = member.project.guideline
            theirs = diffs.between(_version(member, form.cleaned_data["base"]).text, current.text)
            form = GuidelineForm(initial=form.cleaned_data | {"base": current.version})
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Version {saved.version} is saved.")
            if stale := guidelines.left_behind(current.text, saved.text):
                messages.warning(
                    request,
                    f"You changed the original, but not its translation: {', '.join(stale)}. "
                    "Annotators who read that still get the old text.",
                )
            return redirect("guideline", member.project.slug)
    draft = _draft(current, form["text"].value() or "")
    return _render(request, "guideline_edit", form=form, theirs=theirs, **draft)


@for_roles(Role.LEAD)
@require_POST
@once.writes_nothing
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    text = GuidelineForm(request.POST)["text"].value() or ""
    return _render(request, "guideline_preview", **_draft(member.project.guideline, text))


@for_roles(*EVERYONE)
def changes(request: HttpRequest, member: Member, version: int) -> HttpResponse:
    shown, asked = _version(member, version), ChangesForm(request.GET).checked()
    if request.method == "POST":
        guidelines.mark_seen(member, shown.version)
        if asked["batch"]:
            return redirect("batch", member.project.slug, asked["batch"])
        return redirect("project", member.project.slug)
    since = min(asked["since"] or version - 1, version - 1)
    earlier = _version(member, since).text if since else ""
    steps = member.project.guidelines.filter(version__gt=since, version__lte=version)
    return _render(
        request,
        "guideline_changes",
        shown=shown,
        since=since,
        steps=steps.select_related("author").defer("text").order_by("version"),
        hunks=diffs.between(*guidelines.changes_for(member, earlier, shown.text)) if since else [],
        is_news=since <= member.guideline_seen and guidelines.has_missed_changes(member, version),
    )


@for_roles(Role.LEAD)
@waiting.may_wait("Counting the older judgments")
def send_back(request: HttpRequest, member: Member, version: int) -> HttpResponse:
    project, shown = member.project, _version(member, version)
    # The filters are in the address, so that what is sent back is what the page has counted.
    form = SendBackForm(project, request.GET)
    chosen: dict[str, Any] = {"version": version, **form.checked()}
    chosen["annotator"] = chosen["annotator"] and chosen["annotator"].pk
    if request.method == "POST":
        return waiting.carry_out(request, member, actions.send_back, **chosen)
    answer = waiting.answer(request, member, preparations.older_judgments, **chosen)
    context = {
        "shown": shown,
        "form": form,
        "answer": answer,
        "counts": answer.content,
        "total": sum(count for _, count in answer.content),
    }
    return _render(request, "guideline_send_back", **context)


@for_roles(*REVIEWERS)
@require_POST
def add_example(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    item = get_object_or_404(blind.items_for(member), pk=pk)
    saved = guidelines.add_example(member, item, **ExampleForm(request.POST).checked())
    messages.success(request, f"The ruling is an example in version {saved.version}.")
    return back(request)


def _version(member: Member, version: int) -> Guideline:
    return get_object_or_404(member.project.guidelines, version=version)


def _draft(current: Guideline, text: str) -> dict[str, Any]:
    return {"current": current, "text": text, "hunks": diffs.between(current.text, text.strip())}


def _render(request: HttpRequest, page: str, **context: Any) -> HttpResponse:
    return render(request, f"annotation/{page}.html", context | {"tab": "guideline"})

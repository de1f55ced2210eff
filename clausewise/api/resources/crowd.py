from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.http import public_url
from annotation.crowd import admission, questions, roster, terms, trust
from annotation.forms.crowd_terms import DrawForm, TermsForm
from annotation.models import Item, Passage, Role, Worker
from annotation.views.crowd_lead import payroll_file
from clausewise.api.forms import FormShape, checked, current, filled, ids
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape
from common.errors import Refused


class TermsShape(FormShape):
    form, is_change = TermsForm, True
    is_open = serializers.BooleanField(help_text="Whether the link admits new workers.")


class TermsChangeShape(TermsShape):
    stop = ids(help_text="The workers whom these terms would stop. The refusal names them.")


class CrowdShape(TermsShape):
    link = serializers.CharField(allow_null=True, help_text="Null until terms have been saved.")
    questions = serializers.IntegerField(help_text="How many passages are gold questions.")
    advice = serializers.ListField(child=serializers.CharField())


class QuestionShape(Shape):
    id = serializers.IntegerField(help_text="Of the passage.")
    items = serializers.SerializerMethodField()
    is_asked = serializers.BooleanField()

    def get_items(self, passage: Passage) -> list[int]:
        return [item.pk for item in passage.items.all()]


class QuestionChoiceShape(FormShape):
    form, is_change = DrawForm, True
    add = ids()
    drop = ids()


class WorkerShape(Shape):
    id = serializers.IntegerField(source="worker.member_id", help_text="As a member.")
    name = serializers.CharField(source="worker.member.name")
    external_id = serializers.CharField(source="worker.external_id")
    status = serializers.CharField()
    trust = serializers.FloatField(allow_null=True)
    handed_in = serializers.IntegerField(help_text="The judgments that are paid for.")
    counted = serializers.IntegerField()
    set_aside = serializers.IntegerField()
    too_fast = serializers.IntegerField()
    seconds = serializers.FloatField(allow_null=True, help_text="For one judgment.")
    cost = serializers.FloatField()


class WorkerLinkShape(Shape):
    link = serializers.CharField(help_text="Whoever has it works as this worker.")


@operation(Role.LEAD, reply=CrowdShape)
def get_crowd(call: Call) -> dict[str, Any]:
    """Read the study link, its terms, and what to see to before workers come."""
    return _state(call)


@operation(Role.LEAD, body=TermsChangeShape, reply=CrowdShape)
def update_crowd(call: Call) -> dict[str, Any]:
    """Change terms, or open or close the link."""
    given, confirmed = call.data, call.data.pop("stop", [])
    opening = {"is_open": given.pop("is_open")} if "is_open" in given else {}
    form = filled(lambda data: TermsForm(data, instance=terms.of(call.project)), given)
    form.data["stop"] = " ".join(map(str, sorted(confirmed)))
    if not form.is_valid() and form.stopping:
        failing = sorted(each.worker.member_id for each in form.stopping)
        raise Refused(f"These terms would stop workers. To go on, add “stop”: {failing}.")
    cleaned = checked(form)
    terms.configure(call.project, **{key: cleaned[key] for key in given}, **opening)
    return _state(call)


@operation(Role.LEAD, reply=CrowdShape)
def renew_crowd_link(call: Call) -> dict[str, Any]:
    """Make a new study link, and void the old one."""
    terms.renew_link(call.project)
    return _state(call)


@operation(Role.LEAD, query=PageQuery, reply=QuestionShape)
def list_gold_questions(call: Call) -> QuerySet[Passage]:
    """List the passages that are gold questions, or could be since their answer is known."""
    asked = Passage.objects.questions().filter(follows=OuterRef("pk"))
    items = Prefetch("items", Item.objects.current().only("pk").order_by("pk"))
    passages = terms.choosable(call.member).annotate(is_asked=Exists(asked))
    return passages.prefetch_related(items).order_by("pk")


@operation(Role.LEAD, body=QuestionChoiceShape, reply=CrowdShape, is_slow=True)
@transaction.atomic
def choose_gold_questions(call: Call) -> dict[str, Any]:
    """Add and drop passages by their ids, and draw `count` more at random."""
    add, drop = call.data.get("add", []), call.data.get("drop", [])
    named = terms.choosable(call.member).filter(pk__in=[*add, *drop])
    if strangers := {*add, *drop} - set(named.values_list("pk", flat=True)):
        raise Refused(f"Passage {min(strangers)} is not among those that can be questions.")
    terms.change_questions(call.member, set(add), set(drop))
    if "count" in call.data:
        terms.draw_questions(call.member, call.data["count"])
    return _state(call)


@operation(Role.LEAD, query=PageQuery, reply=WorkerShape)
def list_workers(call: Call) -> list[roster.Record]:
    """List the crowd’s workers, in the order in which they came."""
    crowd = terms.of(call.project)
    return roster.records(crowd) if crowd.pk else []


@operation(Role.LEAD)
def download_payroll(call: Call) -> HttpResponseBase:
    """Download the CSV for paying the workers."""
    return payroll_file(call.project)


@operation(Role.LEAD, reply=WorkerShape)
def stop_worker(call: Call, id: int) -> roster.Record:
    """Stop a worker, and set their judgments aside."""
    trust.stop(worker := _worker(call, id))
    return _record(worker)


@operation(Role.LEAD, reply=WorkerShape)
def reinstate_worker(call: Call, id: int) -> roster.Record:
    """Reverse a stop, so that the worker’s judgments count again."""
    trust.reinstate(worker := _worker(call, id))
    return _record(worker)


@operation(Role.LEAD, reply=WorkerLinkShape)
def recover_worker_link(call: Call, id: int) -> dict[str, str]:
    """Get a link by which a worker who has lost their session goes on."""
    return {"link": public_url(call.request, admission.recover_resume_path(_worker(call, id)))}


def _worker(call: Call, id: int) -> Worker:
    return get_object_or_404(Worker, member=id, member__project=call.project)


def _record(worker: Worker) -> roster.Record:
    return next(each for each in roster.records(worker.crowd) if each.worker == worker)


def _state(call: Call) -> dict[str, Any]:
    crowd = terms.of(call.project)
    link = public_url(call.request, "/").removesuffix("/") + terms.link_path(crowd)
    return current(TermsForm(instance=crowd)) | {
        "is_open": crowd.is_open,
        "link": link if crowd.pk else None,
        "questions": questions.chosen(call.project).count(),
        "advice": [each.text for each in terms.advice(crowd)],
    }

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.forms.guidelines import ExampleForm, GuidelineForm, SendBackForm
from annotation.models import Guideline, Role
from annotation.projects import guidelines
from annotation.projects.access import EVERYONE, REVIEWERS
from annotation.work import blind
from clausewise.api.forms import FormShape, checked
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, an_id


class GuidelineShape(Shape):
    version = serializers.IntegerField()
    text = serializers.CharField(help_text="In Markdown.")
    note = serializers.CharField(help_text="What changed, and why.")
    author = serializers.CharField(source="author.name", allow_null=True)
    created_at = serializers.DateTimeField()


class NewGuidelineShape(FormShape):
    form = GuidelineForm


class ExampleShape(FormShape):
    form = ExampleForm


class OlderShape(FormShape):
    form = SendBackForm
    annotator = an_id(required=False, help_text="A member’s id. Everyone if absent.")


class SentBackShape(Shape):
    judgments = serializers.IntegerField()


@operation(*EVERYONE, query=PageQuery, reply=GuidelineShape)
def list_guidelines(call: Call) -> QuerySet[Guideline]:
    """List the versions of the guideline, the latest first."""
    return call.project.guidelines.select_related("author").order_by("-version")


@operation(Role.LEAD, body=NewGuidelineShape, reply=GuidelineShape, status=201)
def revise_guideline(call: Call) -> Guideline:
    """Save the version after `base`, which has to be the latest. A project starts with 1."""
    return guidelines.revise(call.member, **checked(GuidelineForm(call.data)))


@operation(*EVERYONE, reply=GuidelineShape)
def get_guideline(call: Call, version: int) -> Guideline:
    """Read one version."""
    return _version(call, version)


@operation(*EVERYONE, reply=GuidelineShape)
def mark_guideline_seen(call: Call, version: int) -> Guideline:
    """Say that you have read this version, so that the pages do not show you its changes."""
    guideline = _version(call, version)
    guidelines.mark_seen(call.member, version)
    return guideline


@operation(Role.LEAD, query=OlderShape, reply=SentBackShape, is_slow=True)
def count_older_judgments(call: Call, version: int) -> dict[str, int]:
    """Count the judgments that would be sent back, having been made before this version."""
    older = guidelines.made_before(call.project, version, **_older(call, version))
    return {"judgments": older.count()}


@operation(Role.LEAD, body=OlderShape, reply=SentBackShape, is_slow=True)
def send_back_older_judgments(call: Call, version: int) -> dict[str, int]:
    """Return the judgments that were made before this version to their annotators."""
    return {"judgments": guidelines.send_back_older(call.project, version, **_older(call, version))}


@operation(*REVIEWERS, body=ExampleShape, reply=GuidelineShape, status=201)
def add_guideline_example(call: Call, id: int) -> Guideline:
    """Add an item’s ruling to the guideline. `revision` is that of the item’s comparison."""
    item = get_object_or_404(blind.items_for(call.member), pk=id)
    return guidelines.add_example(call.member, item, **checked(ExampleForm(call.data)))


def _version(call: Call, version: int) -> Guideline:
    return get_object_or_404(call.project.guidelines, version=version)


def _older(call: Call, version: int) -> dict[str, Any]:
    _version(call, version)
    return checked(SendBackForm(call.project, call.data))

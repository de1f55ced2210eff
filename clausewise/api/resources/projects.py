from contextlib import nullcontext
from math import isnan
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation import example, schemes
from annotation.forms.projects import MAX_SCHEME_BYTES
from annotation.models import Project, Role
from annotation.projects import deletion, lifecycle
from annotation.projects.access import EVERYONE
from annotation.repair import rescheming
from clausewise.api.operations import ANY_ACCOUNT, AccountCall, Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape
from common.lanes import slow_lane

# Not taken from the page's form, which may change while these keys may not.
SETTINGS = [
    *("name", "description", "overlap", "passage_size"),
    *("informative_first", "sample_first", "sample_share", "sample_seed"),
    *("is_paused", "assigns_automatically", "abandoned_after_days"),
    *("alt_test_epsilon", "alt_test_score", "labelled_at_random"),
    *("presets", "cues", "single_judgments_are_gold", "gives_feedback"),
]


class ProjectShape(serializers.ModelSerializer[Project]):
    scheme = serializers.CharField(source="scheme.name")
    cues = serializers.BooleanField(source="shows_cues", read_only=True)

    class Meta:
        model = Project
        fields = ["slug", *SETTINGS, "scheme", "created_at"]
        read_only_fields = fields


class SettingsShape(Shape, serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = SETTINGS
        extra_kwargs = {"name": {"required": False}}

    def validate_alt_test_epsilon(self, epsilon: float) -> float:
        if isnan(epsilon):  # which is neither below nor above any limit
            raise serializers.ValidationError("A valid number is required.")
        return epsilon


class NewProjectShape(SettingsShape):
    scheme = serializers.ChoiceField(schemes.builtin_names(), required=False)
    scheme_source = serializers.CharField(
        required=False,
        trim_whitespace=False,
        max_length=MAX_SCHEME_BYTES,
        help_text="The text of a scheme file of your own, in place of `scheme`.",
    )

    class Meta:
        model = Project
        fields = [*SETTINGS, "scheme", "scheme_source"]

    def validate_scheme_source(self, source: str) -> str:
        if problems := schemes.problems(source):
            raise serializers.ValidationError(problems)
        return source

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        name, source = attrs.pop("scheme", None), attrs.pop("scheme_source", None)
        if bool(name) == bool(source):
            raise serializers.ValidationError("Give either scheme or scheme_source.")
        return attrs | {"scheme": schemes.builtin(name) if name else schemes.parse(source)}


class DeletionQuery(Shape):
    name = serializers.CharField(help_text="The project’s name, to show that you mean it.")


class FieldShape(Shape):
    kind = serializers.CharField()
    asked = serializers.BooleanField(help_text="Whether the annotator’s form shows it.")
    categories = serializers.ListField(child=serializers.CharField())


class SchemeShape(Shape):
    name = serializers.CharField()
    unit = serializers.CharField()
    headline = serializers.CharField(source="headline.name")
    fingerprint = serializers.SerializerMethodField(help_text="A change names it as `builds_on`.")

    def get_fingerprint(self, scheme: schemes.Scheme) -> str:
        return rescheming.fingerprint(self.context["call"].project)

    def get_source(self, scheme: schemes.Scheme) -> str:
        return rescheming.source_of(self.context["call"].project)

    def get_fields(self) -> dict[str, Any]:
        # As attributes, these two would hide the serializer's own.
        return super().get_fields() | {
            "fields": serializers.DictField(child=FieldShape(), help_text="By name."),
            "source": serializers.SerializerMethodField(
                help_text="The scheme file, with the project’s present overlap and passage size."
            ),
        }


@operation(*ANY_ACCOUNT, query=PageQuery, reply=ProjectShape)
def list_projects(call: AccountCall) -> QuerySet[Project]:
    """List your projects."""
    return lifecycle.visible_to(call.user).order_by("pk")


@operation(*ANY_ACCOUNT, body=NewProjectShape, reply=ProjectShape, status=201, creates_project=True)
@transaction.atomic
def create_project(call: AccountCall) -> Project:
    """Create a project, with you as its lead.

    You must be the administrator, or lead a project already.
    """
    project = lifecycle.create(call.data.pop("name"), call.data.pop("scheme"), call.user)
    lifecycle.configure(project, **call.data)
    return project


@operation(*EVERYONE, reply=ProjectShape)
def get_project(call: Call) -> Project:
    """Read a project’s settings."""
    return call.project


@operation(Role.LEAD, body=SettingsShape, reply=ProjectShape)
def update_project(call: Call) -> Project:
    """Change some of a project’s settings.

    In a large project, a job then gives the passages their new size, overlap or order.
    """
    # Hiding feedback goes through everyone's batches. A pause must never wait for the lane.
    with slow_lane() if call.data.get("gives_feedback") is False else nullcontext():
        lifecycle.configure_beside_work(call.project, **call.data)
    return call.project


@operation(Role.LEAD, query=DeletionQuery, reply=ProjectShape)
def delete_project(call: Call) -> Project:
    """Delete a project. It can be restored until it is erased."""
    deletion.delete(call.project, call.data["name"])
    return call.project


@operation(*ANY_ACCOUNT, reply=ProjectShape)
def restore_project(call: AccountCall, slug: str) -> Project:
    """Bring back a deleted project that you led."""
    deletion.restore(project := get_object_or_404(deletion.restorable_by(call.user), slug=slug))
    return project


@operation(*ANY_ACCOUNT, reply=ProjectShape, status=201, creates_project=True)
def create_example_project(call: AccountCall) -> Project:
    """Create the example project, which comes with texts and labels."""
    return example.create(call.user)


@operation(*EVERYONE, reply=SchemeShape)
def get_scheme(call: Call) -> schemes.Scheme:
    """Read the fields and categories that a project’s labels can have."""
    return call.project.scheme

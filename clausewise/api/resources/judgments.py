from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.importing import model_labels
from annotation.judgments import saving
from annotation.models import Item, Judgment, Member, Role, Round
from annotation.projects.access import EVERYONE
from annotation.schemes import Values
from annotation.work import blind
from clausewise.api import bulk
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, an_id, values_field, whole_number
from common.errors import Refused


class SuggestionShape(Shape):
    model = serializers.CharField(source="source")
    values = values_field()


class JudgmentShape(Shape):
    id = serializers.IntegerField()
    item = serializers.IntegerField(source="item_id")
    batch = serializers.IntegerField(source="batch_id")
    member = serializers.IntegerField(source="member_id")
    annotator = serializers.CharField(source="member.name", help_text="The member’s name.")
    round = serializers.ChoiceField(Round.Kind.values, source="round_told")
    values = values_field()
    comment = serializers.CharField()
    flagged = serializers.BooleanField()
    seconds = serializers.FloatField()
    guideline_version = serializers.IntegerField(allow_null=True)
    part_order = serializers.CharField(
        help_text="The shuffled parts, in the order in which to show them. The values are about "
        "the parts as they are named, wherever they are shown."
    )
    revision = serializers.IntegerField(help_text="Rises with each edit.")
    needs_recheck = serializers.BooleanField(help_text="Sent back, and to be saved again.")
    submitted_at = serializers.DateTimeField(allow_null=True)
    suggestion = serializers.SerializerMethodField(help_text="What its annotator is shown, if any.")

    @extend_schema_field(SuggestionShape(allow_null=True))
    def get_suggestion(self, judgment: Judgment) -> Any:
        found = getattr(judgment, "suggestion", None)
        return SuggestionShape(found).data if found and found.is_shown else None

    confidence = serializers.FloatField(allow_null=True, help_text="A model’s, if it gave one.")


class JudgmentQuery(PageQuery):
    item = an_id(required=False)
    stage = whole_number(0, required=False, source="item__stage")
    batch = an_id(required=False)
    member = an_id(required=False)
    annotator = serializers.CharField(required=False, source="member__name")
    document = an_id(required=False, source="item__document")
    genre = serializers.CharField(required=False, source="item__document__metadata__genre")
    round = serializers.ChoiceField(Round.Kind.values, required=False, source="round_told")
    flagged = serializers.BooleanField(required=False)
    submitted = serializers.BooleanField(required=False)


class ModelJudgmentShape(Shape):
    item = an_id()
    values = values_field()
    confidence = serializers.FloatField(min_value=0, max_value=1, required=False, allow_null=True)


class ModelJudgmentsShape(Shape):
    model = serializers.CharField(max_length=150, help_text="Its name. A new one adds a member.")
    judgments = bulk.Entries(ModelJudgmentShape(), most=10_000)


class StoredShape(Shape):
    member = serializers.IntegerField(help_text="The model’s id as a member.")
    stored = serializers.IntegerField()


def visible_to(member: Member) -> QuerySet[Judgment]:
    current = blind.judgments_for(member).filter(item__retired_at=None)
    return blind.with_rounds(current.select_related("member", "suggestion"), member)


@operation(*EVERYONE, query=JudgmentQuery, reply=JudgmentShape)
def list_judgments(call: Call) -> QuerySet[Judgment]:
    """List the judgments that you may see.

    An annotator gets their own. Nobody gets others’ on an item that they still owe a judgment.
    """
    if "submitted" in call.data:
        call.data["submitted_at__isnull"] = not call.data.pop("submitted")
    return visible_to(call.member).filter(**call.data).order_by("pk")


@operation(Role.LEAD, body=ModelJudgmentsShape, reply=StoredShape)
def store_model_judgments(call: Call) -> dict[str, Any]:
    """Store a model’s labels, in place of any that it had on these items.

    They are scored beside people’s, take nobody’s place and have no vote.
    """
    scheme = call.project.scheme
    named = [entry["item"] for entry in call.data["judgments"] if isinstance(entry, dict)]
    ids = set(Item.objects.of(call.project).among(named))

    def checked(entry: bulk.Entry) -> Values:
        if entry["item"] not in ids:
            raise Refused(f"The project has no item {entry['item']}.")
        stored = saving.checked_values(entry["item"], scheme, entry["values"])
        for field in scheme.marking_fields:
            if field.name in stored and (flaw := field.defect(stored[field.name])):
                raise Refused(flaw)
        # As given: a model may predict a derived field without the fields behind it.
        given = dict(entry["values"])
        marked = [field for field in scheme.marking_fields if field.name in given]
        return given | {field.name: stored.get(field.name, field.unset()) for field in marked}

    labels = bulk.for_each(call.data["judgments"], checked)
    confidences = {entry["item"]: entry.get("confidence") for entry in call.data["judgments"]}
    model = model_labels.store(call.project, call.data["model"], labels, confidences)
    return {"member": model.pk, "stored": len(labels)}

import hashlib
import json
import uuid
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.judgments import saving
from annotation.models import Batch, Item, Judgment, Passage, ProjectDocument, Role, Round
from annotation.schemes import Scheme
from annotation.schemes.kinds.text import MAX_LENGTH
from annotation.work import assignment, batches, training
from clausewise.api import bulk
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, an_id, values_field, whole_number
from clausewise.api.resources.items import ItemShape, with_texts
from clausewise.api.resources.judgments import JudgmentShape, visible_to
from common.errors import Refused

LARGEST_BATCH = 5000
NO_SUCH_EDIT = "?"


class BatchShape(Shape):
    id = serializers.IntegerField()
    member = serializers.IntegerField(source="member_id")
    document = serializers.IntegerField(
        source="passage.document_id", help_text="Of several short ones, the first."
    )
    round = serializers.ChoiceField(Round.Kind.values, source="passage.round.kind")
    state = serializers.ChoiceField(Batch.State.values)
    returned_because = serializers.CharField()
    opened_at = serializers.DateTimeField()
    submitted_at = serializers.DateTimeField(allow_null=True)


class BatchWithWorkShape(BatchShape):
    text = serializers.CharField(
        source="passage.document.version.text", help_text="The whole document, as context."
    )
    texts = serializers.SerializerMethodField(help_text="Each document’s text, by its id.")
    items = serializers.SerializerMethodField()
    judgments = serializers.SerializerMethodField(help_text="Those that you may see.")
    feedback = serializers.SerializerMethodField(
        help_text="In training, by item id, the answer to each item that has been submitted."
    )

    def get_feedback(self, batch: Batch) -> dict[str, dict[str, Any]]:
        if not batch.passage.document.for_training:
            return {}
        call = self.context["call"]
        given = visible_to(call.member).filter(batch=batch)
        told = {str(j.item_id): training.feedback(j, call.project.scheme) for j in given}
        return {item: each for item, each in told.items() if each}

    def get_texts(self, batch: Batch) -> dict[str, str]:
        ids = Passage.objects.filter(pk=batch.passage_id).document_ids()
        rows = ProjectDocument.objects.filter(pk__in=ids).values_list("pk", "version__text")
        return {str(pk): text for pk, text in rows}

    @extend_schema_field(ItemShape(many=True))
    def get_items(self, batch: Batch) -> Any:
        items = Item.objects.current().filter(judgments__batch=batch)
        return ItemShape(with_texts(items), many=True, context=self.context).data

    @extend_schema_field(JudgmentShape(many=True))
    def get_judgments(self, batch: Batch) -> Any:
        visible = visible_to(self.context["call"].member).filter(batch=batch)
        return JudgmentShape(visible.order_by("item__document", "item__number"), many=True).data


class NextBatchShape(Shape):
    batch = BatchWithWorkShape(allow_null=True, help_text="Null if there is no work for you now.")
    waiting = serializers.BooleanField(
        help_text="There is none now, but a place that someone else holds may come free."
    )


class EditShape(Shape):
    item = an_id()
    revision = whole_number(0, default=0, help_text="Of the judgment, as you last saw it.")
    values = values_field()
    comment = serializers.CharField(default="", allow_blank=True, max_length=MAX_LENGTH)
    flagged = serializers.BooleanField(default=False)
    seconds = serializers.FloatField(default=0, min_value=0, max_value=3600)

    def validate_seconds(self, seconds: float) -> float:
        if seconds != seconds:  # NaN passes both limits
            raise serializers.ValidationError("A valid number is required.")
        return seconds


class EditsShape(Shape):
    judgments = bulk.Entries(EditShape(), most=LARGEST_BATCH)


class SubmissionShape(Shape):
    revisions = serializers.DictField(
        child=whole_number(0),
        required=False,
        help_text="The revision of every judgment, by item id. If one has moved on, "
        "the batch is not submitted.",
    )


class BatchQuery(PageQuery):
    member = an_id(required=False)
    document = an_id(required=False)
    round = serializers.ChoiceField(
        Round.Kind.values, required=False, source="passage__round__kind"
    )
    state = serializers.ChoiceField(Batch.State.values, required=False)


@operation(Role.LEAD, Role.ANNOTATOR, query=BatchQuery, reply=BatchShape)
def list_batches(call: Call) -> QuerySet[Batch]:
    """List your batches or, as a lead, everyone’s."""
    listed, wanted = _listed(call), dict(call.data)
    if document := wanted.pop("document", None):
        listed = listed.filter(passage__in=Passage.objects.holding([document]))
    return listed.filter(**wanted).select_related("passage__round").order_by("pk")


@operation(Role.ANNOTATOR, reply=NextBatchShape)
def take_batch(call: Call) -> dict[str, Any]:
    """Get your open batch, or else take a new one."""
    if not assignment.may_work(call.member):
        raise Refused("A lead has paused your work.")
    batch = assignment.next_batch(call.member)
    return {"batch": batch, "waiting": not batch and assignment.Workload(call.member).waiting}


@operation(Role.LEAD, Role.ANNOTATOR, reply=BatchWithWorkShape)
def get_batch(call: Call, id: int) -> Batch:
    """Read a batch with its text, items and judgments."""
    return get_object_or_404(_listed(call), pk=id)


@operation(Role.ANNOTATOR, body=EditsShape, reply=BatchWithWorkShape)
def save_judgments(call: Call, id: int) -> Batch:
    """Save judgments in your batch, finished or not.

    Each entry replaces the judgment’s values, comment and flag, and adds to its seconds.
    Sending the same request twice is harmless.
    """
    batch = get_object_or_404(call.member.batches, pk=id)
    scheme, guideline = call.project.scheme, call.project.guideline.version
    own = {each.item_id: each for each in batch.judgments.filter(item__retired_at=None)}

    def save(entry: bulk.Entry) -> None:
        if entry["item"] not in own:
            raise Refused(f"Item {entry['item']} is not part of this batch.")
        _save(own[entry["item"]], scheme, guideline, entry)

    with transaction.atomic():
        bulk.for_each(call.data["judgments"], save)
    return batch


@operation(Role.ANNOTATOR, body=SubmissionShape, reply=BatchShape)
def submit_batch(call: Call, id: int) -> Batch:
    """Hand in your batch, once all its judgments are whole."""
    batch = get_object_or_404(call.member.batches, pk=id)
    builds_on = None
    if (seen := call.data.get("revisions")) is not None:
        builds_on = {
            each.item_id: _base(each, seen.get(str(each.item_id))) for each in batch.judgments.all()
        }
    batches.submit(batch, uuid.uuid4().hex, builds_on)
    batch.refresh_from_db()
    return batch


@operation(Role.ANNOTATOR, reply=BatchShape)
def take_batch_back(call: Call, id: int) -> Batch:
    """Undo your submission, while nobody has built on it and nothing has been shown to you."""
    batch = get_object_or_404(call.member.batches, pk=id)
    batches.take_back(batch)
    batch.refresh_from_db()
    return batch


@operation(Role.LEAD, reply=BatchShape)
def reopen_batch(call: Call, id: int) -> Batch:
    """Give a submitted batch back to its annotator."""
    batch = get_object_or_404(_listed(call), pk=id)
    batches.reopen(batch)
    batch.refresh_from_db()
    return batch


def _listed(call: Call) -> QuerySet[Batch]:
    live = Batch.objects.filter(member__project=call.project, passage__document__is_live=True)
    return live if call.member.is_lead else live.filter(member=call.member)


def _save(judgment: Judgment, scheme: Scheme, guideline: int, entry: bulk.Entry) -> None:
    change = saving.Change(
        # Named after its content, which includes the revision, so that a repeat is recognised.
        key=hashlib.sha256(json.dumps(entry, sort_keys=True).encode()).hexdigest()[:40],
        base=_base(judgment, entry["revision"]),
        guideline_version=guideline,
        **{key: entry[key] for key in ("values", "comment", "flagged", "seconds")},
    )
    try:
        saving.save(judgment, scheme, change)
    except saving.Conflict as conflict:
        now, seen = conflict.current.revision, entry["revision"]
        raise Refused(f"The judgment is at revision {now}, not {seen}. Read it again.") from None


def _base(judgment: Judgment, revision: int | None) -> str:
    """The edit that someone who saw this revision builds on."""
    return judgment.last_edit if revision == judgment.revision else NO_SUCH_EDIT

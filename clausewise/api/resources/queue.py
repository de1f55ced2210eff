from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from agreement.adjudication import draft_rulings
from agreement.adjudication.comparison import Comparison
from agreement.adjudication.draft_rulings import Progress
from agreement.adjudication.queue import STATUSES, Queue
from agreement.forms import comparable_fields
from agreement.forms.adjudication import StepForm
from agreement.models import QueueEntry
from agreement.views.adjudication import visible_item
from annotation.projects.access import REVIEWERS
from clausewise.api.forms import FormShape, checked
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, an_id, values_field, whole_number
from common.errors import Refused


class QueueEntryShape(Shape):
    item = serializers.IntegerField(source="item_id")
    document = serializers.IntegerField(source="document_id")
    flagged = serializers.BooleanField()
    vote = serializers.ChoiceField(QueueEntry.Vote.values)
    split = serializers.SerializerMethodField(help_text="The fields in which judgments differ.")

    def get_split(self, entry: QueueEntry) -> list[str]:
        return [name for name in entry.split.split(",") if name]


class QueueQuery(PageQuery):
    status = serializers.ChoiceField(list(STATUSES), default="open")
    field = serializers.CharField(required=False, help_text="Only those that are split on it.")
    genre = serializers.CharField(required=False)
    document = an_id(required=False)
    stage = whole_number(0, required=False)


def places(**options: Any) -> serializers.ListField:
    place = serializers.ListField(child=serializers.IntegerField())
    return serializers.ListField(child=place, **options)


class OptionShape(Shape):
    key = serializers.CharField()
    verdict = serializers.CharField()
    marks = places(help_text="The mention that is kept, or an appositive’s head and attributes.")
    chain = places(help_text="The other mentions of the chain that the subject would be in.")
    judgments = serializers.ListField(child=serializers.IntegerField(), help_text="Who chose it.")


class DifferenceShape(Shape):
    key = serializers.CharField()
    kind = serializers.CharField()
    subject = places(help_text="The begin and end of each mention that it is about.")
    options = OptionShape(many=True)


class DifferencesShape(Shape):
    revision = serializers.IntegerField()
    basis = serializers.CharField()
    version = serializers.IntegerField(help_text="Rises with each step.")
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    question = DifferenceShape(allow_null=True, help_text="The next. Null when all are settled.")
    values = values_field()


class StepShape(FormShape):
    form = StepForm


@operation(*REVIEWERS, query=QueueQuery, reply=QueueEntryShape)
def list_queue(call: Call) -> QuerySet[QueueEntry]:
    """List the items that wait for a ruling, or have another `status`.

    The agreement job fills the queue, a moment after a batch is submitted.
    """
    known = [name for name, _ in comparable_fields(call.project)]
    if "field" in call.data and call.data["field"] not in known:
        raise serializers.ValidationError({"field": f"Choose one of: {', '.join(known)}."})
    return Queue(call.member, **call.data).entries()


@operation(*REVIEWERS, reply=DifferencesShape)
def get_differences(call: Call, id: int) -> dict[str, Any]:
    """Read the next difference between the annotators’ chains, and the chains so far."""
    return _state(_progress(call, id))


@operation(*REVIEWERS, body=StepShape, reply=DifferencesShape)
def settle_difference(call: Call, id: int) -> dict[str, Any]:
    """Take one step through the differences, naming the `revision`, `basis` and `version` read.

    Answer a `question` with an `option`, `side` with a judgment for all that remain, go `back`,
    begin `again`, or `finish` with a ruling whose other fields are as in the judgment `rest`.
    """
    draft_rulings.take_step(_progress(call, id), checked(StepForm(call.data)))
    return _state(_progress(call, id))


def _progress(call: Call, id: int) -> Progress:
    if progress := Progress.of(Comparison(visible_item(call.member, id), call.member)):
        return progress
    raise Refused("This item has no chains to compare.")


def _state(progress: Progress) -> dict[str, Any]:
    question, ids = progress.question, [each.pk for each in progress.judgments]
    return {
        "revision": progress.comparison.item.ruling_revision,
        "basis": progress.comparison.basis,
        "version": progress.draft.version,
        "done": progress.done,
        "total": progress.total,
        "values": progress.outcome.chains,
        "question": question
        and {
            "key": question.key,
            "kind": question.kind.name.lower(),
            "subject": question.subject,
            "options": [
                {
                    "key": each.key,
                    "verdict": each.verdict.name.lower(),
                    "marks": each.marks,
                    "chain": each.chain,
                    "judgments": [ids[index] for index in each.chosen_by],
                }
                for each in question.options
            ],
        },
    }

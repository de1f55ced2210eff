from typing import Any

from rest_framework import serializers

from annotation.forms.repair import CorrectionForm, SplitForm
from annotation.models import Item, Role
from annotation.repair import boundaries, proposals, typos
from clausewise.api.forms import checked
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, an_id, whole_number
from clausewise.api.resources.items import ItemShape, live_item, with_texts


class ProposalShape(Shape):
    item = serializers.IntegerField(source="item.pk")
    other = serializers.IntegerField(
        source="other.pk", allow_null=True, help_text="The item to merge it with. Null to split it."
    )
    judgments = serializers.SerializerMethodField(help_text="Those whose marks ask for it.")

    def get_judgments(self, proposal: proposals.Proposal) -> list[int]:
        return [each.pk for each in proposal.marks]


class ProposalKeyShape(Shape):
    other = an_id(default=None, allow_null=True, help_text="As in the proposal.")


class SeenShape(Shape):
    version = an_id(help_text="The item’s, as you read it.")


class SplitShape(SeenShape):
    at = whole_number(0, help_text="The offset in the document of the second item’s first word.")


class CorrectionShape(SeenShape):
    wording = serializers.CharField(help_text="All the words of the item, or of that part of it.")
    part = whole_number(0, default=0)


class MergeShape(Shape):
    other = an_id()


class RepairedShape(Shape):
    results = ItemShape(many=True, help_text="The items that stand there now.")


@operation(Role.LEAD, query=PageQuery, reply=ProposalShape, is_slow=True)
def list_proposals(call: Call) -> list[proposals.Proposal]:
    """List the splits and merges that annotators’ marks ask for."""
    return proposals.open_to(call.member)


@operation(Role.LEAD, body=ProposalKeyShape, reply=ProposalKeyShape)
def dismiss_proposal(call: Call, id: int) -> dict[str, Any]:
    """Dismiss the proposal to split an item, or to merge it with `other`."""
    other = call.data["other"] and live_item(call, call.data["other"])
    proposals.dismiss(live_item(call, id), other)
    return call.data


@operation(Role.LEAD, body=SplitShape, reply=RepairedShape)
def split_item(call: Call, id: int) -> dict[str, Any]:
    """Cut an item in two. It is retired, and the new ones are labelled afresh."""
    return _repaired(*boundaries.split(live_item(call, id), **checked(SplitForm(call.data))))


@operation(Role.LEAD, body=MergeShape, reply=RepairedShape)
def merge_items(call: Call, id: int) -> dict[str, Any]:
    """Make one item of two. They are retired, and the new one is labelled afresh."""
    return _repaired(boundaries.merge(live_item(call, id), live_item(call, call.data["other"])))


@operation(Role.LEAD, body=CorrectionShape, reply=RepairedShape)
def correct_item(call: Call, id: int) -> dict[str, Any]:
    """Correct an item’s words. Its labels stay, and are looked at again."""
    typos.correct(item := live_item(call, id), **checked(CorrectionForm(call.data)))
    return _repaired(item)


def _repaired(*items: Item) -> dict[str, Any]:
    return {"results": with_texts(Item.objects.filter(pk__in=[each.pk for each in items]))}

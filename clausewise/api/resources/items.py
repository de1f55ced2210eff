from typing import Any

from django.db.models import QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.items import pick_options, spans
from annotation.items.picking import Offers
from annotation.models import Item, Member, Role
from annotation.projects.access import EVERYONE
from annotation.review import history
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape, an_id, whole_number

# Django prefetches with one OR for each document, and SQLite takes fewer than 1,000.
FETCHED_AT_ONCE = 500


class ItemList(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> list[Any]:
        items = list(data)
        for first in range(0, len(items), FETCHED_AT_ONCE):
            # A join would fetch the document's whole text again for each item.
            some = items[first : first + FETCHED_AT_ONCE]
            prefetch_related_objects(some, "document__version", "document__project")
        return super().to_representation(items)


class ItemShape(Shape):
    class Meta:
        list_serializer_class = ItemList

    id = serializers.IntegerField()
    document = serializers.IntegerField(source="document_id")
    number = serializers.IntegerField(help_text="Its place in the document, counted from 1.")
    begin = serializers.IntegerField(help_text="In Unicode code points.")
    end = serializers.IntegerField(help_text="Exclusive.")
    parts = serializers.SerializerMethodField(
        help_text="The begin and end of each part. Only a discontinuous item has several."
    )
    text = serializers.SerializerMethodField()
    named_parts = serializers.SerializerMethodField(
        help_text="The text of each part that the scheme names."
    )
    stage = serializers.IntegerField(help_text="Counted from 0. Each stage has an item of its own.")
    version = serializers.IntegerField(
        source="document.version_id", help_text="Of the text. A correction makes a new one."
    )
    given = serializers.SerializerMethodField(
        help_text="What the earlier stages agreed on, by field. Null while it is hidden from you."
    )
    options = serializers.SerializerMethodField(
        help_text="For each pick of its stage, by field, the spans to choose from."
    )

    def get_given(self, item: Item) -> dict[str, Any] | None:
        return None if self._is_hidden(item) else item.given

    def get_options(self, item: Item) -> dict[str, list[dict[str, Any]]]:
        if self._is_hidden(item):  # They lie within an earlier answer.
            return {}
        # A document's sentences and parse are read once for all its items.
        known = self.context.setdefault("offers", {})
        return pick_options.options(item, known.setdefault(item.document_id, Offers(item.document)))

    def get_parts(self, item: Item) -> list[list[int]]:
        return [list(part) for part in spans.of(item)]

    def get_named_parts(self, item: Item) -> dict[str, str]:
        return item.document.project.scheme.parts.texts(self.get_text(item))

    def get_text(self, item: Item) -> str:
        return spans.words(item.document.version.text, spans.of(item))

    def _is_hidden(self, item: Item) -> bool:
        """A lead gets every item, also one whose earlier stage they still have to judge."""
        if not item.given:
            return False
        by_document = self.context.setdefault("readable", {})
        if item.document_id not in by_document:
            items = history.readable_by(self.context["call"].member).filter(document=item.document)
            by_document[item.document_id] = set(items.values_list("pk", flat=True))
        return item.pk not in by_document[item.document_id]


class ItemQuery(PageQuery):
    document = an_id(required=False)
    number = whole_number(required=False)
    stage = whole_number(0, required=False)
    genre = serializers.CharField(required=False, source="document__metadata__genre")


def with_texts(items: QuerySet[Item]) -> QuerySet[Item]:
    """In the order of the texts, which `ItemList` fetches."""
    return items.order_by("document", "number", "stage")


@operation(*EVERYONE, query=ItemQuery, reply=ItemShape)
def list_items(call: Call) -> QuerySet[Item]:
    """List items in the order of the texts.

    A lead gets all, an adjudicator those whose labels they may see, and an annotator their own.
    """
    return with_texts(_readable(call.member).filter(**call.data))


@operation(*EVERYONE, reply=ItemShape)
def get_item(call: Call, id: int) -> Item:
    """Read one item."""
    return get_object_or_404(_readable(call.member), pk=id)


def live_item(call: Call, id: int) -> Item:
    """For a lead to repair. It may be retired, which the repair then says."""
    return get_object_or_404(Item, document__in=call.project.documents.live(), pk=id)


def _readable(member: Member) -> QuerySet[Item]:
    if Role.LEAD in member.roles:
        return Item.objects.of(member.project)
    return history.readable_by(member)

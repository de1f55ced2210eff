from typing import Any

from rest_framework import serializers

from annotation import anaphors
from annotation.models import Item, Role
from annotation.schemes.anaphors import MAX_CAP
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape
from clausewise.api.resources.items import ItemShape, live_item


class HitQuery(Shape):
    nouns = serializers.CharField(
        default="", allow_blank=True, help_text="Separated by spaces. The scheme’s by default."
    )
    cap = serializers.IntegerField(required=False, min_value=1, max_value=MAX_CAP)


class HitShape(Shape):
    key = serializers.CharField()
    document = serializers.IntegerField(source="document.pk")
    begin = serializers.IntegerField()
    end = serializers.IntegerField()
    noun = serializers.CharField()
    doubt = serializers.CharField(help_text="Why it is probably no anaphor, or empty.")


class HitsShape(Shape):
    results = HitShape(many=True)


class DecisionShape(Shape):
    nouns = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="The scheme’s by default."
    )
    keep = serializers.ListField(child=serializers.CharField(), default=list)
    drop = serializers.ListField(child=serializers.CharField(), default=list)


class AnaphorsShape(Shape):
    results = ItemShape(many=True)


@operation(Role.LEAD, query=HitQuery, reply=HitsShape)
def find_anaphors(call: Call) -> dict[str, Any]:
    """List the hits that are neither accepted nor dropped, up to the cap for each noun."""
    return {
        "results": anaphors.find(call.project, call.data["nouns"].split(), call.data.get("cap"))
    }


@operation(Role.LEAD, body=DecisionShape, reply=AnaphorsShape)
def decide_anaphors(call: Call) -> dict[str, Any]:
    """Accept and drop hits by their keys, naming the nouns that found them."""
    nouns, keep, drop = call.data["nouns"], call.data["keep"], call.data["drop"]
    return {"results": anaphors.decide(call.project, nouns, set(keep), set(drop))}


@operation(Role.LEAD, reply=HitsShape)
def offer_dropped_anaphors(call: Call) -> dict[str, Any]:
    """Forget which hits were dropped, and list the hits of the scheme’s nouns."""
    anaphors.offer_dropped_again(call.project)
    return {"results": anaphors.find(call.project, [])}


@operation(Role.LEAD, reply=ItemShape)
def withdraw_anaphor(call: Call, id: int) -> Item:
    """Take an anaphor out of the study, at every stage. Its judgments no longer count."""
    anaphors.withdraw(item := live_item(call, id))
    return item

"""Where gold differs from an annotator's labels, and why. It names nobody else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from annotation.judgments.stored_values import StoredValues
from annotation.models import Gold, Member
from annotation.review import excerpts
from annotation.schemes import Field, Scheme, Values
from annotation.voting import rules
from annotation.work import blind
from common.translation import later, tr

ORIGINS: dict[str, str] = {
    Gold.Source.VOTE: later("Gold comes from the annotators’ vote."),
    Gold.Source.SINGLE: later("Gold is the only judgment."),
    Gold.Source.MODEL: later("Gold is a statistical estimate from the annotators’ labels."),
    Gold.Source.IMPORT: later("Gold came with the imported corpus."),
    Gold.Source.ADJUDICATOR: later("An adjudicator ruled."),
}


@dataclass(frozen=True)
class Difference:
    excerpt: excerpts.Excerpt
    own: Values
    gold: Values
    fields: list[Field]
    origin: str
    reason: str


@dataclass(frozen=True)
class Standing:
    compared: int
    differing: list[int]


def standing(member: Member) -> Standing:
    """How many of the member's items can be compared, and which differ, in the texts' order."""
    scheme = member.project.scheme
    parsed: StoredValues[Values] = StoredValues(dict)
    # Imported gold can be empty where its annotators had no majority, which teaches nothing.
    undecided = StoredValues(scheme.is_undecided)
    differs = cache(lambda own, gold: bool(_differing(scheme, parsed(own), parsed(gold))))
    judgments = blind.judgments_for(member).voting().by(member)
    given = dict(judgments.values_list("item", StoredValues.AS_TEXT))
    released = blind.feedback_for(member).order_by("item__document", "item__number")
    gold = [
        (item, text)
        for item, text in released.values_list("item", StoredValues.AS_TEXT)
        if item in given and not undecided(text)
    ]
    return Standing(len(gold), [item for item, text in gold if differs(given[item], text)])


def explain(member: Member, item_ids: Sequence[int]) -> list[Difference]:
    judgments = blind.judgments_for(member).voting().filter(member=member, item__in=item_ids)
    given = dict(judgments.values_list("item", "values"))
    released = blind.feedback_for(member).filter(item__in=given)
    golds = released.select_related("ruling", "item__document__version")
    return [
        _difference(member.project.scheme, given[gold.item_id], gold)
        for gold in golds.order_by("item__document", "item__number")
    ]


def _difference(scheme: Scheme, own: Values, gold: Gold) -> Difference:
    origin = tr(ORIGINS[gold.source])
    if gold.ruling and gold.ruling.readings:
        kept = any(not _differing(scheme, own, reading) for reading in gold.ruling.readings)
        origin = (
            tr("An adjudicator kept several readings, and yours is one.")
            if kept
            else tr("An adjudicator kept several readings.")
        )
    return Difference(
        excerpts.listed(gold.item),
        own,
        gold.values,
        _differing(scheme, own, gold.values),
        origin,
        gold.ruling.reason if gold.ruling else "",
    )


def _differing(scheme: Scheme, own: Values, gold: Values) -> list[Field]:
    """A field that an imported file had no place for is no difference."""
    return rules.causes(
        [
            field
            for field in rules.split_fields(scheme, [own, gold])
            if field is scheme.problem or (field.name in own and field.name in gold)
        ]
    )

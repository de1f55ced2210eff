"""An adjudicator's decisions. Each names the revision it saw, so none overwrites another."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone

from annotation.crowd import trust
from annotation.items import changes
from annotation.judgments import fingerprints
from annotation.judgments.saving import checked_values
from annotation.models import Gold, Item, Member, Ruling
from annotation.schemes import Scheme, Values
from annotation.schemes.conditions import holds
from annotation.voting import rules
from common.errors import Refused
from common.text import storable

GOLD_STATE = ("values", "source", "ruling_id", "method", "basis", "confidence")
FINGERPRINT_LENGTH = 16

ruled = Signal()
"""Sent with `ruling`, inside the transaction."""


class Unfinished(Refused):
    """A reading that lacks an answer or contradicts itself, and that the form can complete."""


def whole_reading(item: Item, author: Member, entered: Values) -> Values:
    """Check values that no annotator gave as they stand, and return them as they are stored."""
    scheme = author.project.scheme
    values = checked_values(item.pk, scheme, entered)
    if not (assessment := scheme.assess(values)).complete:
        raise Unfinished(assessment.complaint)
    if lack := lacking(scheme, values):
        raise Unfinished(lack)
    return values


def lacking(scheme: Scheme, values: Values) -> str | None:
    """Why a reading that an annotator may submit, such as "undecided", is no answer for gold."""
    scheme = scheme.of(values)
    asked = scheme.headline
    is_excused = scheme.marks_problem(values) or any(
        field.enough and values.get(name) for name, field in scheme.fields.items()
    )
    is_due = asked.required and not asked.empty_is_answer and holds(asked.when, values)
    if is_due and not is_excused and not values.get(asked.name):
        return f"This reading leaves “{asked.label}” undecided, so it cannot be gold."
    return None


def answer(item: Item, author: Member, *, values: Values, reason: str, revision: int) -> Ruling:
    """The answer to a training item, which rests on nobody's judgment."""
    reading = own_reading(item, author, values, reason)
    return rule(item, author, [reading], revision=revision, basis="", reason=reason)


def own_reading(item: Item, author: Member, entered: Values, reason: str) -> Values:
    values = whole_reading(item, author, entered)
    if not reason.strip():
        raise Refused("Give a reason for a reading of your own.")
    return values


def accepted_reading(author: Member, judged: Values) -> Values:
    """An annotator's values as gold."""
    values = dict(judged)
    if lack := lacking(author.project.scheme, values):
        raise Refused(f"{lack} Accept another, or enter your own.")
    for field in author.project.scheme.fields.values():
        if value := values.get(field.name):
            if defect := field.defect(value):
                raise Refused(f"This reading cannot be gold as it stands. {defect}")
            values[field.name] = field.accepted(value)
    return values


def why_one_reading(scheme: Scheme) -> str | None:
    """Why the scheme's gold has no room for several readings."""
    if reasons := [field.one_reading for field in scheme.fields.values() if field.one_reading]:
        return min(reasons)
    return "A stage hands on one answer" if scheme.stages else None


def distinct_readings(author: Member, judgments: Iterable[Values]) -> list[Values]:
    """The readings to keep when an item is truly ambiguous."""
    scheme = author.project.scheme
    if reason := why_one_reading(scheme):
        raise Refused(f"{reason}, so several readings cannot be kept.")
    asked = [field for field in scheme.fields.values() if field.asked]
    readings: dict[tuple[str, ...], Values] = {}
    for values in judgments:
        if not scheme.marks_problem(values) and not lacking(scheme, values):
            readings.setdefault(tuple(each.cell(values.get(each.name)) for each in asked), values)
    if len(readings) < 2:
        raise Refused("Keeping both takes two different readings, and neither undecided.")
    return list(readings.values())


@transaction.atomic
def rule(
    item: Item,
    author: Member,
    readings: Sequence[Values],
    *,
    revision: int,
    basis: str,
    reason: str = "",
) -> Ruling:
    """Make one reading the item's gold, or keep several."""
    if changes.lock_and_renew(author.project):
        raise Refused(
            "The scheme changed while you were looking, so your ruling was not stored. "
            "This is how it stands now."
        )
    _advance(item, revision)
    ambiguous = len(readings) > 1
    ruling = item.rulings.create(
        author=author,
        values=rules.union(author.project.scheme, readings) if ambiguous else readings[0],
        readings=list(readings) if ambiguous else [],
        reason=storable(reason.strip()),
        basis=basis[:FINGERPRINT_LENGTH],  # what follows it is about the flags
        replaced=Gold.objects.filter(item=item).values(*GOLD_STATE).first(),
    )
    gold = {"values": ruling.values, "source": Gold.Source.ADJUDICATOR, "ruling": ruling}
    Gold.objects.update_or_create(
        item=item, defaults=gold | {"method": "", "basis": "", "confidence": None}
    )
    changes.announce_document(item.document)
    trust.follow_answer(item)
    ruled.send(Ruling, ruling=ruling)
    return ruling


@transaction.atomic
def undo(item: Item, member: Member, *, revision: int) -> None:
    """Take back the item's ruling, and restore the gold that it replaced."""
    changes.lock_project(member.project_id)
    _advance(item, revision)
    gold = Gold.objects.filter(item=item, ruling__isnull=False)
    ruling = Ruling.objects.filter(pk__in=gold.values("ruling")).first()
    if ruling is None:
        raise Refused("There is no ruling to undo.")
    if ruling.author != member and not member.is_lead:
        raise Refused(f"Only {ruling.author.name} or a lead can undo this ruling.")
    if ruling.replaced and not _is_outdated(ruling):
        gold.update(**ruling.replaced)
    else:
        gold.delete()
    ruling.undone_at, ruling.undone_by = timezone.now(), member
    ruling.save(update_fields=["undone_at", "undone_by"])
    changes.announce_document(item.document)
    trust.follow_answer(item)


def _is_outdated(ruling: Ruling) -> bool:
    """Whether what it replaced was worked out from judgments that have changed since."""
    made_from = dict.fromkeys(Gold.VOTED, ruling.basis) | {
        Gold.Source.MODEL: ruling.replaced["basis"]
    }
    judged = fingerprints.votes_on(Item.objects.filter(pk=ruling.item_id))[ruling.item_id]
    now = fingerprints.basis_of(judged)
    return bool(made_from.get(ruling.replaced["source"], now) != now)


def _advance(item: Item, revision: int) -> None:
    unchanged = Item.objects.filter(pk=item.pk, ruling_revision=revision)
    if not unchanged.update(ruling_revision=F("ruling_revision") + 1):
        raise Refused(
            "The ruling here changed while you were looking, so yours was not stored. "
            "This is how it stands now."
        )

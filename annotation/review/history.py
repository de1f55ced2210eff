"""Everything that has happened to an item, as far as the reader may know."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef

from annotation.judgments import operations, passes
from annotation.judgments.saving import IMPORTED
from annotation.models import Edit, Item, Judgment, Member
from annotation.models.texts import ItemQuerySet
from annotation.review import excerpts
from annotation.schemes import Scheme, Values
from annotation.work import blind
from common.translation import later, tr

REACH = 200
MOST_LISTED = 12
REMOVED, ADDED = later("%(label)s removed: %(records)s"), later("%(label)s added: %(records)s")


@dataclass(frozen=True)
class Trail:
    """A judgment and its states, oldest first. An imported state has no time of its own."""

    judgment: Judgment
    states: list[Edit]
    scheme: Scheme

    def rows(self) -> Iterator[tuple[Edit, Values, list[str]]]:
        """Each state, the values to list for it, and in words what changed in any long list."""
        listed = [field for field in self.scheme.fields.values() if field.own_comparison]
        before: Values = {}
        for state in self.states:
            values, changes = dict(state.values), []
            for field in (each for each in listed if len(values.get(each.name, ())) > MOST_LISTED):
                old, new = before.get(field.name, []), values.pop(field.name)
                for words, own, other in [(REMOVED, old, new), (ADDED, new, old)]:
                    # A record that an edit left alone is the same object in both states.
                    kept = set(map(id, other))
                    if records := [each for each in own if id(each) not in kept]:
                        changes.append(tr(words, label=field.label, records=field.show(records)))
            before = state.values
            yield state, values, changes


@dataclass(frozen=True)
class Decision:
    at: datetime
    what: str
    values: Values
    reason: str = ""


@dataclass(frozen=True)
class Chapter:
    """What happened while the item had one set of boundaries."""

    excerpt: excerpts.Excerpt
    trails: list[Trail]
    decisions: list[Decision]


def readable_by(reader: Member) -> ItemQuerySet:
    judged = blind.judgments_for(reader).filter(item=OuterRef("pk"))
    own = Item.objects.of(reader.project).filter(Exists(judged))
    return blind.items_for(reader) | own if reader.reviews else own


def of(item: Item, reader: Member) -> list[Chapter]:
    """The item, then the retired ones that it was made from, the latest first."""
    owed = blind.owed_items(reader)
    # Labels on a retired item would give away those on anything that was made from it.
    earlier = [
        each
        for each in _related(item, "successors")
        if not owed.filter(pk__in=[heir.pk for heir in _heirs(each)]).exists()
    ]
    sees_rulings = blind.items_for(reader).filter(pk=item.pk).exists()
    return [
        Chapter(
            excerpts.listed(each, reach=REACH),
            _trails(each, reader),
            sorted(_decisions(each), key=lambda decision: decision.at) if sees_rulings else [],
        )
        for each in [item, *earlier]
    ]


def _heirs(item: Item) -> list[Item]:
    return [heir for heir in _related(item, "predecessors") if heir.retired_at is None]


def _related(item: Item, link: str) -> list[Item]:
    """The items whose `link` leads to this one, in any number of steps."""
    found: set[Item] = set()
    step = {item}
    while step := set(Item.objects.filter(**{f"{link}__in": step})) - found:
        found |= step
    return sorted(found, key=lambda each: each.pk, reverse=True)


def _trails(item: Item, reader: Member) -> list[Trail]:
    judgments = blind.judgments_for(reader).filter(item=item).order_by("round", "member__name")
    scheme = reader.project.scheme
    trails = (
        Trail(judgment, _states(judgment, scheme) or _as_imported(judgment), scheme)
        for judgment in blind.with_rounds(judgments, reader).select_related("member")
    )
    return [trail for trail in trails if trail.states]


def _states(judgment: Judgment, scheme: Scheme) -> list[Edit]:
    """The edits, each with the whole values that it led to."""
    edits = list(judgment.edits.exclude(key=passes.SENT_BACK).order_by("revision", "pk"))
    values: Values = {}
    for edit in edits:
        values = edit.values = operations.applied(scheme, values, edit.values, edit.removed)
    return edits


def _as_imported(judgment: Judgment) -> list[Edit]:
    state = {"values": judgment.values, "comment": judgment.comment, "flagged": judgment.flagged}
    return [Edit(key=IMPORTED, **state)] if judgment.values else []


def _decisions(item: Item) -> Iterator[Decision]:
    for ruling in item.rulings.select_related("author"):
        name = ruling.author.name
        what = f"{name} kept both readings" if ruling.readings else f"{name} ruled"
        yield Decision(ruling.made_at, what, ruling.values, ruling.reason)
        if ruling.undone_at:
            by = f" by {ruling.undone_by.name}" if ruling.undone_by else ""
            yield Decision(ruling.undone_at, f"{name}’s ruling was undone{by}", ruling.values)

"""Annotators' segmentation marks, as repairs that a lead can accept or dismiss."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from annotation.items import spans
from annotation.judgments.stored_values import StoredValues
from annotation.models import DismissedProposal, Item, Judgment, Member
from annotation.repair import turns
from annotation.review import excerpts
from annotation.schemes import Scheme, Values
from annotation.schemes.kinds.choice import Repair
from annotation.work import blind

SPLIT, MERGE = "split", "merge with "
STEPS = {Repair.MERGE_PREVIOUS: -1, Repair.MERGE_NEXT: 1}

Ids = tuple[int, int | None, list[int]]
"""Of a proposal's item, its other item and its marks."""


@dataclass
class Proposal:
    """To split `item`, or to merge it with a later `other`."""

    item: Item
    other: Item | None
    marks: list[Judgment] = field(default_factory=list)

    @property
    def mark(self) -> str:
        return _mark(self.other.pk if self.other else None)

    @property
    def ids(self) -> Ids:
        other = self.other.pk if self.other else None
        return self.item.pk, other, [each.pk for each in self.marks]

    @property
    def is_discontinuous(self) -> bool:
        return self.other is not None and self.other.number > self.item.number + 1

    def excerpt(self) -> excerpts.Excerpt:
        parts = spans.of(self.item) + (spans.of(self.other) if self.other else [])
        return excerpts.around(self.item, excerpts.LIST_REACH, parts=sorted(parts))


def open_to(reader: Member) -> list[Proposal]:
    """In the order of the texts. Marks that ask for the same repair make one proposal."""
    scheme = reader.project.scheme
    marks = _marks(reader, scheme)
    by_place = _neighbours(marks)
    found: dict[tuple[int, str], Proposal] = {}
    for judgment in marks:
        for repair in _repairs(scheme, judgment.values):
            if proposal := _proposal(scheme, judgment, repair, by_place):
                key = proposal.item.pk, proposal.mark
                found.setdefault(key, proposal).marks.append(judgment)
    for key in _dismissed(reader):
        found.pop(key, None)
    return sorted(found.values(), key=lambda each: (each.item.document_id, each.item.number))


def undismissed(reader: Member, listed: Iterable[Ids]) -> list[Ids]:
    gone = _dismissed(reader)
    return [ids for ids in listed if (ids[0], _mark(ids[1])) not in gone]


def still_open(reader: Member, listed: Sequence[Ids]) -> list[Proposal]:
    """Those whose items are not repaired yet, with the marks that the reader may see now."""
    items = Item.objects.of(reader.project).in_bulk([pk for ids in listed for pk in ids[:2] if pk])
    visible = blind.judgments_for(reader).submitted().select_related("item", "member")
    judgments = visible.in_bulk([pk for *_, marks in listed for pk in marks])
    found = (
        Proposal(items[item], items.get(other), [judgments[pk] for pk in marks if pk in judgments])
        for item, other, marks in listed
        if item in items and (other is None or other in items)
    )
    return [each for each in found if each.marks]


def dismiss(item: Item, other: Item | None) -> None:
    """Drop the proposal to merge the two, or with no `other`, to split the item."""
    DismissedProposal.objects.get_or_create(item=item, mark=_mark(other.pk if other else None))


def mark_with_new_id(mark: str, new_ids: Mapping[int, int]) -> str:
    """A merge names an item by its id, which is another on the server that opens an archive."""
    return mark if mark == SPLIT else f"{MERGE}{new_ids[int(mark.removeprefix(MERGE))]}"


def _mark(other: int | None) -> str:
    return f"{MERGE}{other}" if other else SPLIT


def _dismissed(reader: Member) -> set[tuple[int, str]]:
    dismissed = DismissedProposal.objects.filter(item__document__project=reader.project)
    return set(dismissed.values_list("item", "mark"))


def _marks(reader: Member, scheme: Scheme) -> list[Judgment]:
    if scheme.problem is None:
        return []
    # In two steps. In one, PostgreSQL misjudges the joins, and a large project takes a minute.
    marked = Judgment.objects.submitted().filter(
        round__in=list(reader.project.rounds.all()),
        **{f"values__{scheme.problem.name}__0__isnull": False},
    )
    proposes = StoredValues(lambda values: _repairs(scheme, values))
    found = [pk for pk, text in marked.values_list("pk", StoredValues.AS_TEXT) if proposes(text)]
    visible = blind.judgments_for(reader).filter(
        pk__in=found,
        item__retired_at=None,
        item__document__for_training=False,
        member__kind=Member.Kind.PERSON,
    )
    ids = list(visible.values_list("pk", flat=True))
    proposing = Judgment.objects.select_related("item", "member").in_bulk(ids).values()
    return sorted(proposing, key=lambda judgment: judgment.member.name)


def _repairs(scheme: Scheme, values: Values) -> list[str]:
    if scheme.problem is None:
        return []
    given = values[scheme.problem.name]
    return [
        each.proposes for each in scheme.problem.options if each.proposes and each.name in given
    ]


def _neighbours(marks: list[Judgment]) -> dict[tuple[int, int], Item]:
    wanted = {
        (mark.item.document_id, mark.item.number + step)
        for mark in marks
        for step in STEPS.values()
    }
    nearby = Item.objects.current().filter(document__in={document for document, _ in wanted})
    places = nearby.values_list("pk", "document", "number").iterator()
    ids = [pk for pk, document, number in places if (document, number) in wanted]
    return {(item.document_id, item.number): item for item in Item.objects.filter(pk__in=ids)}


def _proposal(
    scheme: Scheme, judgment: Judgment, repair: str, by_place: dict[tuple[int, int], Item]
) -> Proposal | None:
    item = judgment.item
    if repair == Repair.SPLIT:
        return Proposal(item, None)
    if repair == Repair.MERGE_PICKED:
        other = _referred_to(scheme, judgment)
    else:
        other = by_place.get((item.document_id, item.number + STEPS[Repair(repair)]))
    if other is None or other == item:
        return None
    return Proposal(item, other) if item.number < other.number else Proposal(other, item)


def _referred_to(scheme: Scheme, judgment: Judgment) -> Item | None:
    ids = [pk for name in scheme.references if (pk := judgment.values.get(name))]
    other = Item.objects.filter(document=judgment.item.document_id, pk__in=ids).first()
    return turns.standing_for(other) if other else None

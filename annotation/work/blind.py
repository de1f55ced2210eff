"""The one rule that keeps work blind. Every page, search and export reads labels through here.

Other people's labels, gold and one's own earlier pass on an item are hidden from anyone who
still owes it a judgment.
"""

from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.models import Batch, Gold, Item, Judgment, Member, Passage, Project, Round
from annotation.models.texts import ItemQuerySet
from annotation.models.work import FREE, JudgmentQuerySet
from annotation.work import sightings, stages
from annotation.work.conditions import NOT_HAD, where

# A place in an open batch counts too: it comes back if its annotator gives up.
UNFINISHED = FREE | Q(batches__state=Batch.State.OPEN)
PassageItem = Passage.items.through


def owed_items(member: Member) -> QuerySet[Item]:
    """Items that the member has been handed and not submitted, or may yet be handed."""
    if _sees_all(member):
        return Item.objects.none()
    ids = [_items_of(passages) for passages in _to_come(member)]
    if _could_skip_a_stage(member):
        ids.append(_after_an_owed_stage(member).values("pk"))
    # With OR in place of the union, PostgreSQL would go through every item that there is.
    return Item.objects.filter(pk__in=_in_hand(member).union(*ids, all=True))


def not_owed(member: Member, item: str = "pk") -> Q:
    """The rows whose `item` is none of `owed_items`, asked row by row and without listing those."""
    if _sees_all(member):
        return Q(pk__isnull=False)
    owed = _owed_itself(member, item)
    if _could_skip_a_stage(member):
        owed |= Q(Exists(_after_an_owed_stage(member).filter(pk=OuterRef(item))))
    return ~owed


def items_for(member: Member) -> ItemQuerySet:
    """Items on which the member may see everyone's labels and the gold."""
    items = Item.objects.of(member.project)
    return items.filter(not_owed(member)) if member.reviews else items.none()


def judgments_for(member: Member) -> JudgmentQuerySet:
    judgments = Judgment.objects.filter(
        round__project=member.project_id, item__document__is_live=True
    )
    own_draft = Q(member=member, submitted_at=None)
    if not member.reviews:
        judgments = judgments.filter(member=member)
    return judgments.filter(own_draft | not_owed(member, "item"))


def with_rounds(judgments: QuerySet[Judgment], reader: Member) -> QuerySet[Judgment]:
    """With `round_told`. An annotator must not learn which second looks were of the sample."""
    told = "round__kind" if reader.reviews else "batch__passage__round__kind"
    return judgments.annotate(round_told=F(told))


def own_judgments(batch: Batch) -> list[Judgment]:
    """What `judgments_for` gives of one batch. Drafts alone, as is usual, need no more checks."""
    own = list(batch.judgments.filter(item__retired_at=None))
    if all(judgment.submitted_at is None for judgment in own):
        return own
    return list(judgments_for(batch.member).filter(batch=batch, item__retired_at=None))


def gold_for(member: Member) -> QuerySet[Gold]:
    return _gold_of(items_for(member))


def closed_items(project: Project) -> ItemQuerySet:
    """Items on which everyone's blind work is over, so that their gold can be talked about."""
    batches = Batch.objects.filter(member__project=project).exclude(
        member__state=Member.State.REMOVED
    )
    shared_out = Passage.objects.filter(
        round__project=project, round__is_on=True, overlap__lt=Passage.UNLIMITED
    )
    in_hand = Judgment.objects.filter(
        batch__in=batches.filter(state=Batch.State.OPEN), submitted_at=None
    )
    items = Item.objects.of(project).exclude(pk__in=in_hand.values("item"))
    return items.filter(~_is_in(shared_out.filter(FREE)), ~_is_in(_still_to_repeat(batches)))


def feedback_for(member: Member) -> QuerySet[Gold]:
    """Gold that an annotator may compare their own labels with, if the lead allows it."""
    if not member.project.gives_feedback:
        return Gold.objects.none()
    return _gold_of(closed_items(member.project).filter(not_owed(member)))


def _gold_of(items: QuerySet[Item]) -> QuerySet[Gold]:
    # With IN, SQLite would list all the items in order to find the gold of one.
    return Gold.objects.filter(Exists(items.filter(pk=OuterRef("item"))))


def _sees_all(member: Member) -> bool:
    return member.is_lead and member.blindness_lifted_at is not None


def _could_skip_a_stage(member: Member) -> bool:
    return member.reviews and bool(member.project.scheme.stages)


def _after_an_owed_stage(member: Member) -> QuerySet[Item]:
    """A later stage would show what an earlier one agreed on."""
    same = {"document": OuterRef("document"), "begin": OuterRef("begin")}
    earlier = Item.objects.filter(_owed_itself(member), stage__lt=OuterRef("stage"), **same)
    in_own_hands = member.judgments.filter(item=OuterRef("pk"))
    later = Item.objects.filter(document__project=member.project_id, stage__gt=0)
    return later.filter(Exists(earlier), ~Exists(in_own_hands))


def _owed_itself(member: Member, item: str = "pk") -> Q:
    owed = Q((f"{item}__in", _in_hand(member)))
    for passages in _to_come(member):
        owed |= _is_in(passages, item)
    return owed


def _in_hand(member: Member) -> QuerySet[Any, Any]:
    open_batches = member.batches.filter(state=Batch.State.OPEN)
    return Judgment.objects.filter(batch__in=open_batches, submitted_at=None).values("item")


def _to_come(member: Member) -> list[QuerySet[Passage]]:
    if not member.is_annotator:
        return []
    return [_still_to_be_had(member), _still_to_repeat(member.batches.all())]


def _items_of(passages: QuerySet[Passage]) -> QuerySet[Any, Any]:
    return PassageItem.objects.filter(passage__in=passages).values("item")


def _is_in(passages: QuerySet[Passage], item: str = "pk") -> Q:
    is_one_of_them = Exists(passages.filter(pk=OuterRef("passage")))
    return Q(Exists(PassageItem.objects.filter(is_one_of_them, item=OuterRef(item))))


def _still_to_be_had(member: Member) -> QuerySet[Passage]:
    # Tie-breaks need no place here: they go only to people who never see others' labels.
    main = Passage.objects.filter(round__project=member.project_id, round__kind=Round.Kind.MAIN)
    return main.filter(
        UNFINISHED, stages.open_to(member), where(NOT_HAD, member), sightings.unseen_by(member)
    )


def _still_to_repeat(batches: QuerySet[Batch]) -> QuerySet[Passage]:
    """Repeat passages that the annotators of these batches have yet to submit."""
    repeated = Batch.objects.filter(
        member=OuterRef("member"),
        passage__follows=OuterRef("passage"),
        passage__round__kind=Round.Kind.REPEAT,
        state=Batch.State.SUBMITTED,
    )
    # An open one counts too: only some of it may have been sent back.
    held = [Batch.State.SUBMITTED, Batch.State.OPEN]
    first_passes = batches.filter(~Exists(repeated), passage=OuterRef("follows"), state__in=held)
    return Passage.objects.repeats().filter(Exists(first_passes), round__is_on=True)

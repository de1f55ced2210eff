"""The one rule that keeps work blind. Every page, search and export reads labels through here.

Other people's labels, gold and one's own earlier pass on an item are hidden from anyone who
still owes it a judgment.
"""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation import stages
from annotation.models import Batch, Gold, Item, Judgment, Member, Passage, Project, Round
from annotation.models.texts import ItemQuerySet
from annotation.models.work import JudgmentQuerySet

# A place in an open batch counts too: it comes back if its annotator gives up.
UNFINISHED = Q(taken__lt=F("overlap")) | Q(batches__state=Batch.State.OPEN)


def owed_items(member: Member, document: int | None = None) -> QuerySet[Item]:
    """Items that the member has been handed and not submitted, or may yet be handed.

    Given a document's id, the answer is right for its items only, and costs no more in a large
    project than in a small one.
    """
    if member.is_lead and member.blindness_lifted_at:
        return Item.objects.none()
    in_hand = member.batches.filter(state=Batch.State.OPEN)
    owed = Q(pk__in=Judgment.objects.filter(batch__in=in_hand, submitted_at=None).values("item"))
    if member.is_annotator:
        near = Q(pk__in=Passage.objects.filter(document=document)) if document else Q()
        to_come = _still_to_be_had(member), _still_to_repeat(member.batches.all())
        owed |= _in(to_come[0].filter(near)) | _in(to_come[1].filter(near))
    if member.reviews and member.project.scheme.stages:
        # A later stage would show what an earlier one agreed on.
        same = {"document": OuterRef("document"), "begin": OuterRef("begin")}
        earlier = Item.objects.filter(owed, stage__lt=OuterRef("stage"), **same)
        in_own_hands = member.judgments.filter(item=OuterRef("pk"))
        owed |= Q(Exists(earlier), ~Exists(in_own_hands), document__project=member.project_id)
    return Item.objects.filter(owed)


def items_for(member: Member) -> ItemQuerySet:
    """Items on which the member may see everyone's labels and the gold."""
    items = Item.objects.of(member.project)
    return items.exclude(pk__in=owed_items(member)) if member.reviews else items.none()


def judgments_for(member: Member) -> JudgmentQuerySet:
    judgments = Judgment.objects.filter(
        round__project=member.project_id, item__document__is_live=True
    )
    own_draft = Q(member=member, submitted_at=None)
    if not member.reviews:
        judgments = judgments.filter(member=member)
    return judgments.filter(own_draft | ~Q(item__in=owed_items(member)))


def judgments_in(batch: Batch) -> JudgmentQuerySet:
    """What a batch's own annotator may see of it."""
    current = Judgment.objects.filter(
        batch=batch, item__retired_at=None, item__document__is_live=True
    )
    owed = owed_items(batch.member, batch.passage.document_id)
    return current.filter(Q(submitted_at=None) | ~Q(item__in=owed))


def gold_for(member: Member) -> QuerySet[Gold]:
    return Gold.objects.filter(item__in=items_for(member))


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
    pending = (
        _in(shared_out.filter(taken__lt=F("overlap")))
        | _in(_still_to_repeat(batches))
        | Q(pk__in=in_hand.values("item"))
    )
    return Item.objects.of(project).exclude(pending)


def feedback_for(member: Member) -> QuerySet[Gold]:
    """Gold that an annotator may compare their own labels with, if the lead allows it."""
    if not member.project.gives_feedback:
        return Gold.objects.none()
    return Gold.objects.filter(
        item__in=closed_items(member.project).exclude(pk__in=owed_items(member))
    )


def _in(passages: QuerySet[Passage]) -> Q:
    return Q(pk__in=Passage.items.through.objects.filter(passage__in=passages).values("item"))


def _still_to_be_had(member: Member) -> QuerySet[Passage]:
    # Tie-breaks need no place here: they go only to people who never see others' labels.
    main = Passage.objects.filter(round__project=member.project_id, round__kind=Round.Kind.MAIN)
    had = member.batches.filter(passage=OuterRef("pk")).exclude(state=Batch.State.RELEASED)
    return main.filter(UNFINISHED, stages.open_to(member), ~Exists(had))


def _still_to_repeat(batches: QuerySet[Batch]) -> QuerySet[Passage]:
    """Repeat passages that the annotators of these batches have yet to submit."""
    repeated = Batch.objects.filter(
        member=OuterRef("member"),
        passage__follows=OuterRef("passage"),
        passage__round__kind=Round.Kind.REPEAT,
        state=Batch.State.SUBMITTED,
    )
    first_passes = batches.filter(
        ~Exists(repeated), passage=OuterRef("follows"), state=Batch.State.SUBMITTED
    )
    return Passage.objects.filter(
        Exists(first_passes), round__kind=Round.Kind.REPEAT, round__is_on=True
    )

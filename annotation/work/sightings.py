"""Remember whose eyes a passage's labels were open to, so that it is never handed to them.

Leads and adjudicators can read the labels on whatever they do not owe. Each write that could make
such a passage work for them calls one of these first.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Batch, Judgment, Member, Passage, Round, Ruling
from annotation.models.work import FREE
from annotation.work.conditions import NOT_HAD, where
from common.bulk import insert_rows

Sighting = Passage.seen_by.through
UNSEEN = """NOT EXISTS (
    SELECT 1 FROM annotation_passage_seen_by seen
    WHERE seen.passage_id = {passage} AND seen.member_id = {member}
)"""


def before_opening(passages: QuerySet[Passage]) -> None:
    """These may be about to get a free place, or a batch that could be given up."""
    annotating = Member.objects.filter(
        Q(is_lead=True) | Q(is_adjudicator=True),
        is_annotator=True,
        project__in=passages.values("round__project"),
    )
    for member in annotating:
        _note(member, passages.exclude(_unfinished()))


def before_changing(member: Member, own_stages: Q) -> None:
    """The member is about to get other roles or other stages."""
    if member.reviews:
        passages = Passage.objects.filter(round__project=member.project_id)
        owed = own_stages & _unfinished()
        _note(member, passages.exclude(owed) if member.is_annotator else passages)


def unseen_by(member: Member, passage: str = "pk") -> Q:
    """A lead who has lifted blindness may take any passage. The report counts those labels."""
    if member.is_lead and member.blindness_lifted_at:
        return Q()
    return where(UNSEEN, member, passage)


def _unfinished() -> Q:
    return FREE | Q(Exists(Batch.objects.filter(passage=OuterRef("pk"), state=Batch.State.OPEN)))


def _note(member: Member, passages: QuerySet[Passage]) -> None:
    given = Judgment.objects.filter(
        batch__passage=OuterRef("pk"), member__kind=Member.Kind.PERSON
    ).exclude(member=member)
    labelled = Exists(given.exclude(revision=0, submitted_at=None))
    ruled = Exists(Ruling.objects.filter(item__passages=OuterRef("pk")))
    new = passages.filter(labelled | ruled, where(NOT_HAD, member), round__kind=Round.Kind.MAIN)
    ids = list(new.exclude(seen_by=member).values_list("pk").distinct())
    insert_rows(Sighting, ["passage_id"], ids, member_id=member.pk)

"""Where two annotators differ, a third labels the item without seeing what they gave."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction

from annotation.items import changes, passages
from annotation.models import Batch, Item, Judgment, Passage, Project, ProjectDocument, Round
from annotation.schemes import Scheme, Values
from annotation.work import assignment, batches
from common.errors import Refused


@dataclass(frozen=True)
class Standing:
    """Tied items by how far they have come, and how many people could break a tie."""

    waiting: int
    in_hand: int
    done: int
    breakers: int


def standing(project: Project) -> Standing:
    round = project.round(Round.Kind.TIE_BREAK)
    given = Judgment.objects.filter(batch__passage__round=round, item__retired_at=None)
    return Standing(
        waiting=Item.objects.current().filter(passages__round=round, passages__taken=0).count(),
        in_hand=given.filter(submitted_at=None, batch__state=Batch.State.OPEN).count(),
        done=given.submitted().count(),
        breakers=sum(not member.reviews for member in assignment.annotators(project)),
    )


@transaction.atomic
def configure(project: Project, *, is_on: bool, fields: Sequence[str]) -> None:
    if is_on and not fields:
        raise Refused("Choose at least one field.")
    project.rounds.filter(kind=Round.Kind.TIE_BREAK).update(is_on=is_on, fields=list(fields))
    changes.announce(project.pk, project.documents.all())


def is_tie(scheme: Scheme, fields: Sequence[str], judgments: Sequence[Values]) -> bool:
    return len(judgments) == 2 and any(
        scheme.fields[name].is_disputed([values.get(name) for values in judgments])
        for name in fields
    )


def offer(document: ProjectDocument, round: Round, tied: Collection[int]) -> None:
    """Make the document's tie-break passages hold the `tied` items. Work in hand is left alone."""
    existing = round.passages.filter(follows__in=Passage.objects.holding([document]))
    # Locking the untaken ones keeps anyone from taking a passage as it is being replaced.
    existing.filter(taken=0).update(taken=0)
    places = Passage.items.through.objects.filter(item__document=document)
    offered = set(places.filter(passage__in=existing).values_list("item", flat=True))
    places.filter(passage__in=existing.filter(batches=None)).exclude(item__in=tied).delete()
    existing.filter(items=None, batches=None).delete()
    new = places.filter(passage__follows=None, item__in=set(tied) - offered)
    for main in Passage.objects.filter(pk__in=new.values("passage")):
        _add(main, round, list(new.filter(passage=main).values_list("item", flat=True)))


def _add(main: Passage, round: Round, item_ids: list[int]) -> None:
    """Join the passage's earlier ties if they are not done, so that one person reads it once."""
    pending = round.passages.filter(follows=main).exclude(batches__state=Batch.State.SUBMITTED)
    if (passage := pending.first()) is None:
        passages.follow(main, round, item_ids, overlap=1)
        return
    passage.items.add(*item_ids)
    for batch in passage.batches.filter(state=Batch.State.OPEN):
        batches.add_missing_judgments(batch)

"""Give every item one judgment, and more only to a random sample and to what the learner doubts.

Both kinds go out mixed, in passages of one round. A judgment on a sampled item is stored as one of
the main round, and so enters agreement. One on a doubted item is not.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.dispatch import receiver

from annotation.items import changes, passages
from annotation.judgments.stored_values import StoredValues
from annotation.learner import doubting, outlook, questions, upkeep
from annotation.models import Gold, Item, Judgment, Learner, Passage, Project, Round
from annotation.schemes import Values
from annotation.work import overlaps
from common.errors import Refused
from common.pacing import in_turns

# A passage is visited again only for a shortfall of this share, or batches would dribble.
WORTH_ANOTHER_VISIT = 0.1
LARGER_BUDGETS = (10, 20, 40)

PassageItem = Passage.items.through


class FirstLook(NamedTuple):
    """An item whose main passage is done with it. `lacking` judgments would fill its overlap."""

    passage: int
    values: Values
    lacking: int
    is_single: bool
    doubt: float | None


@dataclass(frozen=True)
class Standing:
    waiting: int
    sampled: int
    doubted: int
    outlooks: list[outlook.Outlook]


def round_of(project: Project) -> Round:
    return project.rounds.get_or_create(kind=Round.Kind.SECOND)[0]


def standing(project: Project) -> Standing:
    round, learner = round_of(project), upkeep.current(project)
    given = Judgment.objects.submitted().filter(batch__passage__round=round, item__retired_at=None)
    doubted = given.filter(round=round).count()
    return Standing(
        waiting=Item.objects.current().filter(passages__round=round, passages__taken=0).count(),
        sampled=given.count() - doubted,
        doubted=doubted,
        outlooks=[outlook.Outlook(*each) for each in learner.outlooks] if learner else [],
    )


def switch(project: Project, *, is_on: bool, budget: int, sample_share: int) -> bool:
    """Store the settings, and say whether passages have to follow. The caller has the turn."""
    if is_on and (project.overlap < 2 or sample_share == 100):
        raise Refused("Second looks need an overlap of two or more, and a sample below 100%.")
    round = round_of(project)
    if (round.is_on, round.budget, project.sample_share) == (is_on, budget, sample_share):
        return False
    round.is_on, round.budget, project.sample_share = is_on, budget, sample_share
    round.save(update_fields=["is_on", "budget"])
    project.save(update_fields=["sample_share"])
    if is_on:
        upkeep.start(project)
    return True


def withdraw_if_off(project: Project) -> None:
    """Nobody is offered these while the round is off, so they can go a few at a time."""
    untaken = round_of(project).passages.filter(batches=None, round__is_on=False)
    for some in in_turns(overlaps.chunks(list(untaken.values_list("pk", flat=True)))):
        with transaction.atomic():
            changes.lock_project(project.pk)
            _untaken(untaken.filter(pk__in=some)).delete()


@receiver(upkeep.caught_up)
def _follow_the_learner(project: Project, **kwargs: Any) -> None:
    for round in project.rounds.filter(kind=Round.Kind.SECOND, is_on=True):
        looks = _first_looks(project)
        _offer(project, round, looks)
        Learner.objects.filter(project=project).update(outlooks=_outlooks(project, round, looks))


def _first_looks(project: Project) -> dict[int, FirstLook]:
    scheme, parsed, final = project.scheme, StoredValues(dict), questions.final(project.scheme)
    items = Item.objects.of(project)
    judged = Judgment.objects.counted().filter(item__in=items, batch__passage__follows=None)
    columns = ["item", "batch__passage", "batch__passage__overlap", "item__overlap"]
    rows = list(judged.values_list(*columns, StoredValues.AS_TEXT))
    counts = Counter(row[0] for row in rows)
    decided = Gold.objects.filter(item__in=items).exclude(source__in=Gold.VOTED)
    settled = set(decided.values_list("item", flat=True))
    found = {
        item: FirstLook(
            passage, parsed(text), wanted - places, wanted == 1 and item not in settled, None
        )
        for item, passage, places, wanted, text in rows
        if counts[item] >= places
    }
    for item, chances in upkeep.predictions(project).values_list("item", "chances").iterator():
        if item in found and counts[item] == 1:
            doubt = doubting.doubt(scheme, final, chances, found[item].values)
            found[item] = found[item]._replace(doubt=doubt and doubt.doubt)
    return found


@transaction.atomic
def _offer(project: Project, round: Round, looks: dict[int, FirstLook]) -> None:
    """Make the untaken passages hold what is due. Work that was handed out is left alone."""
    changes.lock_project(project.pk)
    if not project.rounds.filter(pk=round.pk, is_on=True).exists():
        return
    untaken: dict[Any, int] = dict(_untaken(round.passages.all()).values_list("follows", "pk"))
    places = PassageItem.objects.filter(passage__round=round).values_list("passage", "item")
    offered: dict[int, set[int]] = {pk: set() for pk in untaken.values()}
    handed: Counter[int] = Counter()
    for passage, item in places:
        if passage in offered:
            offered[passage].add(item)
        else:
            handed[item] += 1
    due = {item for item, look in looks.items() if look.lacking > handed[item]}
    _count_as_sampled(round, looks, {looks[item].passage for item in due if not handed[item]})
    due |= _doubted(round.budget, looks, handed, set().union(*offered.values()))
    by_passage = defaultdict(set)
    for item in Item.objects.current().filter(pk__in=due).values_list("pk", flat=True):
        by_passage[looks[item].passage].add(item)
    stale = {main for main, pk in untaken.items() if offered[pk] != by_passage.get(main)}
    round.passages.filter(follows__in=stale, batches=None).delete()
    mains = Passage.objects.filter(pk__in=by_passage.keys() - (untaken.keys() - stale))
    passages.create(
        [
            (
                Passage(round=round, follows=main, document_id=main.document_id, overlap=1),
                sorted(by_passage[main.pk]),
            )
            for main in mains.order_by("pk")
        ]
    )


def _count_as_sampled(round: Round, looks: dict[int, FirstLook], waiting: set[int]) -> None:
    """A sample that has grown holds items that were looked at for doubt, and needs those looks.

    They enter agreement once the rest of their passage's sample is no longer `waiting`.
    Without them agreement would come from the easy items, and any earlier from the hard ones.
    """
    project = round.project
    main = Judgment.objects.filter(round=project.main_round, item=OuterRef("item"))
    given = Judgment.objects.filter(round=round, item__overlap__gt=1).exclude(
        Exists(main.filter(member=OuterRef("member")))
    )
    documents = set()
    for pk, item, document in list(given.values_list("pk", "item", "item__document")):
        if item in looks and looks[item].lacking > 0 and looks[item].passage not in waiting:
            Judgment.objects.filter(pk=pk).update(round=project.main_round)
            documents.add(document)
    if documents:
        changes.announce(project.pk, project.documents.filter(pk__in=documents))


def _untaken(passages: QuerySet[Passage]) -> QuerySet[Passage]:
    passages.filter(taken=0).update(taken=F("taken"))  # so that nobody takes one now
    return passages.filter(batches=None)


def _doubted(
    budget: int, looks: dict[int, FirstLook], handed: Counter[int], on_offer: set[int]
) -> set[int]:
    """The budget grows with the work, so that it is spread over all of it."""
    outside = {
        item
        for item, look in looks.items()
        if look.is_single or (handed[item] and not look.lacking)
    }
    allowed = len(outside) * budget // 100
    left = allowed - len(outside & handed.keys())
    doubts = {item: doubt for item in outside if (doubt := looks[item].doubt) is not None}
    most = sorted(doubts, key=lambda item: (-doubts[item], item))[:allowed]
    wanted = [item for item in most if not handed[item]]
    visited = {looks[item].passage for item in handed.keys() & looks.keys()}
    fresh = [item for item in wanted if item in on_offer or looks[item].passage not in visited]
    is_short = left - len(fresh) > WORTH_ANOTHER_VISIT * allowed
    return set((wanted if is_short else fresh)[: max(left, 0)])


def _outlooks(project: Project, round: Round, looks: dict[int, FirstLook]) -> list[outlook.Outlook]:
    scheme, final = project.scheme, questions.final(project.scheme)
    in_sample = Item.objects.of(project).filter(overlap__gt=1)
    votes = Counter(
        Judgment.objects.counted().filter(item__in=in_sample).values_list("item", flat=True)
    )
    gold = dict(Gold.objects.filter(item__in=in_sample).values_list("item", "values"))

    def differ(one: Values, other: Values) -> bool:
        """An imported label may have had no place for a field."""
        pairs = ((each.answers_in(scheme, one), each.answers_in(scheme, other)) for each in final)
        return any(mine and theirs and set(mine).isdisjoint(theirs) for mine, theirs in pairs)

    later = Judgment.objects.counted().filter(item__in=in_sample, batch__passage__round=round)
    second = dict(later.values_list("item", "values"))
    sample = []
    for item, look in looks.items():
        if look.doubt is not None and item in second and votes[item] > look.lacking:
            differs = differ(look.values, gold.get(item, second[item]))
            sample.append(outlook.Sampled(look.doubt, differs if item in gold else differs / 2))
    doubts = [each.doubt for each in looks.values() if each.doubt is not None and not each.lacking]
    budgets = {0, round.budget, *(min(round.budget + more, 100) for more in LARGER_BUDGETS)}
    return [found for budget in sorted(budgets) if (found := outlook.at(budget, doubts, sample))]

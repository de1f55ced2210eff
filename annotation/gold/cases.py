"""Read all that the outcome of items depends on, in three queries however many they are."""

from collections.abc import Collection
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from annotation.judgments.stored_values import StoredValues, plain_rows
from annotation.models import Gold, Item, Judgment, Round
from annotation.voting.counter import Ballot


class GoldRow(NamedTuple):
    """An item's gold, with its values as text."""

    values: str
    source: str
    method: str = ""
    basis: str = ""
    confidence: float | None = None


class Case(NamedTuple):
    """An item, its submitted judgments and the gold that it has so far."""

    overlap: int
    stage: int
    begin: int
    end: int
    main: Ballot = ()
    further: Ballot = ()  # second looks and tie-breaks, which enter no figure
    gold: GoldRow | None = None

    @property
    def votes(self) -> Ballot:
        return tuple(sorted(self.main + self.further)) if self.further else self.main

    @property
    def is_finished(self) -> bool:
        return len(self.main) >= self.overlap


def read(documents: Collection[int]) -> dict[int, dict[int, Case]]:
    """By document and item, with the items of earlier stages first."""
    votes = Judgment.objects.voting().filter(item__document__in=documents)
    main: dict[int, Ballot] = {}
    further: dict[int, Ballot] = {}
    by_round = {kind.value: main if kind == Round.Kind.MAIN else further for kind in Round.VOTING}
    rows = plain_rows(votes.values_list("member", "round__kind", "item", StoredValues.AS_TEXT))
    for member, round, item, values in sorted(rows, key=itemgetter(0)):
        ballots = by_round[round]
        ballots[item] = (*ballots.get(item, ()), (member, values))
    stored = Gold.objects.filter(item__document__in=documents)
    rows = plain_rows(stored.values_list("item", StoredValues.AS_TEXT, *GoldRow._fields[1:]))
    gold_row = cache(GoldRow._make)
    gold = {row[0]: gold_row(row[1:]) for row in rows}
    items = Item.objects.current().filter(document__in=documents).order_by("stage", "pk")
    columns = items.values_list("document", "pk", "overlap", "stage", "begin", "end")
    cases: dict[int, dict[int, Case]] = {document: {} for document in documents}
    for document, item, overlap, stage, begin, end in plain_rows(columns):
        cases[document][item] = Case(
            overlap, stage, begin, end, main.get(item, ()), further.get(item, ()), gold.get(item)
        )
    return cases

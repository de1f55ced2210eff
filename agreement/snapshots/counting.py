"""Count single documents, so that the work after a batch follows the batch and not the project.

It reads judgments and their outcomes, and writes only tallies and the adjudicator's queue.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count

from agreement import kinds
from agreement.adjudication import queue
from agreement.models import QueueEntry, Tally
from agreement.tallies import records
from agreement.tallies.patterns import GOLD, ItemContext, Patterns, reading_of
from agreement.tallies.records import Records
from annotation.gold import cases, settling
from annotation.gold.cases import Case
from annotation.gold.outcomes import Policy
from annotation.gold.settling import Settlement
from annotation.judgments.stored_values import StoredValues
from annotation.models import Item, Project, ProjectDocument
from common.bulk import insert_rows
from common.pacing import portions
from corpora.segmenter.tokenizer import count_words

DOCUMENTS_AT_ONCE, ITEMS_AT_ONCE = 200, 3000
Vote = QueueEntry.Vote


class Entry(NamedTuple):
    """A row of the queue."""

    item_id: int
    document_id: int
    flagged: bool
    flagged_at: Any  # as the database takes it
    split: str
    vote: str
    basis: str


class Portion(NamedTuple):
    documents: list[ProjectDocument]
    cases: dict[int, dict[int, Case]]
    records: Records


class DocumentCount(NamedTuple):
    settlement: Settlement
    counts: dict[str, Any]
    items: list[list[int]]
    entries: list[Entry]


class DocumentCounter:
    """Counts documents of one project, remembering what it has worked out along the way."""

    def __init__(self, project: Project) -> None:
        self.project, self.policy = project, Policy(project)
        self._kinds = kinds.in_scheme(project.scheme)
        self._reading = StoredValues(lambda values: json.dumps(reading_of(project.scheme, values)))

    def read(self, documents: Sequence[ProjectDocument]) -> Iterator[Portion]:
        """Their revisions must have been read before this call, so no change is missed."""
        items = Item.objects.current().filter(document__in=documents)
        sizes = dict(items.values_list("document").annotate(Count("pk")))
        for some in portions(
            documents,
            lambda each: sizes.get(each.pk, 0),
            count=DOCUMENTS_AT_ONCE,
            total=ITEMS_AT_ONCE,
        ):
            ids = [document.pk for document in some]
            yield Portion(some, cases.read(ids), records.read(self.project, ids))

    def settle(self, portion: Portion) -> Iterator[Settlement]:
        """Apart from `read`, so that PostgreSQL can fetch the next portion meanwhile."""
        for document in portion.documents:
            yield settling.work_out(document, portion.cases[document.pk], self.policy)

    def count(self, settlement: Settlement, read: Records) -> DocumentCount:
        document = settlement.document
        counts, items = self._patterns(settlement, read).stored()
        counts |= self._totals(settlement, read.texts[document.pk])
        if outside := read.outside & settlement.cases.keys():
            by = Counter(str(who) for item in outside for who, _ in settlement.cases[item].main)
            counts["outside"] = {"items": len(outside), "by": by}
        if self._kinds:
            raters = {item: self._raters(settlement, item, read) for item in settlement.cases}
            counts["marked"] = {k.field.name: k.tally(document, raters) for k in self._kinds}
        return DocumentCount(settlement, counts, items, list(self._entries(settlement, read)))

    def _totals(self, settlement: Settlement, text: str) -> dict[str, Any]:
        """The items of all stages at one place count as one, which stands where its last does."""
        cases, outcomes = settlement.cases, settlement.outcomes
        has_stages = bool(self.project.scheme.stages)
        trails = defaultdict(list)
        for item, case in cases.items():
            trails[case.begin if has_stages else item].append(item)
        last = [trail[-1] for trail in trails.values()]
        gold = {item: each.gold.values for item, each in outcomes.items() if each.gold}
        words = sum(count_words(text[cases[item].begin : cases[item].end]) for item in last)
        separators = len(self.project.scheme.parts[1:])
        totals = {
            "items": len(last),
            "words": words - separators * len(last),
            "places": sum(case.overlap for case in cases.values()),
            "finished": sum(cases[item].is_finished for item in last),
            "gold": len(gold.keys() & last),
            "gold_readings": Counter(map(self._reading, gold.values())),
        }
        if has_stages:
            totals["trails"] = [[outcomes[i].standing for i in trail] for trail in trails.values()]
        return totals

    def _patterns(self, settlement: Settlement, read: Records) -> Patterns:
        patterns, context_of = Patterns(self._reading), cache(ItemContext)
        for item, case in settlement.cases.items():
            if item in read.outside:
                continue
            day, version = read.days_and_versions.get(item, (0, 0))
            context = context_of(case.overlap, day, version, case.stage)
            patterns.add("main", item, context, case.main)
            if item in read.passes:
                patterns.add("repeat", item, context, read.passes[item])
            if item in read.models:
                labels = [*case.main, *read.models[item], *_gold_as_rater(settlement, item)]
                patterns.add("models", item, context, labels)
        return patterns

    def _raters(self, settlement: Settlement, item: int, read: Records) -> kinds.Raters:
        people, gold = settlement.cases[item].main, _gold_as_rater(settlement, item)
        layers = (people, read.passes.get(item, ()), read.models.get(item, ()), gold)
        return kinds.Raters(*({who: self.policy.values(t) for who, t in each} for each in layers))

    def _entries(self, settlement: Settlement, read: Records) -> Iterator[Entry]:
        stored_time = connection.ops.adapt_datetimefield_value
        for item, outcome in settlement.outcomes.items():
            flagged = item in read.flagged
            if flagged or outcome.disputed or outcome.is_unsettled or outcome.is_ruled:
                yield Entry(
                    item,
                    settlement.document.pk,
                    flagged,
                    stored_time(read.flagged.get(item)),
                    *_split_and_vote(outcome.disputed, outcome.is_complete, outcome.is_unsettled),
                    self.policy.basis(settlement.cases[item].votes),
                )


def store(counts: Sequence[DocumentCount]) -> None:
    documents = [count.settlement.document for count in counts]
    Tally.objects.filter(document__in=documents).delete()
    tallies = [
        (document.pk, document.revision, json.dumps(count.counts), json.dumps(count.items))
        for document, count in zip(documents, counts, strict=True)
    ]
    insert_rows(Tally, ["document_id", "revision", "counts", "items"], tallies)
    QueueEntry.objects.filter(document__in=documents).delete()
    insert_rows(QueueEntry, Entry._fields, [entry for count in counts for entry in count.entries])
    queue.store_counts(documents)


def _gold_as_rater(settlement: Settlement, item: int) -> list[tuple[int, str]]:
    gold = settlement.outcomes[item].gold
    return [(GOLD, gold.values)] if gold else []


@lru_cache(1000)
def _split_and_vote(disputed: tuple[str, ...], complete: bool, unsettled: bool) -> tuple[str, str]:
    vote = (Vote.UNSETTLED if unsettled else Vote.SETTLED) if complete else Vote.WAITING
    return "".join(f",{name}," for name in disputed), vote.value

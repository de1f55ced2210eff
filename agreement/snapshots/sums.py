"""Keep each genre's tallies summed. A document that changed is taken out and put in again."""

import json
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from agreement import kinds
from agreement.analysis import stage_figures
from agreement.models import Sum, Summand, Tally
from agreement.tallies import terms
from agreement.tallies.patterns import FIRST_RATER, TOTALS, ItemContext
from annotation.items import changes
from annotation.models import Member, Project
from annotation.voting import funnel
from common.bulk import insert_rows

Counts = dict[str, Any]

DOCUMENTS_AT_ONCE = 150


class Basis(NamedTuple):
    """What terms depend on, beside a document's tally. Each sum keeps its own."""

    thresholds: list[float]
    team: list[int]  # in the order of their names
    seat: int | None  # the worker who stands for all in patterns

    def continues(self, earlier: "Basis") -> bool:
        both = {*self.team} & {*earlier.team}
        now, then = ([pk for pk in each.team if pk in both] for each in (self, earlier))
        has_seat = earlier.seat in (None, self.seat)
        return self.thresholds == earlier.thresholds and now == then and has_seat


class SumUpdater:
    """Adds up counts in the form of a tally: its totals, its main panel undated, and terms."""

    def __init__(self) -> None:
        self._totals: Counter[str] = Counter()
        self._gold: Counter[str] = Counter()
        self._readings: dict[str, int] = {}
        self._patterns: Counter[tuple[int, ...]] = Counter()
        self._terms: terms.Terms = {}

    def add(self, counts: Counts, times: int = 1) -> None:
        self._totals.update({key: times * counts[key] for key in TOTALS})
        self._gold.update({key: times * n for key, n in counts["gold_readings"].items()})
        terms.add(self._terms, counts["terms"], times)
        own = [self._readings.setdefault(text, len(self._readings)) for text in counts["readings"]]
        for pattern in counts["panels"].get("main", ()):
            judged = pattern[FIRST_RATER:]
            judged[1::2] = [own[reading] for reading in judged[1::2]]
            found = ItemContext(*pattern[1:FIRST_RATER])
            undated = ItemContext(found.overlap, stage=found.stage)
            self._patterns[*undated, *judged] += times * pattern[0]

    def counts(self) -> Counts:
        """Without the readings that nobody gives any more, which would pass for categories."""
        patterns = [[n, *pattern] for pattern, n in self._patterns.items() if n]
        texts, places = list(self._readings), dict[int, int]()
        for pattern in patterns:
            given = pattern[FIRST_RATER + 1 :: 2]
            pattern[FIRST_RATER + 1 :: 2] = [places.setdefault(each, len(places)) for each in given]
        return {key: self._totals[key] for key in TOTALS} | {
            "gold_readings": +self._gold,
            "terms": self._terms,
            "readings": [texts[each] for each in places],
            "panels": {"main": patterns},
        }


def update(project: Project) -> None:
    """Bring the sums up to the tallies."""
    behind = Q(document__summand=None) | Q(document__summand__revision__lt=F("revision"))
    tallies = Tally.objects.filter(behind, document__project=project)
    columns = ["document", "revision", "document__metadata", "document__name", "counts"]
    while True:
        rows = list(tallies.values_list(*columns)[:DOCUMENTS_AT_ONCE])
        basis, people = _basis(project)
        # Outside the transaction, which holds up submits.
        new = [
            Summand(
                document_id=pk,
                revision=revision,
                genre=str(metadata.get("genre", "")),
                counts=_to_add(project, name, tally, basis, people),
            )
            for pk, revision, metadata, name, tally in rows
        ]
        if _add_all(project, new, basis) and len(new) < DOCUMENTS_AT_ONCE:
            return


def _basis(project: Project) -> tuple[Basis, terms.People]:
    members = project.members.filter(kind=Member.Kind.PERSON)
    rows = members.values_list("is_worker", "name", "pk")
    team = [pk for is_worker, _, pk in sorted(rows) if not is_worker]
    workers = sorted(pk for is_worker, _, pk in rows if is_worker)
    places = {pk: place for place, pk in enumerate([*team, *workers])}
    basis = Basis(funnel.thresholds_of(project), team, min(workers, default=None))
    return basis, terms.People(places, set(team))


def _to_add(
    project: Project, name: str, tally: Counts, basis: Basis, people: terms.People
) -> Counts:
    tallied = tally.pop("marked", {})
    marked = {
        kind.field.name: kind.terms(name, tallied.get(kind.field.name, ()), people)
        for kind in kinds.in_scheme(project.scheme)
    }
    stages = stage_figures.terms(tally.pop("trails", ()), basis.thresholds)
    patterns, workers = [], Counter[str]()
    # A crowd's patterns would hardly ever repeat if they said who gave which label.
    for pattern in tally["panels"].get("main", ()):
        own, seats = pattern[:FIRST_RATER], []
        for rater, reading in zip(
            pattern[FIRST_RATER::2], pattern[FIRST_RATER + 1 :: 2], strict=True
        ):
            if rater in people.places and rater not in people.team:
                workers[str(rater)] += 1
                seats.append(reading)
            else:
                own += [rater, reading]
        seats.sort(key=tally["readings"].__getitem__)
        patterns.append(own + [each for reading in seats for each in (basis.seat, reading)])
    found = {"marked": marked, "stages": stages, "workers": workers}
    found["outside"] = tally.pop("outside", {})
    return tally | {"panels": {"main": patterns}, "terms": found}


@transaction.atomic
def _add_all(project: Project, new: list[Summand], basis: Basis) -> bool:
    """False if the sums no longer held, and were dropped instead."""
    changes.lock_project(project.pk)
    sums = {each.genre: each for each in project.sums.defer("counts")}
    summands = Summand.objects.filter(document__project=project)
    # If a document was removed, so was the record of what it had added.
    is_whole = summands.count() == sum(each.documents for each in sums.values())
    if not (is_whole and all(basis.continues(Basis(*each.basis)) for each in sums.values())):
        summands.delete()
        project.sums.all().delete()
        return False
    # Meanwhile a document may have gone or been counted again, which queues another update.
    counted = Tally.objects.filter(document__in=[each.pk for each in new])
    revisions = dict(counted.values_list("document", "revision"))
    new = [each for each in new if revisions.get(each.pk) == each.revision]
    old = Summand.objects.filter(document__in=[each.pk for each in new])
    by_genre = defaultdict(list)
    for genre, counts in old.values_list("genre", "counts"):
        by_genre[genre].append((counts, -1))
    for each in new:
        by_genre[each.genre].append((each.counts, 1))
    for genre, own in by_genre.items():
        _add(sums.get(genre) or Sum(project=project, genre=genre), own, basis)
    old.delete()
    rows = [(each.pk, each.revision, each.genre, json.dumps(each.counts)) for each in new]
    insert_rows(Summand, ["document_id", "revision", "genre", "counts"], rows)
    return True


def _add(total: Sum, summands: list[tuple[Counts, int]], basis: Basis) -> None:
    adder = SumUpdater()
    if total.documents:
        adder.add(total.counts)
    for counts, sign in summands:
        adder.add(counts, sign)
        total.documents += sign
    total.counts, total.basis, total.changed_at = adder.counts(), basis, timezone.now()
    total.save()

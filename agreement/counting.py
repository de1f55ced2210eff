"""Count one document, so that the work after a batch follows the batch and not the project."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Max, Min

from agreement import kinds
from agreement.models import QueueEntry, Tally
from agreement.tallies import GOLD, Circumstances, Patterns, reading_of, second_pass
from annotation import changes, fingerprints, funnel, stages, tiebreak, voting
from annotation.ballots import Teller
from annotation.models import Gold, Judgment, Member, Project, ProjectDocument, Round
from annotation.schemes import Values
from annotation.stored import StoredValues
from corpora.bulk import insert_rows, unhurried_commits

Vote = QueueEntry.Vote
MODELS = "models"


class Judged(NamedTuple):
    member: int
    values: str
    flagged: bool


class StoredGold(NamedTuple):
    source: str = ""
    basis: str = ""
    values: str = ""
    confidence: float | None = None


class Planned(NamedTuple):
    overlap: int
    stage: int
    begin: int
    end: int


class Verdict(NamedTuple):
    split: str
    is_tie: bool


@dataclass
class Findings:
    """What a recount of one document has found, before it is written."""

    entries: list[tuple[int, bool, str, str, str]] = field(default_factory=list)
    voted: dict[int, voting.Vote] = field(default_factory=dict)
    outdated_gold: dict[int, str] = field(default_factory=dict)  # with the basis that it had
    gold: dict[int, str] = field(default_factory=dict)
    tied: list[int] = field(default_factory=list)
    finished: set[int] = field(default_factory=set)
    standings: dict[int, funnel.Standing] = field(default_factory=dict)


Layers = dict[str, dict[int, list[Judged]]]
"""Judgments by item, for each kind of round and for models."""


class Recounter:
    """Counts documents of one project, remembering what it has worked out along the way."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.tie_breaks = project.round(Round.Kind.TIE_BREAK)
        self._kinds = kinds.in_scheme(project.scheme)
        self._stages = project.scheme.stages
        self._rounds = dict(project.rounds.values_list("pk", "kind"))
        self._models = set(
            project.members.filter(kind=Member.Kind.MODEL).values_list("pk", flat=True)
        )
        self._repeated = set(
            project.round(Round.Kind.REPEAT).passages.values_list("document", flat=True)
        )
        self._values: StoredValues[Values] = StoredValues(dict)
        self._reading = StoredValues(lambda values: json.dumps(reading_of(project.scheme, values)))
        self._teller = Teller(project)
        self._verdict = lru_cache(maxsize=50_000)(self._weigh)
        self._basis = lru_cache(maxsize=50_000)(self._fingerprint)

    def recount(self, document: ProjectDocument) -> None:
        """`document.revision` must have been read before this call, so no change is missed."""
        layers = self._layers(document)
        stored = Gold.objects.filter(item__document=document)
        gold = {
            row[0]: StoredGold._make(row[1:])
            for row in stored.values_list(
                "item", "source", "basis", StoredValues.AS_TEXT, "confidence"
            )
        }
        current = document.items.current().order_by("stage", "pk")
        plan = {row[0]: Planned(*row[1:]) for row in current.values_list("pk", *Planned._fields)}
        findings, no_gold = Findings(), StoredGold()
        main, ties = layers[Round.Kind.MAIN], layers[Round.Kind.TIE_BREAK]
        for item, planned in plan.items():
            if item in main or item in gold:
                judged = main.get(item, []), ties.get(item, [])
                self._decide(findings, item, planned, *judged, gold.get(item, no_gold))
        counts, items = self._patterns(document, layers, plan, findings).stored()
        counts |= self._totals(document, plan, findings)
        if self._kinds:
            raters = {item: self._raters(item, layers, findings) for item in plan}
            counts["marked"] = {k.field.name: k.tally(document, raters) for k in self._kinds}
        with unhurried_commits():
            self._write(document, {"counts": counts, "items": items}, findings)

    def _totals(
        self, document: ProjectDocument, plan: dict[int, Planned], findings: Findings
    ) -> dict[str, Any]:
        """The items of all stages at one place count as one, which stands where its last does."""
        has_stages, text = bool(self._stages), document.version.text
        trails = defaultdict(list)
        for item, planned in plan.items():
            trails[planned.begin if has_stages else item].append(item)
        last = [trail[-1] for trail in trails.values()]
        totals = {
            "items": len(last),
            "words": sum(len(text[plan[item].begin : plan[item].end].split()) for item in last),
            "places": sum(planned.overlap for planned in plan.values()),
            "finished": len(findings.finished.intersection(last)),
            "gold": len(findings.gold.keys() & last),
            "gold_readings": Counter(map(self._reading, findings.gold.values())),
        }
        if has_stages:
            totals["trails"] = [
                [findings.standings.get(item, funnel.Standing()) for item in trail]
                for trail in trails.values()
            ]
        return totals

    def _layers(self, document: ProjectDocument) -> Layers:
        layers: Layers = defaultdict(lambda: defaultdict(list))
        submitted = Judgment.objects.submitted().filter(item__document=document)
        rows = submitted.values_list("round", "item", "member", StoredValues.AS_TEXT, "flagged")
        for row in sorted(rows):
            layer = MODELS if row[2] in self._models else self._rounds[row[0]]
            layers[layer][row[1]].append(Judged._make(row[2:]))
        return layers

    def _decide(
        self,
        findings: Findings,
        item: int,
        planned: Planned,
        main: list[Judged],
        ties: list[Judged],
        gold: StoredGold,
    ) -> None:
        """Work out the item's gold, and whether it needs a third annotator or an adjudicator."""
        votes = main + ties
        verdict, result = self._verdict(_texts(votes)), self._teller.count(_pairs(votes))
        ruled = gold.source == Gold.Source.ADJUDICATOR
        finished = len(main) >= planned.overlap
        if finished:
            findings.finished.add(item)
        if tied := finished and verdict.is_tie and not ruled:
            findings.tied.append(item)
        decided = finished and not tied
        by_model = gold.source == Gold.Source.MODEL and gold.basis == self._basis_of(votes)
        if is_given := ruled or by_model or gold.source == Gold.Source.IMPORT:
            findings.gold[item] = gold.values
        else:
            self._apply_vote(findings, item, result if decided else voting.Vote(None), gold)
        if self._stages:
            findings.standings[item] = funnel.standing(
                self._stages[planned.stage],
                self._teller,
                _pairs(votes) if decided else None,
                self._values(gold.values) if is_given else None,
            )
        unsettled = decided and not by_model and result.winners is None and len(votes) > 1
        flagged = any(judgment.flagged for judgment in votes)
        if flagged or verdict.split or unsettled or ruled:
            vote = Vote.UNSETTLED if unsettled else Vote.SETTLED if decided else Vote.WAITING
            findings.entries.append(
                (item, flagged, verdict.split, vote.value, self._basis_of(votes))
            )

    def _apply_vote(
        self, findings: Findings, item: int, vote: voting.Vote, gold: StoredGold
    ) -> None:
        is_voted = gold.source == Gold.Source.VOTE
        stands = is_voted and (self._values(gold.values), gold.confidence) == vote
        if gold.source and not stands:
            findings.outdated_gold[item] = gold.basis
        if vote.winners and not stands:
            findings.voted[item] = vote
        if vote.winners:
            findings.gold[item] = gold.values if stands else json.dumps(vote.winners)

    def _patterns(
        self,
        document: ProjectDocument,
        layers: Layers,
        plan: dict[int, Planned],
        findings: Findings,
    ) -> Patterns:
        patterns, dated = Patterns(self._reading), _dates_and_versions(document)
        main, again, models = (
            layers[name] for name in (Round.Kind.MAIN, Round.Kind.REPEAT, MODELS)
        )
        for item, planned in plan.items():
            first = _pairs(main.get(item, ()))
            day, version = dated.get(item, (0, 0))
            circumstances = Circumstances(planned.overlap, day, version, planned.stage)
            patterns.add("main", item, circumstances, first)
            if document.pk in self._repeated:
                second = [(second_pass(who), text) for who, text in _pairs(again.get(item, ()))]
                patterns.add("repeat", item, circumstances, first + second)
            if item in models:
                gold = [(GOLD, findings.gold[item])] if item in findings.gold else []
                patterns.add("models", item, circumstances, first + _pairs(models[item]) + gold)
        return patterns

    def _raters(self, item: int, layers: Layers, findings: Findings) -> kinds.Raters:
        people, again, models = (
            {member: self._values(text) for member, text in _pairs(layers[name].get(item, ()))}
            for name in (Round.Kind.MAIN, Round.Kind.REPEAT, MODELS)
        )
        second_passes = {second_pass(member): values for member, values in again.items()}
        gold = {GOLD: self._values(findings.gold[item])} if item in findings.gold else {}
        return kinds.Raters(people, second_passes, models, gold)

    def _basis_of(self, judged: Sequence[Judged]) -> str:
        return self._basis(tuple(_pairs(judged)))

    def _fingerprint(self, judged: tuple[tuple[int, str], ...]) -> str:
        return fingerprints.basis_of((member, self._values(text)) for member, text in judged)

    def _weigh(self, texts: tuple[str, ...]) -> Verdict:
        scheme = self.project.scheme
        judgments = [self._values(text) for text in texts]
        return Verdict(
            split="".join(f",{each.name}," for each in voting.split_fields(scheme, judgments)),
            is_tie=self.tie_breaks.is_on
            and tiebreak.is_tie(scheme, self.tie_breaks.fields, judgments),
        )

    @transaction.atomic
    def _write(self, document: ProjectDocument, tally: dict[str, Any], findings: Findings) -> None:
        if self.project.scheme.stages:
            changes.take_turn(self.project.pk)  # before any gold is locked
        Tally.objects.bulk_create([Tally(document=document)], ignore_conflicts=True)
        older = Tally.objects.filter(document=document, revision__lt=document.revision)
        if not older.update(revision=document.revision, **tally):
            return  # a command and the worker counted at once, and the other was first
        QueueEntry.objects.filter(document=document).delete()
        fields = ["item_id", "flagged", "split", "vote", "basis"]
        insert_rows(QueueEntry, fields, findings.entries, document_id=document.pk)
        # Gold that was set meanwhile stands: it is neither deleted nor, by the conflict, replaced.
        outdated = findings.outdated_gold
        Gold.objects.filter(
            item__in=outdated, basis__in=set(outdated.values()), ruling=None
        ).delete()
        voted = (
            Gold(item_id=item, values=values, confidence=confidence, source=Gold.Source.VOTE)
            for item, (values, confidence) in findings.voted.items()
        )
        Gold.objects.bulk_create(voted, ignore_conflicts=True)
        if self.tie_breaks.is_on:
            tiebreak.offer(document, self.tie_breaks, findings.tied)
        if self.project.scheme.stages:
            stages.advance(document, self.project)


def _dates_and_versions(document: ProjectDocument) -> dict[int, tuple[int, int]]:
    typed = Judgment.objects.counted().filter(item__document=document, revision__gt=0)
    rows = typed.values_list("item").annotate(
        Max("submitted_at"), Min("guideline_version"), Max("guideline_version")
    )
    return {item: (last.toordinal(), (low == high and low) or 0) for item, last, low, high in rows}


def _texts(judged: Iterable[Judged]) -> tuple[str, ...]:
    return tuple(sorted([each.values for each in judged]))


def _pairs(judged: Iterable[Judged]) -> list[tuple[int, str]]:
    return [each[:2] for each in judged]

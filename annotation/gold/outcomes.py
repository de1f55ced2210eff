"""Decide what follows from an item's judgments: gold, a tie-break, a dispute, the next stage."""

import json
from functools import lru_cache
from typing import NamedTuple

from annotation.gold.cases import Case, GoldRow
from annotation.judgments import fingerprints
from annotation.judgments.stored_values import StoredValues
from annotation.models import Gold, Project, Round
from annotation.schemes import Values
from annotation.voting import funnel, rules
from annotation.voting.counter import Ballot, VoteCounter
from annotation.work import tiebreak

REMEMBERED = 50_000


class Outcome(NamedTuple):
    gold: GoldRow | None = None
    # The names of the fields in which the judgments differ.
    disputed: tuple[str, ...] = ()
    needs_tie_break: bool = False
    # All judgments are in, a tie-break's too.
    is_complete: bool = False
    # They are, and neither vote nor model makes gold of them. A ruling may have, or an import.
    is_unsettled: bool = False
    is_ruled: bool = False
    # Only in a scheme with stages.
    standing: funnel.Standing = funnel.Standing()


class Verdict(NamedTuple):
    """What a ballot alone comes to."""

    disputed: tuple[str, ...]
    is_tie: bool
    has_winners: bool
    gold: GoldRow | None


class Policy:
    """A project's settings for votes and ties, read once. Each distinct ballot is weighed once."""

    def __init__(self, project: Project, method: str = "") -> None:
        self.scheme = project.scheme
        self.tie_breaks = project.round(Round.Kind.TIE_BREAK)
        self.vote_counter = VoteCounter(project, method)
        self.values: StoredValues[Values] = StoredValues(dict)
        self.verdict = lru_cache(REMEMBERED)(self._verdict)
        self.basis = lru_cache(REMEMBERED)(self._basis)
        self._differences = lru_cache(REMEMBERED)(self._compare)
        self._outcome = lru_cache(REMEMBERED)(lambda *case: decide(Case(*case), self))

    def outcome(self, case: Case) -> Outcome:
        """Most items differ from some other only in their place, on which nothing depends."""
        return self._outcome(case.overlap, case.stage, 0, 0, case.main, case.further, case.gold)

    def _verdict(self, ballot: Ballot) -> Verdict:
        winners, confidence = self.vote_counter.count(ballot)
        source = Gold.Source.VOTE if ballot[1:] else Gold.Source.SINGLE
        gold = GoldRow(json.dumps(winners), source.value, confidence=confidence)
        disputed, is_tie = self._differences(tuple(sorted([text for _, text in ballot])))
        return Verdict(disputed, is_tie, winners is not None, gold if winners else None)

    def _basis(self, ballot: Ballot) -> str:
        return fingerprints.basis_of((member, self.values(text)) for member, text in ballot)

    def _compare(self, texts: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
        judgments, ties = [self.values(text) for text in texts], self.tie_breaks
        disputed = tuple(field.name for field in rules.disputed_fields(self.scheme, judgments))
        return disputed, ties.is_on and tiebreak.is_tie(self.scheme, ties.fields, judgments)


def decide(case: Case, policy: Policy) -> Outcome:
    """The one place that ranks gold's sources. It reads and writes nothing.

    A ruling stands, and so does imported gold. A model's stands while the judgments are those that
    it saw. Otherwise the vote decides, once all judgments are in.
    """
    if not case.main and not case.gold:
        return Outcome()
    votes, stored = case.votes, case.gold
    verdict, source = policy.verdict(votes), stored and stored.source
    is_ruled = source == Gold.Source.ADJUDICATOR
    is_estimated = bool(
        stored and source == Gold.Source.MODEL and stored.basis == policy.basis(votes)
    )
    given = stored if is_ruled or is_estimated or source == Gold.Source.IMPORT else None
    needs_tie_break = case.is_finished and verdict.is_tie and not is_ruled
    is_complete = case.is_finished and not needs_tie_break
    is_unsettled = is_complete and len(votes) > 1 and not (verdict.has_winners or is_estimated)
    gold = given or (verdict.gold if is_complete else None)
    outcome = Outcome(gold, verdict.disputed, needs_tie_break, is_complete, is_unsettled, is_ruled)
    if not policy.scheme.stages:
        return outcome
    standing = funnel.standing(
        policy.scheme.stages[case.stage],
        policy.vote_counter,
        votes if is_complete else None,
        policy.values(given.values) if given else None,
    )
    return outcome._replace(standing=standing)

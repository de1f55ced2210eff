"""How far items have come through the stages, at the thresholds in force or at any others."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from annotation.models import Project
from annotation.schemes import Values
from annotation.schemes.stages import Stage
from annotation.voting.counter import Ballot, VoteCounter


class Fate(StrEnum):
    PASSED = "passed"
    WAITING = "waiting"  # for judgments
    UNSETTLED = "unsettled"  # below the threshold or tied, so it is the adjudicator's
    ENDED = "ended"  # by "none", or by a value at which the stage stops


class Standing(NamedTuple):
    """An item in one stage, with the threshold left open."""

    confidence: float | None = None
    if_sure: str = Fate.WAITING
    if_unsure: str = Fate.WAITING

    def fate(self, threshold: float) -> Fate:
        return Fate(self.if_sure if (self.confidence or 0) >= threshold else self.if_unsure)


def standing(
    stage: Stage, vote_counter: VoteCounter, ballot: Ballot | None, given: Values | None
) -> Standing:
    """`ballot` is None until all judgments are in. `given` is gold that no vote replaces."""
    confidence = vote_counter.weigh(ballot).confidence if ballot else None
    if given is not None:
        return Standing(confidence, _fate_of(stage, given), _fate_of(stage, given))
    if not ballot:
        return Standing()
    # Experts who differ only on how good an answer is have still accepted it.
    is_unopposed = stage.experts and all(map(stage.passes, vote_counter.judgments(ballot)))
    without_gold = Fate.PASSED if is_unopposed else Fate.UNSETTLED
    by_threshold = vote_counter.is_weighted and confidence is not None
    winners = (vote_counter.weigh(ballot) if by_threshold else vote_counter.count(ballot)).winners
    fate = _fate_of(stage, winners) if winners else without_gold
    return Standing(confidence, fate, without_gold if by_threshold else fate)


def thresholds_of(project: Project) -> list[float]:
    return [project.threshold(stage) for stage in range(len(project.scheme.stages))]


def fates(trail: Sequence[Standing], thresholds: Sequence[float]) -> list[Fate]:
    """An item's fate in each stage, up to the first that it has not passed."""
    found = []
    for stage, threshold in enumerate(thresholds):
        found.append(trail[stage].fate(threshold) if stage < len(trail) else Fate.WAITING)
        if found[-1] is not Fate.PASSED:
            break
    return found


def count(
    trails: Counter[tuple[Standing, ...]], thresholds: Sequence[float]
) -> list[dict[str, int]]:
    """For each stage, how many of the items that reach it meet each fate."""
    met: Counter[tuple[int, Fate]] = Counter()
    for trail, items in trails.items():
        for each in enumerate(fates(trail, thresholds)):
            met[each] += items
    return [{fate.value: met[stage, fate] for fate in Fate} for stage in range(len(thresholds))]


def _fate_of(stage: Stage, gold: Values) -> Fate:
    return Fate.PASSED if stage.passes(gold) else Fate.ENDED

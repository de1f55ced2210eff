"""What a snapshot keeps of each stage: its funnel, its confidences and what the experts accept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from agreement.display import confidence
from agreement.figures.figure import Figure, figure_from
from agreement.figures.shapes import StageSummary
from agreement.measures import MISSING, Agreement
from agreement.tallies.label_counts import LabelCounts
from agreement.tallies.terms import ONE, Terms, in_parts
from annotation.schemes.stages import Stage
from annotation.voting import funnel


def terms(stored: Iterable[Sequence[Any]], thresholds: list[float]) -> Terms:
    """Of the trails in one tally, or in several."""
    trails = [tuple(funnel.Standing(*each) for each in trail) for trail in stored]
    found = {}
    for number, fates in enumerate(funnel.count(Counter(trails), thresholds)):
        reached = [trail[number].confidence for trail in trails if number < len(trail)]
        confidences = [each for each in reached if each is not None]
        found[str(number)] = {
            "fates": fates,
            "bins": confidence.binned(confidences),
            "confidence": sum(map(in_parts, confidences)),
            "below": sum(each < thresholds[number] for each in confidences),
        }
    return found


def of_group(group: str, study: LabelCounts, thresholds: list[float]) -> list[StageSummary]:
    trails = (trail for each in study.documents for trail in each.counts.get("trails", ()))
    return of_sums(group, study, thresholds, terms(trails, thresholds))


def of_sums(
    group: str, study: LabelCounts, thresholds: list[float], sums: Terms
) -> list[StageSummary]:
    found: list[StageSummary] = []
    for number, stage in enumerate(study.scheme.stages):
        own, summed = study.where(study.stages == number), sums.get(str(number), {})
        fates = summed.get("fates", {})
        found.append(
            {
                "name": stage.name,
                "threshold": thresholds[number],
                "fates": {fate.value: fates.get(fate.value, 0) for fate in funnel.Fate},
                "judged": int(own.counts.sum()),
                "judgments": int((own.judged != MISSING).sum(axis=1) @ own.counts),
                "confidence": summed.get("bins", confidence.binned([])),
                "below_threshold": summed.get("below", 0),
                "figures": list(_figures(group, stage, own, summed)),
            }
        )
    return found


def _figures(group: str, stage: Stage, study: LabelCounts, sums: Terms) -> Iterator[Figure]:
    results = []
    if n := sum(sums.get("bins", ())):
        results.append(Agreement("mean_confidence", n, sums.get("confidence", 0) / ONE / n))
    if stage.experts and stage.stops_at and stage.headline.categorical:
        results.append(_unopposed(stage, study))
    return (figure_from(group, stage.headline.name, study.names, r) for r in results if r.n)


def _unopposed(stage: Stage, study: LabelCounts) -> Agreement:
    """Of the items with all their verdicts, the share in which nobody gave a stopping one."""
    codes, categories = study.codes(stage.headline)
    stopping = np.array([*(name in stage.stops_at for name in categories), False])
    complete = (codes != MISSING).sum(axis=1) >= np.maximum(study.overlaps, 1)
    total = int(study.counts[complete].sum())
    unopposed = int(study.counts[complete & ~stopping[codes].any(axis=1)].sum())
    return Agreement("share_acceptable", total, unopposed / total if total else None)

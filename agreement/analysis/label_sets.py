"""The diagnosis of a set of labels: each label by itself, and those given in each other's place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from agreement.analysis.coincidences import ChangedAlpha, alpha_from
from agreement.analysis.selections import Selection
from agreement.figures.shapes import CostlyPair, LabelRow
from agreement.measures import MISSING, Ratings
from agreement.tallies.label_counts import LabelCounts
from annotation.schemes import Field


def by_label(study: LabelCounts, field: Field, ratings: Ratings) -> list[LabelRow]:
    """The commonest first. A share is of the judgments, so they add up to more than one."""
    return sorted(_rows(study, field, ratings), key=lambda row: -row["share"])


def _rows(study: LabelCounts, field: Field, ratings: Ratings) -> Iterator[LabelRow]:
    sets = study.sets(field)
    ratings = ratings.select_items((ratings.codes != MISSING).sum(axis=1) > 1)
    counts, judges = np.asarray(ratings.counts), (ratings.codes != MISSING).sum(axis=1)
    for label in sets.used(ratings):
        votes = sets.holding(label)[ratings.codes].sum(axis=1)
        given, n = counts @ votes, counts @ judges
        unlike = counts @ (votes * (judges - votes) / (judges - 1))
        yield {
            "category": label,
            "share": float(given / n),
            "confirmed": float(1 - unlike / given),
            "alpha": alpha_from(n, unlike, given * (n - given)),
            "items": {
                "count": int(counts @ (votes > 0)),
                "query": Selection(field.name, compared=True, marked=label).query(),
            },
            "disputed": {
                "count": int(counts @ ((votes > 0) & (votes < judges))),
                "query": Selection(field.name, split=label).query(),
            },
        }


def costly_pairs(study: LabelCounts, field: Field, ratings: Ratings, most: int) -> list[CostlyPair]:
    """A share is of the pairs of judgments that differ."""
    sets, swaps, differing = study.sets(field), Counter[tuple[str, ...]](), 0
    for row, count in zip(ratings.codes, np.asarray(ratings.counts).tolist(), strict=True):
        given = [sets.sets[code] for code in row[row != MISSING].tolist()]
        for own, theirs in combinations(given, 2):
            differing += count * (own != theirs)
            for pair in product(own - theirs, theirs - own):
                swaps[tuple(sorted(pair))] += count
    pairs = sorted(swaps, key=lambda pair: (-swaps[pair], pair))[:most]
    return [
        {
            "categories": list(pair),
            "share": swaps[pair] / differing,
            "alpha_if_merged": alpha,
            **Selection.confusing(field, *pair).counted(study),
        }
        for pair, alpha in zip(pairs, _if_merged(sets.sets, ratings, pairs), strict=True)
    ]


def _if_merged(
    sets: Sequence[frozenset[str]], ratings: Ratings, pairs: Sequence[tuple[str, ...]]
) -> list[float | None]:
    """Alpha with each pair as one label. The sets that this makes are further categories."""
    every, recodings = list(sets), []
    for old, new in pairs:
        holders = [code for code, labels in enumerate(sets) if old in labels]
        recodings.append((holders, range(len(every), len(every) + len(holders))))
        every += [sets[code] - {old} | {new} for code in holders]
    alpha = ChangedAlpha(Ratings(ratings.codes, range(len(every)), counts=ratings.counts), every)
    return [alpha.recoded(*each) for each in recodings]

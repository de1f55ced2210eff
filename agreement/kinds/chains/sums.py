"""The values of `figures`, from terms that add up over documents."""

from collections.abc import Sequence

import numpy as np

from agreement.kinds.chains import figures
from agreement.kinds.chains.figures import THE_GOLD
from agreement.kinds.chains.tallies import LAYERS, Tallied
from agreement.measures.arrays import Floats
from agreement.tallies.label_counts import Annotator, LabelCounts
from agreement.tallies.patterns import GOLD
from agreement.tallies.terms import ONE, People, Terms, in_parts, pair_key
from annotation.schemes.kinds import ChainsField

EVERYONE = "everyone"


def terms(tally: Sequence[Tallied], people: People) -> Terms:
    items = [(0, item) for item in tally]
    stored = figures.by_pair(items)
    raters = {rater for pair in stored for rater in pair}
    with_gold = [(rater, GOLD) for rater in raters if rater in people.team]
    found = {
        pair_key(*pair): figures.rows_of_pair(stored, *pair)
        for pair in [*people.pairs_among(raters), *with_gold]
    }
    found[EVERYONE] = figures.rows_of_people(items)
    # Each row begins with the number of its documents.
    return {
        key: {layer: [1, *map(in_parts, row)] for layer in LAYERS for row in rows[layer].tolist()}
        for key, rows in found.items()
    }


def values(group: str, study: LabelCounts, field: ChainsField, sums: Terms) -> figures.Summary:
    def rows(key: str) -> dict[str, Floats]:
        own = [sums[key]] if key in sums else []
        return {
            layer: np.array([[parts / ONE for parts in each[layer][1:]] for each in own])
            for layer in LAYERS
        }

    def pair(group: str, one: Annotator, other: Annotator) -> figures.Pair:
        key = pair_key(one.id, other.id)
        found = figures.compared(group, field, one, other, rows(key))
        found["documents"] = sums[key][LAYERS[0]][0] if key in sums else 0
        return found

    return {
        "pairs": [pair(group, *both) for both in study.pairs],
        "gold": figures.met(pair(THE_GOLD.name, each, THE_GOLD) for each in study.team),
        "has_crowd": study.has_crowd,
        "alphas": figures.alphas(group, study, field, rows(EVERYONE)),
    }

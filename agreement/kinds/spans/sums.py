"""The values of `figures`, from terms that add up over documents."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from agreement.figures.figure import figure_from
from agreement.kinds import unit_sums
from agreement.kinds.spans import figures
from agreement.tallies.label_counts import LabelCounts
from agreement.tallies.terms import People, Terms, add, pair_key
from annotation.schemes.kinds import SpansField


def terms(field: SpansField, document: str, tally: Sequence[Any], people: People) -> Terms:
    pairs: Terms = {}
    judged = []
    for tokens, stored in tally:
        raters = figures.marks_by_rater(stored)
        judged.append((tokens, [figures.units_of(field, raters[r]) for r in people.among(raters)]))
        for one, other in people.pairs_among(raters):
            counts, matches = figures.overlap(raters[one], raters[other])
            found = {"items": 1, "counts": counts, "matches": Counter(map(json.dumps, matches))}
            add(pairs, {pair_key(one, other): found})
    return {"pairs": pairs, "units": unit_sums.terms(document, judged)}


def values(group: str, study: LabelCounts, field: SpansField, sums: Terms) -> figures.Summary:
    pairs = []
    for one, other in study.pairs:
        own = sums.get("pairs", {}).get(pair_key(one.id, other.id), {})
        rows = [(0, *own.get("counts", (0, 0, 0)))] if own else []
        matches = [
            (0, figures.Match(*json.loads(match)), n) for match, n in own.get("matches", {}).items()
        ]
        pair = figures.compared(group, study, field, [one.name, other.name], rows, matches)
        pair["items"] = own.get("items", 0)
        pairs.append(pair)
    alpha, _ = unit_sums.alpha(sums.get("units", {}))
    return figures.summary(pairs, figure_from(group, field.name, study.names, alpha))

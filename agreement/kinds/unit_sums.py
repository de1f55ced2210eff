"""Unitizing alpha from terms that add up. See `measures.unitizing_alpha_2004` for the formula.

A document cannot know how many judgments are usual in its group, so it has terms for each number.
A gap runs on into the next document, so each also keeps, under its name, its length and where each
rater's units of a label begin and end.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from agreement.kinds.units import usual_raters
from agreement.measures import Agreement, Continuum
from agreement.measures.continuum import Unit
from agreement.measures.result import tidy
from agreement.measures.unitizing import by_label, differences_2004
from agreement.tallies.terms import Terms

MEASURE = "unitizing_alpha_2004"
Judged = tuple[int, Sequence[Sequence[Sequence[Any]]]]
"""An item's length in tokens, and each rater's units."""


def terms(document: str, items: Sequence[Judged]) -> Terms:
    sizes = Counter(len(raters) for _, raters in items)
    found = {}
    for usual in range(2, max(sizes, default=0) + 1):
        parts = [Continuum(raters[:usual], end) for end, raters in items if len(raters) >= usual]
        continuum = Continuum.end_to_end(parts).merged()
        found[str(usual)] = {
            "exactly": sizes[usual],
            "items": len(parts),
            "lengths": {document: continuum.length},
            "labels": {
                label: _of_label(document, own) for label, own in by_label(continuum).items()
            },
        }
    return found


def alpha(sums: Terms) -> tuple[Agreement, int]:
    """With the number of items that it is about."""
    raters = usual_raters(
        {int(size): own["exactly"] for size, own in sums.items() if "exactly" in own}
    )
    if (own := sums.get(str(raters))) is None:
        return Agreement.without_items(MEASURE), 0
    if "labels" not in own:
        return Agreement(MEASURE, 0, reason="no_units"), own["items"]
    names = sorted(own["lengths"])
    *begins, length = accumulate(map(own["lengths"].get, names), initial=0)
    offsets, labels = dict(zip(names, begins, strict=True)), own["labels"].values()
    units = sum(sum(label["sizes"].values()) for label in labels)
    differences = sum(label.get("differences", 0) for label in labels)
    observed = differences / (raters * (raters - 1) * length**2)
    expected = sum(_expected(label, offsets, length, raters) for label in labels)
    if not expected:
        return Agreement(MEASURE, units, reason="one_category"), own["items"]
    return Agreement(MEASURE, units, tidy(1 - observed / expected)), own["items"]


def _of_label(document: str, raters: Sequence[Sequence[Unit]]) -> Terms:
    ends = [(units[0].begin, units[-1].end) if units else (0, 0) for units in raters]
    return {
        "differences": sum(difference for _, difference in differences_2004(raters)),
        "sizes": Counter(str(unit.length) for units in raters for unit in units),
        "gaps": Counter(str(b.begin - a.end) for units in raters for a, b in pairwise(units)),
        "ends": {document: [position for both in ends for position in both]},
    }


def _expected(label: Terms, offsets: Mapping[str, int], length: int, raters: int) -> float:
    sizes, counts = np.array([*label["sizes"].items()], np.float64).T
    inner, times = np.array([*label.get("gaps", {}).items()], np.float64).reshape(-1, 2).T
    outer, more = np.unique(_outer_gaps(label["ends"], offsets, length), return_counts=True)
    gaps, times = np.append(inner, outer), np.append(times, more)
    places = [np.maximum(gaps - size + 1, 0) @ times for size in sizes]
    shifted = counts @ (sizes * (sizes - 1) * (2 * sizes - 1) / 3)
    differences = (counts.sum() - 1) * shifted + counts @ (sizes**2 * places)
    pairs = raters * length * (raters * length - 1) - counts @ (sizes * (sizes - 1))
    return float(2 * differences / (length * pairs))


def _outer_gaps(ends: Mapping[str, list[int]], offsets: Mapping[str, int], length: int) -> Any:
    """The lengths of the gaps that reach a document's edge."""
    names = sorted(ends)
    begins = np.array([offsets[name] for name in names])
    gaps = []
    for first, last in np.array([ends[name] for name in names]).T.reshape(-1, 2, len(names)):
        marked = last > 0
        gaps.append(
            np.append((begins + first)[marked], length) - np.append(0, (begins + last)[marked])
        )
    return np.concatenate(gaps)

"""Krippendorff's alpha for raters who choose their own spans, in its two published versions.

They are different statistics, so each goes by its year. In both, m raters divide L positions into
units and the gaps between them. The work grows with the number of units, and not with L.

Each term is an array: first for the whole, and then without each document, for the jackknife.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, permutations
from operator import attrgetter
from typing import Literal, TypeAlias

import numpy as np

from agreement.measures.arrays import Floats, ratio, sum_by
from agreement.measures.continuum import Continuum, Unit
from agreement.measures.intervals import error_by_document, interval_of
from agreement.measures.result import Interval, tidy
from common import notebook

# For each rater, units that are in the order of the text and do not overlap.
_Raters: TypeAlias = Sequence[Sequence[Unit]]


@dataclass(frozen=True)
class UnitizingAgreement(Interval):
    """Unitizing alpha and its terms, as plain Python numbers. Undefined is None, never NaN.

    Attributes:
        measure: The name of the function that computed it, which has the year.
        n: The units of all raters.
        value: 1 - d_observed / d_expected.
        d_observed: The observed disagreement. In the 2004 version it can exceed 1.
        d_expected: The disagreement by chance.
        reason: Why there is no value.
        per_label: 2004: the result for each label alone.
    """

    measure: str
    n: int
    value: float | None = None
    d_observed: float | None = None
    d_expected: float | None = None
    reason: Literal["no_pairable_items", "no_units", "one_category"] | None = None
    per_label: dict[Hashable, "UnitizingAgreement"] | None = None

    def _repr_html_(self) -> str:
        labels = [{"label": name} | each._row() for name, each in (self.per_label or {}).items()]
        return notebook.table([{"label": "all labels"} | self._row(), *labels])


def unitizing_alpha_2004(continuum: Continuum) -> UnitizingAgreement:
    """Agreement on boundaries, one label at a time. Units with other labels count as gap.

    Two raters' overlapping units differ by (begin - begin)² + (end - end)², and a unit inside the
    other's gap by its squared length. With N units of lengths l, and gaps of lengths G:

        Do = Σ differences over the ordered pairs of raters / (m (m - 1) L²)
        De = (2/L) Σ_l [(N - 1)/3 (2l³ - 3l² + l) + l² Σ_{G ≥ l} (G - l + 1)]
             / (mL (mL - 1) - Σ_l l (l - 1))
        α  = 1 - Σ_labels Do / Σ_labels De

    Krippendorff 2004, Content Analysis, 2nd edition. A rater's units may overlap only if their
    labels differ.
    """
    name, text = "unitizing_alpha_2004", _Documents(continuum)
    if undefined := _undefined(name, continuum):
        return undefined
    per_label = {}
    pooled = np.zeros((2, len(text.lengths)))
    for label, raters in by_label(continuum).items():
        _refuse_overlaps(raters, "Join them with Continuum.merged.")
        terms = _observed_2004(raters, text), _expected_2004(raters, text)
        per_label[label] = _result(name, raters, text, *terms)
        pooled += terms
    return replace(_result(name, continuum.raters, text, *pooled), per_label=per_label)


def unitizing_alpha_2016(continuum: Continuum) -> UnitizingAgreement:
    """Agreement on the label of each position, with gap as one more label.

    With T = mL, and n_c positions of all raters in category c:

        Do = Σ positions labelled differently, over the ordered pairs of raters / ((m - 1) T)
        De = (T² - Σ n_c²) / (T² - Σ_units length² - Σ_gaps length)
        α  = 1 - Do / De

    Krippendorff, Mathet, Bouvry and Widlöcher 2016, Quality & Quantity 50, in the nominal form.
    A rater's units may not overlap.
    """
    name, raters = "unitizing_alpha_2016", continuum.raters
    if undefined := _undefined(name, continuum):
        return undefined
    _refuse_overlaps(raters, "The 2016 version needs one label at most for each position.")
    text = _Documents(continuum)
    differing = sum(2 * _differing_positions(*pair, text) for pair in combinations(raters, 2))
    observed = ratio(np.asarray(differing), (len(raters) - 1) * len(raters) * text.lengths)
    return _result(name, raters, text, observed, _expected_2016(continuum, text))


class _Documents:
    """Adds up amounts over the whole of a continuum, and over all but each of its documents."""

    def __init__(self, continuum: Continuum) -> None:
        self.bounds = np.array(continuum.bounds, dtype=np.float64)
        self.lengths = self.totals(np.diff(self.bounds))

    def totals(self, by_document: Floats) -> Floats:
        totals: Floats = by_document.sum() - np.append(0, by_document)
        return totals

    def total_at(self, positions: Floats, amounts: Floats | None = None) -> Floats:
        """Each amount counts in the document that holds its position."""
        document = np.searchsorted(self.bounds, positions, side="right") - 1
        return self.totals(sum_by(document, amounts, len(self.bounds) - 1))


def _result(
    name: str, raters: _Raters, text: _Documents, observed: Floats, expected: Floats
) -> UnitizingAgreement:
    units = text.total_at(_begins_and_sizes(raters)[0])
    result = UnitizingAgreement(
        name, int(units[0]), d_observed=float(observed[0]), d_expected=float(expected[0])
    )
    if not expected[0]:
        return replace(result, reason="one_category")
    alphas = 1 - ratio(observed, expected)
    value, error = tidy(alphas[0]), error_by_document(alphas[1:], units[0] - units[1:])
    bounds = interval_of(value, result.n / len(raters), by_document=error)
    return replace(result, value=value).with_interval(bounds)


def _undefined(name: str, continuum: Continuum) -> UnitizingAgreement | None:
    if len(continuum.raters) < 2:
        return UnitizingAgreement(name, n=0, reason="no_pairable_items")
    if not any(continuum.raters):
        return UnitizingAgreement(name, n=0, reason="no_units")
    return None


def _begins_and_sizes(raters: Iterable[Iterable[Unit]]) -> Floats:
    units = [(unit.begin, unit.length) for units in raters for unit in units]
    return np.array(units, dtype=np.float64).reshape(-1, 2).T


def by_label(continuum: Continuum) -> dict[Hashable, list[list[Unit]]]:
    """Every label keeps all raters, since marking nothing is a judgment too."""
    by_label: dict[Hashable, list[list[Unit]]] = defaultdict(lambda: [[] for _ in continuum.raters])
    for rater, units in enumerate(continuum.raters):
        for unit in units:
            by_label[unit.label][rater].append(unit)
    return by_label


def _refuse_overlaps(raters: _Raters, advice: str) -> None:
    for rater, units in enumerate(raters):
        for first, second in pairwise(units):
            if second.begin < first.end:
                raise ValueError(
                    f"The units {tuple(first)} and {tuple(second)} of rater {rater} overlap. "
                    + advice
                )


def _overlapping(unit: Unit, others: Sequence[Unit]) -> Sequence[Unit]:
    first = bisect_right(others, unit.begin, key=attrgetter("end"))
    return others[first : bisect_left(others, unit.end, first, key=attrgetter("begin"))]


def differences_2004(raters: _Raters) -> Iterator[tuple[int, int]]:
    """Where each unit of one label begins, and how it differs from each other rater."""
    for units, others in permutations(raters, 2):
        for g in units:
            if met := _overlapping(g, others):
                yield g.begin, sum((g.begin - h.begin) ** 2 + (g.end - h.end) ** 2 for h in met)
            else:
                yield g.begin, 2 * g.length**2  # the gap meets the unit in the other order too


def _observed_2004(raters: _Raters, text: _Documents) -> Floats:
    total = text.total_at(*np.array([*differences_2004(raters)], np.float64).reshape(-1, 2).T)
    return ratio(total, len(raters) * (len(raters) - 1) * text.lengths**2)


def _expected_2004(raters: _Raters, text: _Documents) -> Floats:
    begins, sizes = _begins_and_sizes(raters)
    shifted = text.total_at(begins, sizes * (sizes - 1) * (2 * sizes - 1) / 3)
    differences = (text.total_at(begins) - 1) * shifted
    gaps = [_gaps(units, text.bounds[-1]) for units in raters]
    for size in np.unique(sizes):
        places = np.sum([_places_in_gaps(size, *own, text.bounds) for own in gaps], axis=0)
        differences += size**2 * text.total_at(begins[sizes == size]) * text.totals(places)
    total = len(raters) * text.lengths
    pairs = total * (total - 1) - text.total_at(begins, sizes * (sizes - 1))
    return ratio(2 * differences, text.lengths * pairs)


def _gaps(units: Sequence[Unit], length: float) -> tuple[Floats, Floats]:
    """Their begins and lengths."""
    begins, sizes = _begins_and_sizes([units])
    gap_begins = np.append(0, begins + sizes)
    return gap_begins, np.append(begins, length) - gap_begins


def _places_in_gaps(size: float, begins: Floats, lengths: Floats, bounds: Floats) -> Floats:
    """At how many positions of each document a unit of this size could begin, inside a gap."""
    places = np.maximum(lengths - size + 1, 0)
    so_far = np.cumsum(places)
    corners = np.column_stack([begins, begins + places]).ravel()
    before: Floats = np.interp(bounds, corners, np.column_stack([so_far - places, so_far]).ravel())
    return np.diff(before)


def _differing_positions(units: Sequence[Unit], others: Sequence[Unit], text: _Documents) -> Floats:
    """The positions that either rater marked, less those where both gave the same label."""
    begins, differing = _begins_and_sizes([units, others])
    for at, g in enumerate(units):
        for h in _overlapping(g, others):
            shared = min(g.end, h.end) - max(g.begin, h.begin)
            differing[at] -= 2 * shared if g.label == h.label else shared
    return text.total_at(begins, differing)


def _expected_2016(continuum: Continuum, text: _Documents) -> Floats:
    total = len(continuum.raters) * text.lengths
    begins, sizes = _begins_and_sizes(continuum.raters)
    marked = text.total_at(begins, sizes)
    alike = sum(
        text.total_at(*_begins_and_sizes(raters)) ** 2 for raters in by_label(continuum).values()
    )
    unmarked = total - marked
    pairs = total**2 - unmarked - text.total_at(begins, sizes**2)
    return ratio(marked * (total + unmarked) - alike, pairs)

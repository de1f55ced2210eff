"""Krippendorff's alpha for raters who choose their own spans, in its two published versions.

They are different statistics, so each goes by its year. In both, m raters divide L positions into
units and the gaps between them. The work grows with the number of units, and not with L.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, combinations, pairwise, permutations
from operator import attrgetter
from typing import Literal, Self, TypeAlias

from agreement.measures.continuum import Continuum, Unit

# For each rater, units that are in the order of the text and do not overlap.
_Raters: TypeAlias = Sequence[Sequence[Unit]]


@dataclass(frozen=True)
class UnitizingAgreement:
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

    @classmethod
    def from_disagreement(
        cls, measure: str, n: int, observed: Fraction, expected: Fraction
    ) -> Self:
        result = cls(measure, n, d_observed=float(observed), d_expected=float(expected))
        if not expected:
            return replace(result, reason="one_category")
        return replace(result, value=float(1 - observed / expected))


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
    name, length = "unitizing_alpha_2004", continuum.length
    if undefined := _undefined(name, continuum):
        return undefined
    per_label = {}
    observed = expected = Fraction()
    for label, raters in _by_label(continuum).items():
        _refuse_overlaps(raters, "Join them with Continuum.merged.")
        terms = _observed_2004(raters, length), _expected_2004(raters, length)
        per_label[label] = UnitizingAgreement.from_disagreement(name, _count(raters), *terms)
        observed += terms[0]
        expected += terms[1]
    pooled = UnitizingAgreement.from_disagreement(
        name, _count(continuum.raters), observed, expected
    )
    return replace(pooled, per_label=per_label)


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
    total = len(raters) * continuum.length
    differing = 2 * sum(_differing_positions(*pair) for pair in combinations(raters, 2))
    observed = Fraction(differing, (len(raters) - 1) * total)
    expected = _expected_2016([unit for units in raters for unit in units], total)
    return UnitizingAgreement.from_disagreement(name, _count(raters), observed, expected)


def _undefined(name: str, continuum: Continuum) -> UnitizingAgreement | None:
    if len(continuum.raters) < 2:
        return UnitizingAgreement(name, n=0, reason="no_pairable_items")
    if not any(continuum.raters):
        return UnitizingAgreement(name, n=0, reason="no_units")
    return None


def _count(raters: _Raters) -> int:
    return sum(map(len, raters))


def _by_label(continuum: Continuum) -> dict[Hashable, list[list[Unit]]]:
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


def _observed_2004(raters: _Raters, length: int) -> Fraction:
    differences = 0
    for units, others in permutations(raters, 2):
        for g in units:
            if met := _overlapping(g, others):
                differences += sum((g.begin - h.begin) ** 2 + (g.end - h.end) ** 2 for h in met)
            else:
                differences += 2 * g.length**2  # the gap meets the unit in the other order too
    return Fraction(differences, len(raters) * (len(raters) - 1) * length**2)


def _expected_2004(raters: _Raters, length: int) -> Fraction:
    sizes = [unit.length for units in raters for unit in units]
    gaps = sorted(gap for units in raters for gap in _gaps(units, length))
    shorter = [0, *accumulate(gaps)]
    differences = 0
    for size in sizes:
        first = bisect_left(gaps, size)
        places_in_gaps = shorter[-1] - shorter[first] - (len(gaps) - first) * (size - 1)
        shifted = (2 * size**3 - 3 * size**2 + size) // 3  # twice a sum of squares, so it is whole
        differences += (len(sizes) - 1) * shifted + size**2 * places_in_gaps
    total = len(raters) * length
    pairs = total * (total - 1) - sum(size * (size - 1) for size in sizes)
    return Fraction(2 * differences, length * pairs)


def _gaps(units: Sequence[Unit], length: int) -> list[int]:
    begins = [0, *(unit.end for unit in units)]
    ends = [*(unit.begin for unit in units), length]
    return [end - begin for begin, end in zip(begins, ends, strict=True) if end > begin]


def _differing_positions(units: Sequence[Unit], others: Sequence[Unit]) -> int:
    """The positions that either rater marked, less those where both gave the same label."""
    differing = sum(unit.length for unit in (*units, *others))
    for g in units:
        for h in _overlapping(g, others):
            shared = min(g.end, h.end) - max(g.begin, h.begin)
            differing -= 2 * shared if g.label == h.label else shared
    return differing


def _expected_2016(units: Sequence[Unit], total: int) -> Fraction:
    marked: Counter[Hashable] = Counter()
    for unit in units:
        marked[unit.label] += unit.length
    unmarked = total - marked.total()
    return Fraction(
        total**2 - unmarked**2 - sum(positions**2 for positions in marked.values()),
        total**2 - unmarked - sum(unit.length**2 for unit in units),
    )

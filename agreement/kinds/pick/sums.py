"""The values of `figures`, from terms that add up over documents.

Alpha compares every answer with every other. Words of different documents have nothing in common,
so across them only named answers, such as "none", are alike, and those are counted.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from agreement.kinds import unit_sums
from agreement.kinds.pick import figures
from agreement.kinds.pick.figures import DISTANCES, Compared, Label, Picked
from agreement.measures import Agreement
from agreement.tallies.label_counts import LabelCounts
from agreement.tallies.terms import ONE, People, Terms, in_parts
from annotation.schemes import NONE
from annotation.schemes.kinds.pick import SENTENCES, PickField

NOMINAL = "nominal"
# Of two labels that are not the same.
LIKENESS: dict[str, Callable[[Label, Label], float]] = {
    NOMINAL: lambda a, b: 0,
    "jaccard": lambda a, b: len(a & b) / len(a | b),
    "dice": lambda a, b: 2 * len(a & b) / (len(a) + len(b)),
}


def terms(field: PickField, document: str, tally: Sequence[Any], people: People) -> Terms:
    picks = [Picked(*row) for row in tally]
    items = figures.answered(((0, picked) for picked in picks), people.places)
    answers = [answer for item in items for answer in item.answers]
    paired = [item for item in items if len(item.answers) > 1]
    found = {
        "raters": Counter(rater for item in items for rater in item.picked.answers),
        "answers": [len(answers), answers.count(NONE)],
        "winners": Counter(picked.winner for picked in picks if picked.winner is not None),
        "paired": [len(paired), sum(len(item.answers) for item in paired)],
        "named": Counter(a for item in paired for a in item.answers if isinstance(a, str)),
    }
    if field.among == SENTENCES:
        return found | {NOMINAL: _alpha_terms(paired, NOMINAL)}
    units = unit_sums.terms(document, [(item.picked.tokens, item.units()) for item in items])
    return found | {"units": units} | {name: _alpha_terms(paired, name) for name in DISTANCES}


def values(group: str, study: LabelCounts, field: PickField, sums: Terms) -> figures.Summary:
    if field.among == SENTENCES:
        results = [_alpha(sums, NOMINAL)]
    else:
        unitizing, items = unit_sums.alpha(sums.get("units", {}))
        results = [*(_alpha(sums, name) for name in DISTANCES), replace(unitizing, n=items)]
    names = study.names_of({int(rater) for rater in sums.get("raters", ())})
    answers, none = sums.get("answers", (0, 0))
    return figures.summary(group, field, names, results, answers, none, sums.get("winners", {}))


def _alpha_terms(items: Sequence[Compared], distance: str) -> list[int]:
    """The disagreement within items, and the likeness among all answers that are not named."""
    disagreement = 0.0
    by_stretch: dict[int, Counter[Label]] = defaultdict(Counter)
    for item in items:
        size, labels = len(item.answers), item.labels()
        disagreement += (size**2 - _likeness(Counter(labels), distance)) / (size - 1)
        by_stretch[item.picked.begin].update(
            label for label, a in zip(labels, item.answers, strict=True) if not isinstance(a, str)
        )
    likeness = sum(_likeness(labels, distance) for labels in by_stretch.values())
    return [in_parts(disagreement), in_parts(likeness)]


def _likeness(labels: Counter[Label], distance: str) -> float:
    """Over all ordered pairs, each label with itself too."""
    return sum(
        m * n * (1 if a == b else LIKENESS[distance](a, b))
        for (a, m), (b, n) in product(labels.items(), repeat=2)
    )


def _alpha(sums: Terms, distance: str) -> Agreement:
    measure = "krippendorff_alpha" + (f"_{distance}" if distance != NOMINAL else "")
    if "paired" not in sums:
        return Agreement.without_items(measure)
    (items, n), (disagreement, likeness) = sums["paired"], sums.get(distance, (0, 0))
    named = sum(count**2 for count in sums.get("named", {}).values())
    expected = ((n**2 - named) * ONE - likeness) / (n * (n - 1) * ONE)
    return Agreement.from_disagreement(measure, items, disagreement / (n * ONE), expected)

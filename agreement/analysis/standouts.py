"""Who or what stands out in a field, each with the chance of that if there were nothing to find.

Documents are the unit, since a topic or a bad day moves all the items of one together. A chance
allows for every rival that could have stood out instead. `findings` decides which are stated.
"""

from collections.abc import Sequence
from datetime import date
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agreement.analysis import chance, selections
from agreement.analysis.selections import Selection
from agreement.figures.shapes import Diagnosis, Period, Standout
from agreement.measures import MISSING, Ratings
from agreement.measures.arrays import Floats
from agreement.tallies.label_counts import Integers, LabelCounts, Mask
from annotation.schemes import Field

RIVALS = 5  # Those further down have less still.


def of_field(
    study: LabelCounts, field: Field, ratings: Ratings, found: Diagnosis
) -> dict[str, Standout]:
    """`found` is the field's diagnosis, whose lists have the largest first."""
    units = _Units(study, ratings)
    labels = [ratings.categories.index(row["category"]) for row in found["by_label"][:RIVALS]]
    pairs = [Selection.confusing(field, *pair["categories"]) for pair in found["costly_pairs"]]
    causes = [
        Selection(field.name, disputed=True, causes=tuple(cause["fields"]))
        for cause in found["causes"]
        if cause["fields"]
    ]
    by_label = [(ratings.codes == code).sum(axis=1) for code in labels]
    by_pair, by_cause = ([each.rows(study) for each in some] for some in (pairs, causes[:RIVALS]))
    tested = {
        "label": _leaders(units, by_label, 1),
        "pair": _leaders(units, by_pair, 1),
        "two_pairs": _leaders(units, by_pair, 2),
        "cause": _leaders(units, by_cause, 1),
        "two_causes": _leaders(units, by_cause, 2),
        "annotator": _odd_one(study, ratings, units),
        "genre": _hardest_genre(study, units),
        "period": _last_period(study, units, found["over_time"]),
    }
    return {name: result for name, result in tested.items() if result}


class _Units:
    """Sums the rows of a study by document, unless its items are independent."""

    def __init__(self, study: LabelCounts, ratings: Ratings) -> None:
        self.counts, self.documents = study.counts.astype(float), ratings.documents
        self.labels = (ratings.codes != MISSING).sum(axis=1)
        self.compared, self.disputed = self.labels >= 2, selections.differ(ratings.codes)

    def sums(self, columns: Sequence[NDArray[Any]], rows: Mask) -> tuple[Floats, Floats]:
        """Units × columns from these rows, and how many units each line stands for."""
        return self.sums_of([each[rows] for each in columns], rows)

    def sums_of(
        self, cells: Sequence[NDArray[Any]], rows: Mask | Integers
    ) -> tuple[Floats, Floats]:
        """The same, from columns that have only these rows."""
        if self.documents is None:
            return np.column_stack(cells).astype(float), self.counts[rows]
        _, unit = np.unique(self.documents[rows], return_inverse=True)
        table = np.column_stack([np.bincount(unit, self.counts[rows] * each) for each in cells])
        return table.astype(float), np.ones(len(table))

    def harder(self, inside: Mask, outside: Mask) -> Standout | None:
        """Whether more items are disputed inside. A document on both sides is a unit on each."""
        inside, outside = inside & self.compared, outside & self.compared
        if not (inside.any() and outside.any()):
            return None
        columns = [self.disputed, self._usual(inside | outside), self.compared]
        (own, own_times), (rest, rest_times) = (self.sums(columns, s) for s in (inside, outside))
        table, times = np.vstack([own, rest]), np.concatenate([own_times, rest_times])
        excess = (table[:, 0] - table[:, 1]) / np.sqrt(table[:, 2])
        return {
            "chance": chance.of_part(excess, times, np.arange(len(table)) < len(own)),
            "share": float(own_times @ own[:, 0] / (own_times @ own[:, 2])),
            "elsewhere": float(rest_times @ rest[:, 0] / (rest_times @ rest[:, 2])),
        }

    def _usual(self, rows: Mask) -> Floats:
        """The share disputed among items with as many labels, since more labels differ more."""
        size = self.labels.max() + 1
        items = np.bincount(self.labels, self.counts * rows, size)
        disputed = np.bincount(self.labels, self.counts * (rows & self.disputed), size)
        return np.asarray((disputed / np.maximum(items, 1))[self.labels])


def _leaders(units: _Units, columns: Sequence[NDArray[Any]], count: int) -> Standout | None:
    """The first few must each beat every other. Two-sided, as either could have come first."""
    if len(columns) <= count:
        return None
    table, times = units.sums(columns, units.compared)
    duels = product(range(count), range(count, len(columns)))
    return {"chance": 2 * max(chance.of_first_column(table[:, duel], times) for duel in duels)}


def _odd_one(study: LabelCounts, ratings: Ratings, units: _Units) -> Standout | None:
    """Each is compared with the two others on the same items, so hard texts count against all."""
    present = ratings.codes != MISSING
    three = units.labels == 3
    odd = np.zeros((len(three), 3), bool)
    odd[three] = selections.odd_ones(ratings.codes)[present & three[:, None]].reshape(-1, 3)
    seats = present.cumsum(axis=1, dtype=np.int32) - 1
    tested: list[Standout] = []
    for column, (rows, columns) in enumerate(study.cells[: len(study.team)]):
        if (counted := three[rows] & present[rows, columns]).any():
            rows, own_seats = rows[counted], seats[rows, columns][counted]
            table, times = units.sums_of([odd[rows, (own_seats + n) % 3] for n in range(3)], rows)
            own, *others = (times @ table / units.counts[rows].sum()).tolist()
            found = chance.of_first_column(table, times)
            tested.append(
                Standout(chance=found, column=column, share=own, elsewhere=sum(others) / 2)
            )
    return _least_likely(tested)


def _hardest_genre(study: LabelCounts, units: _Units) -> Standout | None:
    genres = np.array([str(document.metadata.get("genre", "")) for document in study.documents])
    tested = []
    for name in sorted(set(genres.tolist()) - {""}):
        inside = (genres == name)[study.document_of]
        if found := units.harder(inside, ~inside):
            tested.append(found | {"name": name})
    return _least_likely(tested)


def _last_period(study: LabelCounts, units: _Units, periods: list[Period]) -> Standout | None:
    if not periods:
        return None
    last = study.days >= date.fromisoformat(periods[-1]["since"]).toordinal()
    return units.harder(last, ~last & (study.days > 0))


def _least_likely(tested: list[Standout]) -> Standout | None:
    if not tested:
        return None
    found = min(tested, key=lambda each: each["chance"])
    return found | {"chance": found["chance"] * len(tested)}

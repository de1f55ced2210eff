"""The alternative annotator test: could a model stand in for one of the people?

Calderon, N., Reichart, R., and Dror, R. (2025). The alternative annotator test for LLM-as-a-judge.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

from agreement.measures.arrays import Floats, Integers
from agreement.measures.labels import MISSING
from agreement.measures.ratings import Ratings
from agreement.measures.result import tidy
from common import notebook

LEAST_ITEMS = 30
FALSE_DISCOVERY_RATE = 0.05
SCORES = ("accuracy", "rmse")


@dataclass(frozen=True)
class Contest:
    """The model against one person, on the `n` items that both and someone else labelled.

    Attributes:
        model_advantage: The share of items on which it fits the others at least as well: ρ^f.
        person_advantage: The same for the person: ρ^h. A tie counts for both.
        p_value: For the hypothesis that the person leads by ε or more, before correction.
        won: Whether that hypothesis is rejected after correction.
    """

    rater: int
    n: int
    model_advantage: float
    person_advantage: float
    p_value: float
    won: bool


@dataclass(frozen=True)
class AltTest:
    """A model's result. Undefined is None.

    Attributes:
        n: The items on which it met a person who was tested.
        contests: One for each person with 30 items or more.
        skipped: The items of each rater who has some, but fewer.
        winning_rate: The share of contests won: ω.
        advantage_probability: The mean `model_advantage`, by which to rank models: ρ.
        reason: Why there is no result.
    """

    n: int
    contests: tuple[Contest, ...]
    skipped: dict[int, int]
    winning_rate: float | None = None
    advantage_probability: float | None = None
    reason: Literal["no_pairable_items", "too_few_items"] | None = None

    @property
    def passed(self) -> bool | None:
        return None if self.winning_rate is None else self.winning_rate >= 0.5

    def _repr_html_(self) -> str:
        names = ("n", "winning_rate", "advantage_probability", "passed", "reason")
        verdict = notebook.table([{name: getattr(self, name) for name in names}])
        return verdict + notebook.table([vars(each) for each in self.contests]) * bool(
            self.contests
        )


class Given(NamedTuple):
    """People's labels one by one, which a crowd of any size fits into."""

    rows: Integers
    raters: Integers
    codes: Integers


def alt_test(
    ratings: Ratings,
    model: int,
    *,
    epsilon: float,
    score: str = "accuracy",
    people: Sequence[int] | None = None,
) -> AltTest:
    """Leave out each person in turn, and see whether they or the model fit the rest better.

    Args:
        model: The model's column.
        epsilon: The lead that people may have, for being dearer than a model.
        score: "accuracy", or "rmse" if the categories are numbers.
        people: Their columns. All the others, unless the table holds further models.
    """
    if people is None:
        people = [rater for rater in range(ratings.raters) if rater != model]
    codes = ratings.select_raters([model, *people]).codes
    if ratings.counts is not None:
        codes = codes.repeat(ratings.counts, axis=0)
    rows, columns = np.nonzero(codes[:, 1:] != MISSING)
    given = Given(rows, np.array(people, np.intp)[columns], codes[rows, columns + 1])
    return against(given, codes[:, 0], ratings.categories, epsilon=epsilon, score=score)


def against(
    given: Given, model: Integers, categories: Sequence[Hashable], *, epsilon: float, score: str
) -> AltTest:
    """`model` has a code for each row."""
    if not 0 <= epsilon < 1:
        raise ValueError("Epsilon must be at least 0 and below 1.")
    if score not in SCORES:
        raise ValueError(f"The score must be one of {', '.join(SCORES)}.")
    numbers = _numbers(categories) if score == "rmse" else None
    usable = (np.bincount(given.rows, minlength=len(model)) >= 2) & (model != MISSING)
    given = Given(*(column[usable[given.rows]] for column in given))
    if not len(given.rows):
        return AltTest(0, (), {}, reason="no_pairable_items")
    sizes = np.bincount(given.raters)
    skipped = {rater: n for rater, n in enumerate(sizes.tolist()) if 0 < n < LEAST_ITEMS}
    if not (tested := np.flatnonzero(sizes >= LEAST_ITEMS).tolist()):
        return AltTest(0, (), skipped, reason="too_few_items")
    rival = model[given.rows]
    lead = _lead_in_matches(given, rival) if numbers is None else _lead_on(numbers, given, rival)
    ahead, behind = (np.bincount(given.raters, side) for side in (lead > 0, lead < 0))
    p_values = [_p_value(ahead[each], behind[each], sizes[each], epsilon) for each in tested]
    contests = tuple(
        Contest(
            rater,
            int(sizes[rater]),
            tidy(1 - ahead[rater] / sizes[rater]),
            tidy(1 - behind[rater] / sizes[rater]),
            p_value,
            won,
        )
        for rater, p_value, won in zip(tested, p_values, _rejected(p_values), strict=True)
    )
    return AltTest(
        len(np.unique(given.rows[sizes[given.raters] >= LEAST_ITEMS])),
        contests,
        skipped,
        tidy(sum(each.won for each in contests) / len(contests)),
        tidy(sum(each.model_advantage for each in contests) / len(contests)),
    )


def _numbers(categories: Sequence[Hashable]) -> Floats:
    try:
        numbers = np.array([float(str(each)) for each in categories])
    except ValueError:
        numbers = np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise ValueError("The score rmse needs categories that are numbers.")
    return numbers


def _lead_in_matches(given: Given, rival: Integers) -> Floats:
    """For each label: how many more of the other people share it than share the model's."""
    size = int(max(given.codes.max(), rival.max())) + 1
    _, same, votes = np.unique(
        given.rows.astype(np.int64) * size + given.codes, return_inverse=True, return_counts=True
    )
    agrees = given.codes == rival
    return np.asarray(votes[same] - 1 - (np.bincount(given.rows, agrees)[given.rows] - agrees))


def _lead_on(numbers: Floats, given: Given, rival: Integers) -> Floats:
    """The nearer to the mean of the others has the lower RMSE. Rounding keeps a tie a tie."""
    scale = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
    own = scale[given.codes]
    others = np.bincount(given.rows)[given.rows] - 1
    mean = (np.bincount(given.rows, own)[given.rows] - own) / others
    return np.asarray(np.round(abs(scale[rival] - mean) - abs(own - mean), 12))


def _p_value(ahead: float, behind: float, n: int, epsilon: float) -> float:
    """The one-sided t-test on differences that are 1 `ahead` times, -1 `behind` times, else 0."""
    from scipy.special import stdtr  # see `student_quantile`

    mean = (ahead - behind) / n
    variance = (ahead + behind - n * mean**2) / (n - 1)
    if variance <= 0:
        return float(mean >= epsilon)
    return float(stdtr(n - 1, (mean - epsilon) / sqrt(variance / n)))


def _rejected(p_values: list[float]) -> list[bool]:
    """Benjamini and Yekutieli (2001), which holds though the contests share their labels."""
    ranks = np.arange(1, len(p_values) + 1)
    limits = FALSE_DISCOVERY_RATE * ranks / len(ranks) / (1 / ranks).sum()
    ordered = np.sort(p_values)
    highest = ordered[ordered <= limits].max(initial=-1)
    return [bool(each <= highest) for each in p_values]

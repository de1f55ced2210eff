"""Put each model of a table to the alternative annotator test, against its people alone."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from agreement.figures.verdicts import Verdict
from agreement.measures import MISSING, Ratings, alt_test
from agreement.standalone.given import Given
from agreement.standalone.judgments import Judgments
from annotation.schemes import NONE
from corpora.formats import BadInput
from corpora.formats.tables.cells import as_number
from corpora.formats.tables.columns import Column, groups


def verdicts_of(judgments: Judgments, epsilon: float, score: str) -> list[Verdict]:
    """With `rmse`, only fields of numbers are tested."""
    place = judgments.layout.tables[0].place
    if not judgments.models:
        cause = "no annotator is a model; name one with --model, or in a column annotator_kind"
        raise BadInput.at(place, cause)
    found = [v for field in judgments.fields for v in _verdicts(judgments, field, epsilon, score)]
    if not found:
        cause = "the models gave no labels"
        if score == "rmse":
            cause = "--score rmse needs numbers, or an --order that has every label"
        raise BadInput.at(place, cause)
    return found


def _verdicts(judgments: Judgments, field: str, epsilon: float, score: str) -> Iterator[Verdict]:
    people, given, by_models = judgments.annotators, judgments.given, judgments.given_by_models
    labels = given.labels(field)
    if not any(labels.values):
        return
    if score == "rmse" and not all(_is_on_scale(judgments, field, x) for x in labels.values):
        return
    for model in judgments.models:
        own = by_models.take(by_models.people().test(model.__eq__))
        answers = own.labels(field)
        if not any(answers.values):
            continue
        both: Column[object] = Column.joined([labels, answers]).map(lambda label: label or None)
        if score == "rmse":
            for at in np.flatnonzero(~answers.test(partial(_is_on_scale, judgments, field)))[:1]:
                cause = f"“{answers[at]}” of {model} is not on the scale"
                raise BadInput([judgments.matching.problem(own.rows[at], cause)])
            both = both.map(partial(_number, judgments, field))
        ratings = _ratings(given, own, both, people)
        result = alt_test(ratings, len(people), epsilon=epsilon, score=score)
        yield Verdict(model, field, epsilon, score, result, people)


def _ratings(given: Given, own: Given, labels: Column[object], people: list[str]) -> Ratings:
    """The people's items, with the model in the last column. `labels` has the people's first."""
    known = Ratings.from_labels([[label] for label in labels.values])
    column_of = {name: at for at, name in enumerate(people)}
    who = np.array([column_of[each.who] for each in given.answers.values])[given.answers.codes]
    item = groups(np.concatenate([given.items, own.items]))[0]
    codes = np.full((item.max() + 1, len(people) + 1), MISSING, known.codes.dtype)
    codes[item, np.append(who, [len(people)] * len(own))] = known.codes[labels.codes, 0]
    ratings = Ratings(codes[: item[: len(given)].max() + 1], known.categories)
    ratings.declared = False
    return ratings


def _is_on_scale(judgments: Judgments, field: str, label: str) -> bool:
    is_unset = not label or (judgments.scheme is not None and label == NONE)
    return is_unset or _number(judgments, field, label) is not None


def _number(judgments: Judgments, field: str, label: object) -> float | None:
    """Words count by their place in --order."""
    order = judgments.fields[field].order
    if judgments.is_ordered(field) and None in map(as_number, order):
        return order.index(label) if isinstance(label, str) and label in order else None
    return as_number(label) if isinstance(label, str) else None

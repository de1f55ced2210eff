"""Agreement on spans: how many match, kappa on those that do, and unitizing alpha over all."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, starmap
from operator import eq
from typing import Any, NamedTuple, TypedDict

import numpy as np

from agreement import measures
from agreement.figures.figure import Figure, figure_from
from agreement.figures.shapes import DocumentRow
from agreement.kinds import units
from agreement.kinds.base import Listing
from agreement.kinds.spans.tallies import Mark, compared_attributes
from agreement.measures import Agreement, Continuum, Ratings
from agreement.measures.arrays import sum_by
from agreement.measures.shares import matched_share
from agreement.tallies.label_counts import Annotator, LabelCounts
from annotation.schemes.kinds import SpansField

Places = dict[tuple[int, int], Mark]


class Marked(NamedTuple):
    """One item: its document's position in the study, its length in tokens, and who marked what."""

    document: int
    tokens: int
    raters: dict[int, list[Mark]]


class Match(NamedTuple):
    """What two annotators said of a stretch that both marked."""

    labels: Sequence[str]
    flags: Sequence[str]  # that both gave
    same: Sequence[bool]  # for each of the `compared_attributes`


Matches = Sequence[tuple[int, Match, int]]
"""Each with its sampling unit, and how often it occurs there."""


class Kappa(TypedDict):
    only: str  # the label of the flag that both gave, if any
    figure: Figure
    categories: list[str]
    table: list[list[int]]


class Attribute(TypedDict):
    label: str
    figure: Figure


class Pair(Listing):
    names: list[str]
    items: int
    marked: list[int]
    matched: int
    f1: Figure
    kappas: list[Kappa]
    attributes: list[Attribute]


class Summary(Listing):
    pairs: list[Pair]
    unitizing: Figure


def marks_by_rater(stored: Mapping[str, Sequence[Any]]) -> dict[int, list[Mark]]:
    return {int(rater): [*starmap(Mark, marks)] for rater, marks in stored.items()}


def units_of(field: SpansField, marks: Sequence[Mark]) -> list[tuple[int, int, str]]:
    """Where spans are opinions and not voted on, what matters is where they lie."""
    return [(mark.first_token, mark.token_end, mark.label * field.voted) for mark in marks]


def items_of(study: LabelCounts, field: SpansField) -> list[Marked]:
    return [
        Marked(index, tokens, marks_by_rater(raters))
        for index, document in enumerate(study.documents)
        for tokens, raters in document.marked(field)
    ]


def of_field(group: str, study: LabelCounts, field: SpansField) -> Summary:
    items = items_of(study, field)
    pairs = [of_pair(group, study, field, items, *pair) for pair in study.pairs]
    return summary(pairs, _unitizing(group, field, items, study))


def summary(pairs: list[Pair], unitizing: Figure) -> Summary:
    figures = [unitizing, *(figure for pair in pairs for figure in pair["figures"])]
    return {"pairs": pairs, "unitizing": unitizing, "figures": figures}


def of_pair(
    group: str,
    study: LabelCounts,
    field: SpansField,
    items: Sequence[Marked],
    one: Annotator,
    other: Annotator,
) -> Pair:
    rows, matches = [], Counter[tuple[int, Match]]()
    for at, item in enumerate(items):
        if one.id in item.raters and other.id in item.raters:
            unit = units.sampling_unit(study, item.document, at)
            counts, found = overlap(item.raters[one.id], item.raters[other.id])
            rows.append((unit, *counts))
            matches.update((unit, match) for match in found)
    counted = [(unit, match, n) for (unit, match), n in matches.items()]
    return compared(group, study, field, [one.name, other.name], rows, counted)


def overlap(one: Sequence[Mark], other: Sequence[Mark]) -> tuple[list[int], list[Match]]:
    """How many stretches of an item each marked and how many both did, and those matches."""
    own, their = _places(one), _places(other)
    matches = [
        Match(
            (a.label, b.label),
            tuple(flag for flag in a.flags if flag in b.flags),
            tuple(map(eq, a.others, b.others)),
        )
        for a, b in ((own[key], their[key]) for key in own if key in their)
    ]
    return [len(own), len(their), len(matches)], matches


def compared(
    group: str,
    study: LabelCounts,
    field: SpansField,
    names: list[str],
    rows: Sequence[Sequence[int]],
    matches: Matches,
) -> Pair:
    """Friedrich et al. (2015, §3): the share of exact matches, then kappa over just those.

    Each row has a sampling unit, and the counts of an `overlap`.
    """
    unit, *counts = np.array(rows, dtype=np.intp).reshape(-1, 4).T
    first, second, shared = (sum_by(unit, each, 0) for each in counts)
    marked = [int(first.sum()), int(second.sum())]
    f1, *shares = (
        figure_from(group, field.name, order, units.named_for(study, result))
        for order, result in [
            (names, matched_share("span_f1", shared, first, second)),
            (names, matched_share("span_match", shared, first)),
            (names[::-1], matched_share("span_match", shared, second)),
        ]
    )
    kappas = list(_kappas(group, study, field, names, matches))
    attributes = list(_attributes(group, study, field, names, matches))
    of_labels = [each["figure"] for each in kappas] + [each["figure"] for each in attributes]
    return {
        "names": names,
        "items": len(rows),
        "marked": marked,
        "matched": int(shared.sum()),
        "f1": f1,
        "kappas": kappas,
        "attributes": attributes,
        "figures": [f1, *shares, *of_labels],
    }


def documents(study: LabelCounts, field: SpansField) -> list[DocumentRow]:
    """Documents by span F1 over all pairs of annotators, lowest first."""
    people = study.people
    items, matched, marked = Counter[int](), Counter[int](), Counter[int]()
    for item in items_of(study, field):
        places = [_places(marks) for rater, marks in item.raters.items() if rater in people]
        items[item.document] += len(places) > 1
        for own, their in combinations(places, 2):
            matched[item.document] += 2 * len(own.keys() & their.keys())
            marked[item.document] += len(own) + len(their)
    rows = [
        DocumentRow(
            id=each.id,
            name=each.name,
            n=items[at],
            observed=matched[at] / marked[at] if marked[at] else 1.0,
        )
        for at, each in enumerate(study.documents)
        if items[at]
    ]
    return sorted(rows, key=lambda row: row["observed"])


def _places(marks: Sequence[Mark]) -> Places:
    """A stretch that someone marked twice counts once, by its first mark."""
    return {(mark.begin, mark.end): mark for mark in reversed(marks)}


def _kappas(
    group: str,
    study: LabelCounts,
    field: SpansField,
    names: list[str],
    matches: Matches,
) -> Iterator[Kappa]:
    """On all matches, and on those to which both annotators gave a flag, such as "subject"."""
    if field.classifier is None:
        return
    for flag in [None, *(each for each in field.attributes if each.is_tick)]:
        kept = [
            (at, match.labels, n)
            for at, match, n in matches
            if all(match.labels) and (not flag or flag.name in match.flags)
        ]
        categories = field.classifier.categories()
        categories += sorted({label for row in kept for label in row[1]} - set(categories))
        result, table = Agreement.without_items("cohen_kappa"), []
        if kept:
            unit, labels, counts = zip(*kept, strict=True)
            codes = Ratings.from_labels(labels, categories).codes
            ratings = Ratings(codes, categories, counts=counts, documents=unit)
            result, table = measures.cohen_kappa(ratings), ratings.table().tolist()
        name = ".".join([field.name, field.classifier.name, *([flag.name] if flag else [])])
        yield {
            "only": flag.label if flag else "",
            "figure": figure_from(group, name, names, units.named_for(study, result)),
            "categories": categories,
            "table": table,
        }


def _attributes(
    group: str,
    study: LabelCounts,
    field: SpansField,
    names: list[str],
    matches: Matches,
) -> Iterator[Attribute]:
    """The share of matches with the same value. A text has no categories for a kappa."""
    for index, attribute in enumerate(compared_attributes(field)):
        rows = [(at, n * match.same[index], n) for at, match, n in matches if match.same]
        unit, *counts = np.array(rows, dtype=np.intp).reshape(-1, 3).T
        result = matched_share("attribute_match", *(sum_by(unit, each, 0) for each in counts))
        name = f"{field.name}.{attribute.name}"
        figure = figure_from(group, name, names, units.named_for(study, result))
        yield {"label": attribute.label, "figure": figure}


def _in_order(raters: Mapping[int, list[Mark]], people: Mapping[int, int]) -> list[list[Mark]]:
    own = [rater for rater in raters if rater in people]
    return [raters[rater] for rater in sorted(own, key=people.__getitem__)]


def _unitizing(
    group: str, field: SpansField, items: Sequence[Marked], study: LabelCounts
) -> Figure:
    """Items lie end to end, and the k-th judgment of each is rater k.

    That takes equally many judgments on each, so items with fewer than usual are left out.
    """
    people = study.people
    judged = [(item, _in_order(item.raters, people)) for item in items]
    usual = units.usual_raters(Counter(len(raters) for _, raters in judged))
    continua = (
        (
            units.sampling_unit(study, item.document, at),
            Continuum([units_of(field, marks) for marks in raters[:usual]], item.tokens),
        )
        for at, (item, raters) in enumerate(judged)
        if len(raters) >= usual
    )
    return figure_from(group, field.name, study.names, units.unitizing_alpha(study, continua))

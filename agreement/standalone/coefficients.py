"""The figures of a table, counted as `docs/explanation/agreement.md` says for a project."""

from collections.abc import Iterator

import numpy as np

from agreement import measures
from agreement.figures import coefficients
from agreement.figures.coefficients import Results, variant
from agreement.figures.figure import ALL, Figure, figure_from
from agreement.figures.label_sets import LabelSets
from agreement.measures import MISSING, Ratings, seats
from agreement.measures.arrays import Integers
from agreement.standalone.given import Given
from agreement.standalone.judgments import Judgments
from annotation.schemes import NONE
from annotation.schemes.measures import USUAL
from corpora.formats.tables.columns import Column, groups

Pairs = list[tuple[list[str], Ratings]]


def overlap_of(judgments: Judgments) -> int:
    """The commonest number of annotators per item, as for imported labels."""
    items = np.bincount(judgments.sizes)
    return judgments.options.overlap or int(np.flatnonzero(items == items.max())[-1])


def figures_of(judgments: Judgments) -> list[Figure]:
    overlap = overlap_of(judgments)
    return [
        figure
        for group, given in _groups(judgments)
        for field in judgments.fields
        for figure in _figures(judgments, group, given, field, overlap)
    ]


def _groups(judgments: Judgments) -> Iterator[tuple[str, Given]]:
    """An item is in the group that any of its rows names."""
    given = judgments.given
    yield ALL, given
    if any(judgments.group_of.values):
        named = judgments.group_of.take(given.rows)
        group = named.take(named.first_filled(given.items))
        members = seats.places_of(group.codes, len(group.values))
        for name, own in sorted(zip(group.values, members, strict=True), key=lambda each: each[0]):
            if name:
                yield name, given.take(own)


def _figures(
    judgments: Judgments, group: str, given: Given, field: str, overlap: int
) -> Iterator[Figure]:
    labels = given.labels(field)
    if not any(labels.values):
        return
    # Counts do not say who gave a label.
    names = [] if judgments.layout.counts else given.names()
    ratings, pairs = _ratings(
        judgments, given, labels, _categories(judgments, field, labels), names
    )
    full = ratings.select_items(
        ((ratings.codes != MISSING).sum(axis=1) >= overlap) & (overlap >= 2)
    )
    whole = (
        figure_from(group, field, *each)
        for each in _results(judgments, field, names, ratings, full, pairs)
    )
    if not judgments.goes_by_label(field):
        yield from whole
        return
    sets = _sets(judgments, field, ratings)
    yield figure_from(group, field, names, sets.alpha(ratings))
    yield from whole
    for label, kappa in sets.kappas(ratings, full, is_pair=len(names) == 2):
        yield figure_from(group, f"{field}.{label}", names, kappa)


def _sets(judgments: Judgments, field: str, ratings: Ratings) -> LabelSets:
    labels, empty = judgments.fields[field], {NONE} if judgments.scheme else set()
    return LabelSets(
        set(labels.members(key)) - empty if key in labels.spellings else ()
        for key in map(str, ratings.categories)
    )


def _results(
    judgments: Judgments,
    field: str,
    names: list[str],
    ratings: Ratings,
    full: Ratings,
    pairs: Pairs,
) -> Results:
    scheme = judgments.scheme
    for name in coefficients.in_order({*USUAL, *(scheme.measures if scheme else ())}):
        yield from coefficients.results(name, names, ratings, full, pairs)
    if judgments.is_ordered(field):
        weights = judgments.options.weights
        yield names, variant(measures.krippendorff_alpha, ratings, "ordinal")
        for pair, theirs in pairs:
            yield pair, variant(measures.cohen_kappa, theirs, weights)


def _ratings(
    judgments: Judgments, given: Given, labels: Column[str], categories: list[str], names: list[str]
) -> tuple[Ratings, Pairs]:
    """Those of everyone, as wide as the overlap however many took part, and those of the pairs."""
    item, firsts = groups(given.items)
    documents = judgments.matching.documents.take(given.rows[firsts])
    numbers = _positions(documents, sorted(documents.values)) if documents[0] else None
    codes, who = _positions(labels, categories), _positions(given.people(), names)
    # Two annotators keep their order, for Cohen's kappa on each label of a set.
    order = np.lexsort((who, item) if len(names) == 2 else (item,))
    item, who, codes = item[order], who[order], codes[order]
    ratings = Ratings(
        seats.side_by_side(item, codes, len(firsts), least=2), categories, documents=numbers
    )
    labelled = np.flatnonzero(codes != MISSING)
    item, who, codes = item[labelled], who[labelled], codes[labelled]
    theirs, pairs = seats.places_of(who, len(names)) if names else [], []
    for a, b in seats.closest_pairs(item, who, len(names)):
        shared, own, other = np.intersect1d(item[theirs[a]], item[theirs[b]], True, True)
        both = np.column_stack([codes[theirs[a][own]], codes[theirs[b][other]]])
        pair = Ratings(both, categories, documents=None if numbers is None else numbers[shared])
        pairs.append(([names[a], names[b]], pair))
    return ratings, pairs


def _positions(column: Column[str], among: list[str]) -> Integers:
    position = {value: at for at, value in enumerate(among)}
    return np.array([position.get(each, MISSING) for each in column.values], np.int32)[column.codes]


def _categories(judgments: Judgments, field: str, labels: Column[str]) -> list[str]:
    offered = _offered(judgments, field)
    return [*offered, *sorted({*labels.values} - {"", *offered})]


def _offered(judgments: Judgments, field: str) -> list[str]:
    """The labels that annotators could choose from, on whose number AC1 depends."""
    scheme, vocabulary = judgments.scheme, judgments.fields[field]
    if judgments.is_ordered(field):
        labels = judgments.options.order
    elif scheme and field in scheme.fields:
        labels = scheme.fields[field].categories(asked_only=True)
    else:
        return sorted(vocabulary.spellings)
    return list(dict.fromkeys(map(vocabulary.key, labels)))

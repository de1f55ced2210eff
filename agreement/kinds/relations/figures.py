"""Agreement on links, taken apart: the ends, whether they are linked, the label, the direction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from agreement import measures
from agreement.figures.figure import Figure, figure_from
from agreement.figures.shapes import DocumentRow
from agreement.kinds import units
from agreement.kinds.relations.tallies import Counts, compared_attributes
from agreement.measures import Agreement, Ratings
from agreement.measures.arrays import sum_by
from agreement.measures.shares import matched_share
from agreement.tallies.label_counts import Annotator, LabelCounts
from annotation.schemes.kinds import RelationsField

RELATION_F1, END_F1, LINK_F1 = "relation_f1", "end_f1", "link_f1"
ON_SHARED_ENDS, DIRECTION, KAPPA = "link_f1_shared_ends", "direction_match", "cohen_kappa"
LISTED = 10


class Row(NamedTuple):
    """Two raters on one item. `document` is a position in the study."""

    document: int
    item: int
    unit: int
    counts: Counts
    items: int = 1  # how many were added up into it


class Comparison(TypedDict):
    """Of a pair, or of all pairs at once. `by_measure` has the figures on the field itself."""

    names: list[str]
    items: int
    links: list[int]
    by_measure: dict[str, Figure]
    attributes: dict[str, Figure]


class Causes(TypedDict):
    """Pairs of ends that two annotators compared, by what came of it."""

    unmarked: int
    unlinked: int
    labelled: int
    reversed: int
    shared: int


class Lowest(TypedDict):
    item: int
    name: str
    n: int
    observed: float


class Summary(TypedDict):
    """All but `pairs` is pooled over every pair of people, workers too."""

    pairs: list[Comparison]
    everyone: Comparison
    labels: dict[str, Figure]
    confusions: list[tuple[str, str, int]]
    causes: Causes
    lowest: NotRequired[list[Lowest]]
    figures: list[Figure]


def rows_by_pair(study: LabelCounts, field: RelationsField) -> dict[tuple[int, int], list[Row]]:
    """The lower id comes first."""
    found = defaultdict(list)
    items = (
        (n, each) for n, document in enumerate(study.documents) for each in document.marked(field)
    )
    for position, (document, (item, pairs)) in enumerate(items):
        unit = units.sampling_unit(study, document, position)
        for pair, counts in lower_id_first(pairs):
            found[pair].append(Row(document, item, unit, counts))
    return found


def lower_id_first(pairs: Iterable[Sequence[Any]]) -> Iterator[tuple[tuple[int, int], Counts]]:
    for one, other, stored in pairs:
        counts = Counts(*stored)
        yield ((one, other), counts) if one < other else ((other, one), counts.swapped())


def of_field(group: str, study: LabelCounts, field: RelationsField) -> Summary:
    by_pair = rows_by_pair(study, field)
    rows = _of_people(study, by_pair)
    return summary(group, study, field, by_pair, rows) | {"lowest": _lowest(study, rows)}


def summary(
    group: str,
    study: LabelCounts,
    field: RelationsField,
    by_pair: dict[tuple[int, int], list[Row]],
    rows: Sequence[Row],
) -> Summary:
    """`rows` are those of all pairs of people."""
    pairs = of_pairs(group, study, field, by_pair, study.pairs)
    everyone = _compared(group, study, field, study.names, rows)
    labels = dict(_by_label(group, study, field, rows))
    compared = pairs if study.is_pair else [everyone, *pairs]
    figures = [f for each in compared for f in (each["by_measure"] | each["attributes"]).values()]
    return {
        "pairs": pairs,
        "everyone": everyone,
        "labels": labels,
        "confusions": _confusions(rows),
        "causes": _causes(rows),
        "figures": [*figures, *labels.values()],
    }


def of_pairs(
    group: str,
    study: LabelCounts,
    field: RelationsField,
    by_pair: dict[tuple[int, int], list[Row]],
    pairs: Iterable[tuple[Annotator, Annotator]],
) -> list[Comparison]:
    found = []
    for one, other in pairs:
        rows = by_pair.get((min(one.id, other.id), max(one.id, other.id)), [])
        if one.id > other.id:
            rows = [row._replace(counts=row.counts.swapped()) for row in rows]
        names = [one.name, other.name]
        found.append(compared := _compared(group, study, field, names, rows))
        if field.classifier:
            kappa = units.named_for(study, _kappa(field.classifier.categories(), rows))
            name = f"{field.name}.{field.classifier.name}"
            compared["by_measure"][KAPPA] = figure_from(group, name, names, kappa)
    return found


def documents(study: LabelCounts, field: RelationsField) -> list[DocumentRow]:
    """By relation F1 over all pairs of people, lowest first."""
    own = defaultdict(list)
    for row in _of_people(study, rows_by_pair(study, field)):
        own[row.document].append(row)
    found = [
        DocumentRow(id=each.id, name=each.name, n=len({r.item for r in rows}), observed=_f1(rows))
        for position, each in enumerate(study.documents)
        if (rows := own.get(position))
    ]
    return sorted(found, key=lambda row: row["observed"])


def _of_people(study: LabelCounts, by_pair: dict[tuple[int, int], list[Row]]) -> list[Row]:
    people = study.people.keys()
    return [row for pair, rows in by_pair.items() if people >= set(pair) for row in rows]


def _share(
    study: LabelCounts, measure: str, rows: Sequence[Row], counts: Iterable[Sequence[int]]
) -> Agreement:
    """Each row's counts are what one annotator has, or two, and then how much of that matches."""
    if not rows:
        return Agreement.without_items(measure)
    _, unit = np.unique([row.unit for row in rows], return_inverse=True)
    *marked, matched = (sum_by(unit, column, 0) for column in np.array(list(counts)).T)
    return units.named_for(study, matched_share(measure, matched, *marked))


def _compared(
    group: str, study: LabelCounts, field: RelationsField, names: list[str], rows: Sequence[Row]
) -> Comparison:
    counts = [row.counts for row in rows]
    overlaps = {RELATION_F1: [each.relations for each in counts]}
    if not field.segments:
        overlaps[END_F1] = [each.ends for each in counts]
        overlaps[ON_SHARED_ENDS] = [each.linkable for each in counts]
    overlaps[LINK_F1] = [each.linked for each in counts]
    results = [_share(study, measure, rows, each) for measure, each in overlaps.items()]
    if any(rule.directed for rule in field.rules.values()):
        results.append(_share(study, DIRECTION, rows, (each.directions for each in counts)))
    attributes = {}
    for name in (attribute.name for attribute in compared_attributes(field)):
        same = ((each.relations[2], each.attributes.get(name, 0)) for each in counts)
        result = _share(study, "attribute_match", rows, same)
        attributes[name] = figure_from(group, f"{field.name}.{name}", names, result)
    return {
        "names": names,
        "items": sum({row.item: row.items for row in rows}.values()),
        "links": [sum(each[column] for each in overlaps[RELATION_F1]) for column in range(3)],
        "by_measure": {r.measure: figure_from(group, field.name, names, r) for r in results},
        "attributes": attributes,
    }


def _kappa(declared: list[str], rows: Sequence[Row]) -> Agreement:
    cells = [(row.unit, *cell) for row in rows for cell in row.counts.confusions]
    if not cells:
        return Agreement.without_items(KAPPA)
    unit, own, theirs, counts = zip(*cells, strict=True)
    categories = declared + sorted({*own, *theirs} - set(declared))
    codes = Ratings.from_labels(list(zip(own, theirs, strict=True)), categories).codes
    return measures.cohen_kappa(Ratings(codes, categories, counts=counts, documents=unit))


def _by_label(
    group: str, study: LabelCounts, field: RelationsField, rows: Sequence[Row]
) -> Iterator[tuple[str, Figure]]:
    for label in sorted({label for row in rows for label in row.counts.labelled} - {""}):
        counts = (row.counts.labelled.get(label, (0, 0, 0)) for row in rows)
        result = _share(study, RELATION_F1, rows, counts)
        yield label, figure_from(group, f"{field.name}={label}", study.names, result)


def _confusions(rows: Sequence[Row]) -> list[tuple[str, str, int]]:
    confused: Counter[tuple[str, str]] = Counter()
    for own, theirs, count in (cell for row in rows for cell in row.counts.confusions):
        confused[min(own, theirs), max(own, theirs)] += count * (own != theirs)
    ranked = sorted((+confused).items(), key=lambda each: (-each[1], each[0]))
    return [(*labels, count) for labels, count in ranked[:LISTED]]


def _causes(rows: Sequence[Row]) -> Causes:
    counts = [row.counts for row in rows]
    linked, linkable = (
        sum(one + other - 2 * both for one, other, both in overlaps)
        for overlaps in ([each.linked for each in counts], [each.linkable for each in counts])
    )
    return {
        "unmarked": linked - linkable,
        "unlinked": linkable,
        "labelled": sum(
            n for each in counts for own, theirs, n in each.confusions if own != theirs
        ),
        "reversed": sum(each.directions[0] - each.directions[1] for each in counts),
        "shared": sum(each.linked[2] for each in counts),
    }


def _f1(rows: Sequence[Row]) -> float:
    one, other, both = np.sum([row.counts.relations for row in rows], axis=0).tolist()
    return float(2 * both / (one + other)) if one + other else 1.0


def _lowest(study: LabelCounts, rows: Sequence[Row]) -> list[Lowest]:
    own = defaultdict(list)
    for row in rows:
        own[row.document, row.item].append(row)
    found = [
        Lowest(
            item=item,
            name=study.documents[document].name,
            n=max(max(row.counts.relations) for row in same),
            observed=_f1(same),
        )
        for (document, item), same in sorted(own.items())
    ]
    return sorted((row for row in found if row["observed"] < 1), key=lambda r: r["observed"])[
        :LISTED
    ]

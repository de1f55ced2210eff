"""Agreement on chains, from the terms in the tallies. See docs/reference/figures.md."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NotRequired, TypedDict

import numpy as np

from agreement.figures.figure import Figure, figure_from
from agreement.figures.shapes import DocumentRow
from agreement.kinds.chains.tallies import IDENTITY, LAYERS, WITHOUT_SINGLETONS, Tallied
from agreement.measures import Agreement, CoreferenceTerms, pooled_chains
from agreement.measures.arrays import Floats
from agreement.measures.chains import MasiTerms
from agreement.measures.pooled_chains import ALPHA, SCORES
from agreement.tallies.label_counts import Annotator, LabelCounts
from agreement.tallies.patterns import GOLD
from annotation.schemes.kinds import ChainsField

Terms = dict[str, list[float]]
"""One item's, by layer."""
ByDocument = dict[int, list[Terms]]
Items = Iterable[tuple[int, Tallied]]
"""Each with its document's position."""
Rows = dict[str, Floats]
"""By layer, a row of terms for each document."""

MEASURES = [*SCORES, ALPHA]
LOWEST = 30
THE_GOLD = Annotator(GOLD, "gold")
_ALPHA_TERMS = len(MasiTerms._fields)


class Layer(TypedDict):
    figures: dict[str, Figure]
    shares: dict[str, list[float | None]]  # recall and precision, by measure
    marked: float


class Pair(TypedDict):
    id: str
    names: list[str]
    sides: list[str]  # the key, and then the response
    documents: int
    layers: dict[str, Layer]
    has_singletons: bool


class Summary(TypedDict):
    pairs: list[Pair]
    gold: list[Pair]
    has_crowd: bool
    alphas: dict[str, Figure]
    lowest: NotRequired[list[DocumentRow]]


def of_field(group: str, study: LabelCounts, field: ChainsField) -> Summary:
    against_gold = [(annotator, THE_GOLD) for annotator in study.team]
    return {
        "pairs": of_pairs(group, study, field, study.pairs),
        "gold": met(of_pairs(THE_GOLD.name, study, field, against_gold)),
        "has_crowd": study.has_crowd,
        "alphas": alphas(group, study, field, rows_of_people(_items(study, field))),
        "lowest": documents(study, field)[:LOWEST],
    }


def of_pairs(
    group: str, study: LabelCounts, field: ChainsField, pairs: Sequence[tuple[Annotator, Annotator]]
) -> list[Pair]:
    stored = by_pair(_items(study, field))
    return [compared(group, field, a, b, rows_of_pair(stored, a.id, b.id)) for a, b in pairs]


def by_pair(items: Items) -> dict[tuple[int, int], ByDocument]:
    stored: dict[tuple[int, int], ByDocument] = defaultdict(lambda: defaultdict(list))
    for at, item in items:
        for first, second, terms in item["pairs"]:
            stored[first, second][at].append(terms)
    return stored


def rows_of_pair(stored: dict[tuple[int, int], ByDocument], one: int, other: int) -> Rows:
    """Gold is the key wherever it takes part, and otherwise the first of the pair."""
    key, response = (other, one) if other == GOLD else (one, other)
    forward, backward = stored[key, response], stored[response, key]
    return {layer: _oriented(forward, backward, layer) for layer in LAYERS}


def rows_of_people(items: Items) -> Rows:
    stored: ByDocument = defaultdict(list)
    for at, item in items:
        if item["people"]:
            stored[at].append(item["people"])
    return {layer: np.array([_summed(own, layer) for own in stored.values()]) for layer in LAYERS}


def compared(group: str, field: ChainsField, one: Annotator, other: Annotator, rows: Rows) -> Pair:
    names = [one.name, other.name]
    layers = {layer: _layer(group, _name(field, layer), names, rows[layer]) for layer in LAYERS}
    return Pair(
        id=f"{one.id}-{other.id}",
        names=names,
        sides=names[::-1] if other.id == GOLD else names,
        documents=len(rows[IDENTITY]),
        layers=layers,
        has_singletons=layers[IDENTITY]["marked"] > layers[WITHOUT_SINGLETONS]["marked"],
    )


def alphas(group: str, study: LabelCounts, field: ChainsField, rows: Rows) -> dict[str, Figure]:
    """For all annotators at once, by layer."""
    figures = {}
    for layer, own in rows.items():
        result = pooled_chains.pooled_alpha(own) if len(own) else Agreement.without_items(ALPHA)
        figures[layer] = figure_from(group, _name(field, layer), study.names, result)
    return figures


def documents(study: LabelCounts, field: ChainsField) -> list[DocumentRow]:
    """By CoNLL F1, as a mean over pairs of people. `item` is the document's lowest."""
    people = set(study.people)
    scored = defaultdict(list)
    for at, item in _items(study, field):
        scores = [
            pooled_chains.closeness(np.array(terms[IDENTITY][:-_ALPHA_TERMS], float))
            for key, response, terms in item["pairs"]
            if {key, response} <= people
        ]
        if scores:
            scored[at].append((fmean(scores), item["item"], item["people"][IDENTITY][0]))
    rows = [
        DocumentRow(
            id=study.documents[at].id,
            name=study.documents[at].name,
            item=min(items)[1],
            n=int(sum(n for *_, n in items)),
            observed=fmean(score for score, *_ in items),
        )
        for at, items in scored.items()
    ]
    return sorted(rows, key=lambda row: row["observed"])


def met(pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair["documents"]]


def listed(pairs: Iterable[Pair]) -> Iterator[Figure]:
    for pair in pairs:
        for layer in LAYERS:
            yield from (pair["layers"][layer]["figures"][measure] for measure in MEASURES)


def mean(pairs: Iterable[Pair], layer: str, measure: str) -> float | None:
    """Unweighted, over the pairs for which the measure is defined."""
    values = [pair["layers"][layer]["figures"][measure]["value"] for pair in pairs]
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def _items(study: LabelCounts, field: ChainsField) -> Iterator[tuple[int, Tallied]]:
    for at, document in enumerate(study.documents):
        yield from ((at, item) for item in document.marked(field))


def _name(field: ChainsField, layer: str) -> str:
    return field.name if layer == IDENTITY else f"{field.name}.{layer}"


def _summed(items: Iterable[Terms], layer: str) -> Floats:
    total: Floats = np.sum([terms[layer] for terms in items], axis=0, dtype=np.float64)
    return total


def _oriented(forward: ByDocument, backward: ByDocument, layer: str) -> Floats:
    """A row for each document, in the study's order, whichever rater the tally took as the key."""
    rows = {at: _summed(items, layer) for at, items in forward.items()}
    for at, items in backward.items():
        row = _summed(items, layer)
        row[:-_ALPHA_TERMS] = pooled_chains.swapped(row[:-_ALPHA_TERMS])
        rows[at] = rows.get(at, 0) + row
    return np.array([rows[at] for at in sorted(rows)])


def _layer(group: str, field: str, names: list[str], rows: Floats) -> Layer:
    results = [Agreement.without_items(measure) for measure in MEASURES]
    terms = CoreferenceTerms()
    if len(rows):
        scores, alpha = np.hsplit(rows, [-_ALPHA_TERMS])
        results = [*pooled_chains.pooled_scores(scores), pooled_chains.pooled_alpha(alpha)]
        terms = pooled_chains.from_row(scores.sum(axis=0))
    return {
        "figures": {each.measure: figure_from(group, field, names, each) for each in results},
        "shares": _recall_and_precision(terms),
        "marked": terms.mentions.recall_denominator + terms.mentions.precision_denominator,
    }


def _recall_and_precision(terms: CoreferenceTerms) -> dict[str, list[float | None]]:
    """A side that has nothing to count has no share."""
    scores, links = terms.scores(), terms.coreference_links + terms.non_coreference_links
    parts = {"mention_f1": (scores.mentions, terms.mentions), "blanc": (scores.blanc, links)}
    parts |= {m: (getattr(scores, m), getattr(terms, m)) for m in SCORES if hasattr(terms, m)}
    return {
        measure: [
            score.recall if counts.recall_denominator else None,
            score.precision if counts.precision_denominator else None,
        ]
        for measure, (score, counts) in parts.items()
    }

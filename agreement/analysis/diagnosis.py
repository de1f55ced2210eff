"""Why agreement in a field is what it is: by label, by feature, by annotator and over time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agreement.analysis import label_sets, selections, standouts
from agreement.analysis.coincidences import ChangedAlpha, Coincidences, alpha_from
from agreement.analysis.selections import Selection
from agreement.figures.figure import ALL, figure_from
from agreement.figures.shapes import (
    Cause,
    CostlyPair,
    Diagnosis,
    DocumentRow,
    LabelRow,
    Mark,
    OddOne,
    Period,
    Slice,
)
from agreement.figures.wording import ANY
from agreement.measures import MISSING, Ratings
from agreement.measures.arrays import Floats
from agreement.tallies import results
from agreement.tallies.label_counts import LabelCounts, Mask
from annotation.schemes import NONE, Field

COSTLIEST_PAIRS = 5
HARDEST_DOCUMENTS = 10
MOST_DAYS = 14
SAME_FEATURES = "-"  # no field has this name, so it selects the items where none differs


def of_field(study: LabelCounts, field: Field, ratings: Ratings) -> Diagnosis:
    # Without their documents, thousands of rows merge into a few hundred.
    pooled = Ratings(ratings.codes, ratings.categories, counts=study.counts).merged()
    found: Diagnosis = {
        **(_of_sets if field.by_label else _of_categories)(study, field, pooled),
        "causes": _causes(study, field) if field.is_derived else [],
        "hardest_documents": hardest_documents(study, field),
        "over_time": list(_over_time(study, field, ratings)),
        "by_version": [
            {
                "version": version,
                **_slice(study, ratings, Selection(field.name, compared=True, version=version)),
            }
            for version in sorted(set(study.versions.tolist()) - {0})
        ],
    }
    return found | {"standouts": standouts.of_field(study, field, ratings, found)}


def _of_categories(study: LabelCounts, field: Field, pooled: Ratings) -> Diagnosis:
    coincidences, categories = Coincidences(pooled), study.codes(field)[1]
    return {
        "by_label": list(_by_label(field, categories, coincidences)),
        "costly_pairs": _costly_pairs(study, field, categories, coincidences),
        "odd_ones": list(_odd_ones(study, field)),
    }


def _of_sets(study: LabelCounts, field: Field, pooled: Ratings) -> Diagnosis:
    return {
        "by_label": label_sets.by_label(study, field, pooled),
        "costly_pairs": label_sets.costly_pairs(study, field, pooled, COSTLIEST_PAIRS),
        "odd_ones": list(_odd_ones(study, field)),
    }


def marks(study: LabelCounts) -> list[Mark]:
    """Optional labels and segmentation problems: how often anyone gave each, and how often all."""
    fields = [field for field in study.scheme.fields.values() if field.categorical]
    return [
        {
            "field": field.name,
            "category": category,
            "anyone": anyone,
            "all": Selection(field.name, marked=category, by_all=True).counted(study),
        }
        for field in fields
        if not field.required and not field.by_label  # That has a table of its own.
        for category in [*field.categories(), ANY]
        if category != NONE
        and (anyone := Selection(field.name, marked=category).counted(study))["count"]
    ]


def documents(study: LabelCounts, field: Field) -> list[DocumentRow]:
    """Documents by their raw agreement, lowest first.

    Kappa would rank a short document of one label as the worst, however well people agree on it.
    """
    codes = study.codes(field)[0]
    pairs, agreed = np.zeros((2, len(codes)))
    for one, other in combinations(codes.T, 2):
        both = (one != MISSING) & (other != MISSING)
        pairs += both
        agreed += both & (one == other)

    def total(weights: Floats | Mask) -> NDArray[Any]:
        return np.bincount(study.document_of, study.counts * weights, len(study.documents))

    totals = total(pairs > 0), total(agreed / np.maximum(pairs, 1)), total(agreed < pairs)
    rows = [
        DocumentRow(
            id=document.id,
            name=document.name,
            n=int(n),
            observed=float(agreeing / n),
            disputed=int(disputed),
        )
        for document, n, agreeing, disputed in zip(study.documents, *totals, strict=True)
        if n
    ]
    return sorted(rows, key=lambda row: row["observed"])


def hardest_documents(study: LabelCounts, field: Field) -> list[DocumentRow]:
    return [
        row | {"query": Selection(field.name, disputed=True, document=row["id"]).query()}
        for row in documents(study, field)[:HARDEST_DOCUMENTS]
    ]


def _by_label(field: Field, categories: list[str], found: Coincidences) -> Iterator[LabelRow]:
    votes, totals, n = found.votes, found.totals, found.totals.sum()
    judges = votes.labels[votes.row]
    unlike = votes.sum_by_category(votes.raters * (judges - votes.raters) / (judges - 1))
    items, disputed = (
        votes.sum_by_category(each) for each in (np.ones(len(judges)), 1 * (votes.raters < judges))
    )
    for at in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
        given = Selection(field.name, given=(categories[at],))
        yield {
            "category": categories[at],
            "share": float(totals[at] / n),
            "confirmed": float(1 - unlike[at] / totals[at]),
            "alpha": alpha_from(n, unlike[at], totals[at] * (n - totals[at])),
            "items": {"count": int(items[at]), "query": replace(given, compared=True).query()},
            "disputed": {
                "count": int(disputed[at]),
                "query": replace(given, disputed=True).query(),
            },
        }


def _costly_pairs(
    study: LabelCounts, field: Field, categories: list[str], found: Coincidences
) -> list[CostlyPair]:
    totals, n, disagreement = found.totals, found.totals.sum(), found.amounts.sum()
    costliest = np.argsort(-found.amounts.round(9), kind="stable")[:COSTLIEST_PAIRS]
    cells = (each[costliest] for each in (found.first, found.second, found.amounts))
    return [
        {
            "categories": [categories[one], categories[other]],
            "share": float(amount / disagreement),
            "alpha_if_merged": alpha_from(
                n,
                2 * (disagreement - amount),
                n**2 - totals @ totals - 2 * totals[one] * totals[other],
            ),
            **Selection(field.name, given=(categories[one], categories[other])).counted(study),
        }
        for one, other, amount in zip(*cells, strict=True)
    ]


def _causes(study: LabelCounts, field: Field) -> list[Cause]:
    """Disputed items by the set of features that differ on them, so the shares add up to one."""
    differing = selections.differing_inputs(study, field)
    disputed = selections.differ(study.codes(field)[0])
    table = np.array(list(differing.values())).T[disputed].tolist()
    counts: Counter[tuple[str, ...]] = Counter()
    for row, count in zip(table, study.counts[disputed].tolist(), strict=True):
        counts[tuple(compress(differing, row))] += count
    return [
        {
            "fields": list(names),
            "count": count,
            "share": count / counts.total(),
            "query": Selection(field.name, disputed=True, causes=names or (SAME_FEATURES,)).query(),
        }
        for names, count in counts.most_common()
    ]


def _odd_ones(study: LabelCounts, field: Field) -> Iterator[OddOne]:
    """Friedrich and Palmer (2014, §4.3): who differs where the two others agree, and how."""
    if len(study.annotators) < 3 or not study.team:
        return
    codes, categories = study.codes(field)
    odd, present = selections.odd_ones(codes), codes != MISSING
    among_three = present & (present.sum(axis=1) == 3)[:, None]
    sets = study.sets(field).sets if field.by_label else None
    alpha = ChangedAlpha(Ratings(codes, categories, counts=study.counts), sets)
    for annotator, cells in zip(study.team, study.cells, strict=False):
        rows, columns = (each[odd[cells]] for each in cells)
        others = np.where(odd[rows], MISSING, codes[rows]).max(axis=1, initial=MISSING)
        directions: Counter[tuple[str, str]] = Counter()
        for own, theirs, count in zip(
            codes[rows, columns], others, study.counts[rows], strict=True
        ):
            directions[categories[own], categories[theirs]] += int(count)
        yield {
            "name": annotator.name,
            "among_three": int(study.counts[cells[0]] @ among_three[cells]),
            "count": directions.total(),
            "query": Selection(field.name, odd_one=annotator.id).query(),
            "alpha_without": alpha.without(*cells),
            "directions": [
                {
                    "own": own,
                    "others": theirs,
                    "count": count,
                    "query": Selection(
                        field.name, odd_one=annotator.id, odd_label=own, given=(theirs,)
                    ).query(),
                }
                for (own, theirs), count in directions.most_common(2)
            ],
        }


def _over_time(study: LabelCounts, field: Field, ratings: Ratings) -> Iterator[Period]:
    """By the day on which an item got its last judgment, or by the week in a longer study."""
    days = [date.fromordinal(day) for day in sorted(set(study.days.tolist()) - {0})]
    by_week = len(days) > MOST_DAYS
    for since in sorted({day - timedelta(day.weekday() * by_week) for day in days}):
        period = Selection(
            field.name, compared=True, since=since, until=since + timedelta(6 * by_week)
        )
        yield {"since": since.isoformat(), "week": by_week, **_slice(study, ratings, period)}


def _slice(study: LabelCounts, ratings: Ratings, selection: Selection) -> Slice:
    field = study.scheme.fields[selection.field]
    result = results.alpha(study, field, ratings.select_items(selection.rows(study)))
    figure = figure_from(ALL, selection.field, [], result)
    return {"figure": figure, "query": selection.query()}

"""Work out all that the dashboard shows, and store it as the project's snapshot.

Values come from the sums, at a cost that follows the batch. Intervals and the diagnosis need every
document's tally, so a complete snapshot follows them.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import comb

import numpy as np
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agreement import kinds
from agreement.analysis import diagnosis, repeats_and_models, stage_figures
from agreement.analysis.selections import Selection
from agreement.figures.figure import ALL, figures_within
from agreement.figures.shapes import (
    Confusion,
    Contents,
    DocumentRow,
    FieldDetail,
    Group,
    GroupValues,
)
from agreement.measures import MISSING, Ratings
from agreement.models import Snapshot
from agreement.ratings import histograms
from agreement.ratings.sample import judged_items
from agreement.snapshots import sums
from agreement.tallies import results, terms
from agreement.tallies.label_counts import SEAT, LabelCounts
from annotation.models import Project
from annotation.schemes import NONE, Field
from annotation.voting import funnel

FEW_DOCUMENTS = 30  # with so few, a complete snapshot is quick enough
METHOD = 4  # raise it when groups are computed otherwise, so that no stored one is reused


def take(project: Project) -> Snapshot:
    """A complete one. Values that arrive while it is computed are newer, and stay."""
    began = timezone.now()
    earlier = list(project.snapshots.order_by("pk"))
    known = [group for each in earlier if each.is_complete for group in each.groups]
    content = summarize(
        project, lambda study: study.grouped_by("genre"), diagnose=True, known=known
    )
    content["groups"][0]["histograms"] = histograms.count(project.scheme, judged_items(project))
    with transaction.atomic():
        snapshot = project.snapshots.create(computed_at=began, content=content)
        complete = Q(is_complete=True, pk__lt=snapshot.pk)
        project.snapshots.filter(complete | Q(pk__in=[each.pk for each in earlier])).delete()
    return snapshot


def values_come_first(project: Project) -> bool:
    return project.documents.in_corpus()[FEW_DOCUMENTS:].exists()


def take_values(project: Project) -> Snapshot:
    """Values alone: of the whole, and of each genre that changed since the last complete one."""
    sums.update(project)
    began = timezone.now()
    kept = project.snapshots.filter(is_complete=False).order_by("pk").last()
    genres = {group["name"]: group for group in kept.content["groups"][1:]} if kept else {}
    last = kept or project.snapshots.defer("content").order_by("pk").last()
    changed = project.sums.filter(changed_at__gte=last.computed_at) if last else project.sums
    names = set(changed.values_list("genre", flat=True)) - {""}
    study = LabelCounts.of_sums(project)
    thresholds = funnel.thresholds_of(project)
    genres |= {name: _values(name, study.having("genre", name), thresholds) for name in names}
    content = {"groups": [_values(ALL, study, thresholds), *genres.values()]}
    with transaction.atomic():
        snapshot = project.snapshots.create(computed_at=began, is_complete=False, content=content)
        project.snapshots.filter(is_complete=False, pk__lt=snapshot.pk).delete()
    return snapshot


def summarize(
    project: Project,
    divide: Callable[[LabelCounts], dict[str, LabelCounts]],
    *,
    drop_problems: bool = False,
    diagnose: bool = False,
    known: Iterable[Group] = (),
) -> Contents:
    """All figures from the stored tallies. `known` groups are reused where they still hold."""
    study = LabelCounts.of(project)
    thresholds = funnel.thresholds_of(project)
    reusable = {group["signature"]: group for group in known}
    parts = [(ALL, study), *divide(study).items()]
    return {
        "groups": [
            reusable.get(_signature(name, part))
            or _group(name, part, drop_problems, diagnose, thresholds)
            for name, part in parts
        ],
        "repeat": repeats_and_models.repeat_figures(project, study),
        "models": repeats_and_models.model_figures(project, study),
        "documents": _ranked_documents(study),
    }


def left_out(study: LabelCounts, ratings: Ratings) -> dict[str, int]:
    """Judged items that lack a label in this field from someone, by cause."""
    judgments = (study.judged != MISSING).sum(axis=1)
    problem = study.with_problem()
    waiting = ~problem & (judgments < np.maximum(study.overlaps, 2))
    empty = ~problem & ~waiting & ((ratings.codes != MISSING).sum(axis=1) < judgments)
    causes = {"segmentation": problem, "too_few_judgments": waiting, "undecided": empty}
    return {
        cause: int(study.counts[rows & (judgments > 0)].sum()) for cause, rows in causes.items()
    }


def _ranked_documents(study: LabelCounts) -> list[DocumentRow]:
    kind = kinds.of(headline := study.scheme.headline)
    return kind.documents(study) if kind else diagnosis.documents(study, headline)


def _signature(name: str, study: LabelCounts) -> str:
    """The same for as long as a group's figures are: a batch changes only its own genre."""
    documents = [(document.id, document.revision) for document in study.documents]
    basis = (METHOD, name, documents, study.annotators, study.scheme.measures)
    return hashlib.sha256(repr(basis).encode()).hexdigest()


def _group(
    name: str, whole: LabelCounts, drop_problems: bool, diagnose: bool, thresholds: list[float]
) -> Group:
    study = whole.where(~whole.with_problem()) if drop_problems else whole
    fields = {}
    for field in results.labelled_fields(study):
        asked = study.asked(field)
        detail = _field(name, asked, whole.asked(field), field, interval=True)
        found = diagnosis.of_field(asked, field, asked.ratings(field)) if diagnose else {}
        fields[field.name] = FieldDetail({**detail, **found})
    return {
        **_with_totals(name, study, whole, fields),
        "signature": _signature(name, whole),
        "outside": terms.added(each.counts.get("outside", {}) for each in whole.documents),
        "stages": stage_figures.of_group(name, whole, thresholds),
        "marked": {k.field.name: k.summarize(name, whole) for k in kinds.in_scheme(whole.scheme)},
        "marks": diagnosis.marks(whole),
    }


def _values(name: str, study: LabelCounts, thresholds: list[float]) -> GroupValues:
    fields = {
        field.name: _field(name, (asked := study.asked(field)), asked, field, interval=False)
        for field in results.labelled_fields(study)
    }
    summed = terms.added(genre.counts["terms"] for genre in study.documents)
    by_field = summed.get("marked", {})
    marked = {
        kind.field.name: kind.values(name, study, by_field.get(kind.field.name, {}))
        for kind in kinds.in_scheme(study.scheme)
    }
    for figure in figures_within(marked):
        figure["interval_reason"] = None  # The sum stood as one document.
    stages = stage_figures.of_sums(name, study, thresholds, summed.get("stages", {}))
    totals, workers = _with_totals(name, study, study, fields), len(summed.get("workers", ()))
    totals["outside"] = summed.get("outside", {})
    return {**totals, "workers": workers, "stages": stages, "marked": marked}


def _with_totals(
    name: str, study: LabelCounts, whole: LabelCounts, fields: dict[str, FieldDetail]
) -> GroupValues:
    judged = study.pooled(study.by_annotator(np.minimum(study.judged, 0), 1)[:, 0])
    return {
        "name": name,
        "documents": sum(document.size for document in whole.documents),
        "judged": int(whole.counts[whole.stages == 0].sum()),
        "workers": whole.workers_at_work(),
        "has_all_pairs": len(study.pairs) == comb(len(study.team), 2),
        "items": whole.total("items"),
        "words": whole.total("words"),
        "places": whole.total("places"),
        "finished": whole.total("finished"),
        "gold": whole.total("gold"),
        "annotators": [
            {"id": annotator.id, "name": annotator.name, "judged": count}
            for annotator, count in zip([*study.team, SEAT], judged, strict=False)
        ],
        "gold_labels": _gold_labels(whole),
        "fields": fields,
        "stages": [],
        "marked": {},
    }


def _field(
    group: str, study: LabelCounts, whole: LabelCounts, field: Field, *, interval: bool
) -> FieldDetail:
    ratings = study.ratings(field)
    labels = study.by_annotator(ratings.codes, len(ratings.categories))
    detail: FieldDetail = {
        "disputed": Selection(field.name, disputed=True).counted(study),
        "left_out": left_out(whole, whole.ratings(field)),
        "names": study.names,
        "is_pair": study.is_pair,
        "is_uneven": results.is_uneven(study, ratings),
        "figures": results.figures_of(group, study, field, ratings, interval=interval),
        "categories": study.codes(field)[1],
        "labels": study.pooled(labels),
        "confusions": [] if field.by_label else _confusions(study, ratings),
    }
    if not field.by_label:
        return detail
    by_set, sets = labels, study.sets(field)
    by_label = [
        by_set[:, detail["categories"].index(NONE)]
        if label == NONE
        else by_set @ sets.holding(label)[:-1]
        for label in field.categories()
    ]
    return {
        **detail,
        "categories": field.categories(),
        "labels": study.pooled(np.column_stack(by_label)),
        "judgments": study.pooled(by_set.sum(axis=1)),
        "label_figures": results.label_figures(group, study, field, ratings, interval=interval),
    }


def _confusions(study: LabelCounts, ratings: Ratings) -> list[Confusion]:
    return [
        {"annotators": [annotator.id for annotator in annotators], "cells": cells}
        for annotators, pair in results.pairs(study, ratings)
        if (cells := _filled_cells(pair))
    ]


def _filled_cells(pair: Ratings) -> list[list[int]]:
    first, second = pair.codes.T.astype(np.int64)
    keys, cell = np.unique(first * len(pair.categories) + second, return_inverse=True)
    counts = np.bincount(cell, pair.counts).astype(np.int64)
    return list(np.column_stack([*np.divmod(keys, len(pair.categories)), counts]).tolist())


def _gold_labels(study: LabelCounts) -> dict[str, dict[str, int]]:
    readings: Counter[str] = Counter()
    for document in study.documents:
        readings.update(document.counts["gold_readings"])
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for reading, count in readings.items():
        for field, category in json.loads(reading).items():
            labels[field][category] += count
    return dict(labels)

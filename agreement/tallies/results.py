"""The coefficients of a study. `docs/reference/figures.md` says which items each one counts."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from agreement import measures
from agreement.figures import coefficients
from agreement.figures.coefficients import Results, variant
from agreement.figures.figure import Figure, figure_from
from agreement.measures import MISSING, Agreement, Ratings
from agreement.tallies.label_counts import Annotator, LabelCounts
from annotation.schemes import Field


def labelled_fields(study: LabelCounts) -> dict[Field, Ratings]:
    """The measured fields in which anyone gave a label."""
    ratings = {field: study.ratings(field) for field in study.scheme.measured}
    return {field: each for field, each in ratings.items() if (each.codes != MISSING).any()}


def figures_of(
    group: str, study: LabelCounts, field: Field, ratings: Ratings, *, interval: bool
) -> list[Figure]:
    compute = {name: partial(_plain, name) for name in study.scheme.measures} | SPECIAL
    found = [
        (names, result)
        for name in coefficients.in_order(study.scheme.measures)
        for names, result in compute[name](study, field, ratings, interval)
    ]
    if field.by_label:
        found.insert(0, (study.names, study.sets(field).alpha(ratings, interval=interval)))
    return [figure_from(group, field.name, names, result) for names, result in found]


def label_figures(
    group: str, study: LabelCounts, field: Field, ratings: Ratings, *, interval: bool
) -> dict[str, Figure]:
    """A kappa for each label that anyone gave."""
    complete = fully_labelled(study, ratings)
    kappas = study.sets(field).kappas(ratings, complete, is_pair=study.is_pair, interval=interval)
    return {
        label: figure_from(group, f"{field.name}.{label}", study.names, result)
        for label, result in kappas
    }


def alpha(study: LabelCounts, field: Field, ratings: Ratings) -> Agreement:
    """Nominal, but with credit for overlap between sets of labels."""
    return (study.sets(field).alpha if field.by_label else measures.krippendorff_alpha)(ratings)


def pairs(study: LabelCounts, ratings: Ratings) -> Iterator[tuple[list[Annotator], Ratings]]:
    """Each with only the items that both labelled, which in a large team are few."""
    for a, b in study.paired_columns:
        pair = study.of_pair(ratings, a, b)
        shared = pair.select_items(np.minimum(*pair.codes.T) != MISSING)
        yield [study.annotators[a], study.annotators[b]], shared


def fully_labelled(study: LabelCounts, ratings: Ratings) -> Ratings:
    """The items that should have two labels or more, and have them all."""
    labels = (ratings.codes != MISSING).sum(axis=1)
    return ratings.select_items((study.overlaps >= 2) & (labels >= study.overlaps))


def is_uneven(study: LabelCounts, ratings: Ratings) -> bool:
    """Whether the fully labelled items differ in their number of labels."""
    return len(np.unique((fully_labelled(study, ratings).codes != MISSING).sum(axis=1))) > 1


def _plain(
    name: str, study: LabelCounts, field: Field, ratings: Ratings, interval: bool
) -> Results:
    named = (([each.name for each in both], pair) for both, pair in pairs(study, ratings))
    complete = fully_labelled(study, ratings)
    return coefficients.results(name, study.names, ratings, complete, named, interval=interval)


def _alpha(study: LabelCounts, field: Field, ratings: Ratings, interval: bool) -> Results:
    yield study.names, measures.krippendorff_alpha(ratings, interval=interval)
    if field.ordered:
        ordinal = variant(measures.krippendorff_alpha, ratings, "ordinal", interval=interval)
        yield study.names, ordinal


def _ac1(study: LabelCounts, field: Field, ratings: Ratings, interval: bool) -> Results:
    """AC1 depends on the number of categories: here, those on the form and any others in use."""
    used = set(np.unique(ratings.codes).tolist())
    offered = set(field.categories(asked_only=True))
    kept = [i for i, name in enumerate(ratings.categories) if i in used or name in offered]
    recode = np.full(len(ratings.categories) + 1, MISSING)
    recode[kept] = range(len(kept))
    narrowed = Ratings(
        recode[ratings.codes], kept, counts=study.counts, documents=ratings.documents
    )
    yield study.names, measures.gwet_ac1(fully_labelled(study, narrowed), interval=interval)


def _cohen(study: LabelCounts, field: Field, ratings: Ratings, interval: bool) -> Results:
    for annotators, pair in pairs(study, ratings):
        names = [annotator.name for annotator in annotators]
        yield names, measures.cohen_kappa(pair, interval=interval)
        if field.ordered:
            yield names, variant(measures.cohen_kappa, pair, "linear", interval=interval)


# These need more than the items: a variant for scales, or the categories on the form.
SPECIAL: dict[str, Callable[[LabelCounts, Field, Ratings, bool], Results]] = {
    "krippendorff_alpha": _alpha,
    "gwet_ac1": _ac1,
    "cohen_kappa": _cohen,
}

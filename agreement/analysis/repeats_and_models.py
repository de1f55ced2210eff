"""Figures that stand beside people's agreement and never mix into it: repeats and models."""

from collections.abc import Iterator
from itertools import combinations

from agreement import kinds, measures
from agreement.figures.figure import Figure, figure_from
from agreement.tallies import results
from agreement.tallies.label_counts import LabelCounts
from agreement.tallies.patterns import GOLD, first_pass, second_pass
from annotation.models import Member, Project

REPEAT = "repeat"
MODELS = "models"


def repeat_figures(project: Project, main: LabelCounts) -> list[Figure]:
    """Friedrich and Palmer's (2014) Table 4: A1:B1, A2:B2, A1:A2 and B1:B2."""
    people = project.members.filter(kind=Member.Kind.PERSON, is_worker=False)
    names = {}
    for name, member in sorted(people.values_list("name", "pk")):
        joiner = "/" if name[-1].isdigit() else ""
        names[first_pass(member)] = f"{name}{joiner}1"
        names[second_pass(member)] = f"{name}{joiner}2"
    study = main.panel(REPEAT, names)
    present = {annotator.id for annotator in study.annotators}
    first, second = list(names)[::2], list(names)[1::2]
    pairs = [
        *combinations(filter(present.__contains__, first), 2),
        *combinations(filter(present.__contains__, second), 2),
        *zip(first, second, strict=True),
    ]
    return list(_compared(REPEAT, study, pairs))


def model_figures(project: Project, main: LabelCounts) -> list[Figure]:
    """Each model against gold, and against each person."""
    listed = project.members.filter(kind=Member.Kind.MODEL).order_by("name")
    models = dict(listed.values_list("pk", "name"))
    others = {GOLD: "gold"} | {annotator.id: annotator.name for annotator in main.team}
    pairs = [(model, other) for model in models for other in others]
    return list(_compared(MODELS, main.panel(MODELS, models | others), pairs))


def _compared(group: str, study: LabelCounts, pairs: list[tuple[int, int]]) -> Iterator[Figure]:
    columns = {annotator.id: column for column, annotator in enumerate(study.annotators)}
    for field, ratings in results.labelled_fields(study).items():
        for pair in pairs:
            if set(pair) <= columns.keys():
                chosen = [columns[rater] for rater in pair]
                theirs = study.of_pair(ratings, *chosen)
                found = [study.sets(field).alpha(theirs)] if field.by_label else []
                found.append(measures.cohen_kappa(theirs))
                names = [study.annotators[column].name for column in chosen]
                yield from (figure_from(group, field.name, names, each) for each in found if each.n)
    raters = {annotator.id: annotator for annotator in study.annotators}
    present = [(raters[one], raters[other]) for one, other in pairs if {one, other} <= set(raters)]
    for kind in kinds.in_scheme(study.scheme):
        yield from kind.compare(group, study, present)

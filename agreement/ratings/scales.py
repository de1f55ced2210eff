"""How annotators' ratings go together: §IV.A of the paper."""

from collections.abc import Iterable
from itertools import combinations
from statistics import fmean

from agreement.ratings.analysis import Analysis, Column, Number, Row, mean, pearson
from agreement.ratings.sample import Sample
from annotation.schemes.kinds import ScaleField

Pairs = list[tuple[int, int]]


def pairs(sample: Sample, scale: ScaleField) -> Analysis:
    passages, rows = sample.ratings_by_passage(scale), []
    for one, other in combinations(sample.annotators, 2):
        both = [[(r[one], r[other]) for r in p if one in r and other in r] for p in passages]
        if shared := [each for each in both if each]:
            means = [(fmean(a for a, _ in each), fmean(b for _, b in each)) for each in shared]
            rows.append(Row(f"{one}:{other}", _pair_numbers(shared, pearson(means))))
    pooled = [[pair for r in p for pair in combinations(r.values(), 2)] for p in passages]
    foot = [Row("all pairs", _pair_numbers([each for each in pooled if each], None))]
    caption = (
        f"{scale.label}: Pearson’s r between the passage means of each pair, on the {sample.unit}s "
        "that both rated, and the mean absolute difference of their ratings, with its lowest and "
        "highest value in a passage."
    )
    columns = [
        *(Column("passages", "Passages"), Column("r", "r", 3)),
        *(Column("n", "Compared"), Column("mean_difference", "Mean difference", 3)),
        *(Column("lowest", "Lowest", 2), Column("highest", "Highest", 2)),
    ]
    name = f"{scale.name}-pairs"
    if sample.workers and any(pooled):
        return Analysis(name, caption, "Annotators", columns, [*rows, *foot])
    return Analysis(name, caption, "Annotators", columns, rows, foot if len(rows) > 1 else ())


def against_the_others(sample: Sample, scale: ScaleField) -> Analysis:
    shared, rows = [given for given in sample.ratings(scale) if len(given) > 1], []
    for name in sample.annotators:
        points = [
            (given[name], fmean(rating for who, rating in given.items() if who != name))
            for given in shared
            if name in given
        ]
        if points:
            lean = fmean(own - others for own, others in points)
            rows.append(Row(name, [len(points), pearson(points), lean]))
    caption = (
        f"{scale.label}: Pearson’s r between each annotator’s rating of a {sample.unit} and the "
        "mean of the others’, and how far above that mean they rate on average."
    )
    columns = [
        Column("n", f"{sample.unit.capitalize()}s"),
        *(Column("r", "r", 3), Column("above_others", "Above the others", 2)),
    ]
    return Analysis(f"{scale.name}-against-others", caption, "Annotator", columns, rows)


def _pair_numbers(passages: Iterable[Pairs], r: Number) -> list[Number]:
    gaps = [[abs(one - other) for one, other in passage] for passage in passages]
    pooled, means = [gap for each in gaps for gap in each], [fmean(each) for each in gaps]
    extremes = min(means, default=None), max(means, default=None)
    return [len(gaps), r, len(pooled), mean(pooled), *extremes]

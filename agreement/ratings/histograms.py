"""Items and passages by their mean rating: Figures 1 and 2 of the paper."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from agreement.ratings.analysis import Analysis, Column, Row, percentage
from agreement.ratings.sample import JudgedItem, points_of, scales_of
from annotation.schemes import Scheme
from annotation.schemes.kinds import ScaleField

Counts = dict[str, dict[str, int]]
"""By a histogram's name: the lower end of each bin, and how many fall into it."""


def count(scheme: Scheme, items: Iterable[JudgedItem]) -> Counts:
    """In one pass, which keeps no item. A scheme without a scale reads none."""
    if not (scales := scales_of(scheme)):
        return {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    sums: Counter[tuple[ScaleField, int]] = Counter()
    sizes: Counter[tuple[ScaleField, int]] = Counter()
    highest = {scale: points_of(scale)[-2] for scale in scales}

    def add(scale: ScaleField, key: str, total: int, size: int) -> None:
        counts[f"{scale.name}-by-{key}"][str(min(total // size, highest[scale]))] += 1

    for item in items:
        for scale in scales:
            if ratings := item.ratings(scale).values():
                add(scale, "item", sum(ratings), len(ratings))
                sums[scale, item.passage] += sum(ratings)
                sizes[scale, item.passage] += len(ratings)
    for place, size in sizes.items():
        add(place[0], "passage", sums[place], size)
    return dict(counts)


def of(scheme: Scheme, scale: ScaleField, counts: Counts) -> Iterator[Analysis]:
    ends = f", from {scale.low} to {scale.high}" if scale.low and scale.high else ""
    for key, unit in [("item", scheme.unit), ("passage", "passage")]:
        if not (bins := counts.get(name := f"{scale.name}-by-{key}")):
            continue
        rows = [
            Row(_bin_name(low, high), [n, percentage(n, sum(bins.values()))])
            for low, high in pairwise(points_of(scale))
            for n in [bins.get(str(low), 0)]
        ]
        caption = (
            f"{unit.capitalize()}s by their mean {scale.label.lower()}{ends}. A mean on a boundary "
            "counts in the higher bin."
        )
        columns = [Column("n", f"{unit.capitalize()}s"), Column("percent", "%", 1)]
        yield Analysis(name, caption, f"Mean {scale.label.lower()}", columns, rows, plotted=1)


def _bin_name(low: int, high: int) -> str:
    return f"{low}–{high}" if low >= 0 else f"{low} to {high}"

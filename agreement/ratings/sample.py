"""The judgments that the analyses count: the same as for agreement, gathered by item."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from annotation.items import spans
from annotation.models import Item, Judgment, Project
from annotation.schemes import Scheme, Values
from annotation.schemes.kinds import ScaleField, SpansField
from annotation.schemes.kinds.spans import Span
from annotation.suggestions.sample import outside


@dataclass(frozen=True)
class JudgedItem:
    document: int
    passage: int
    parts: Sequence[spans.Span]
    values: dict[str, Values]  # by annotator

    def ratings(self, scale: ScaleField) -> dict[str, int]:
        given = ((name, values.get(scale.name)) for name, values in self.values.items())
        return {name: int(rating[0]) for name, rating in given if rating and len(rating) == 1}

    def spans(self, field: SpansField) -> dict[str, list[Span]]:
        """Someone whose imported file had no place for spans is absent."""
        return {name: each[field.name] for name, each in self.values.items() if field.name in each}

    def all_spans(self, field: SpansField) -> list[Span]:
        return [span for own in self.spans(field).values() for span in own]

    def is_marked(self, field: SpansField, begin: int, end: int) -> bool:
        return any(span["begin"] < end and begin < span["end"] for span in self.all_spans(field))


@dataclass(frozen=True)
class Sample:
    project: Project
    items: Sequence[JudgedItem]

    @cached_property
    def unit(self) -> str:
        return self.project.scheme.unit

    @cached_property
    def annotators(self) -> list[str]:
        """Without a crowd's workers, who count only in what is pooled."""
        return sorted({name for item in self.items for name in item.values} - self.workers)

    @cached_property
    def workers(self) -> set[str]:
        return set(self.project.members.filter(is_worker=True).values_list("name", flat=True))

    def ratings(self, scale: ScaleField) -> list[dict[str, int]]:
        return [given for item in self.items if (given := item.ratings(scale))]

    def ratings_by_passage(self, scale: ScaleField) -> list[list[dict[str, int]]]:
        passages = defaultdict(list)
        for item in self.items:
            if given := item.ratings(scale):
                passages[item.passage].append(given)
        return list(passages.values())

    def with_spans(self, field: SpansField) -> list[JudgedItem]:
        """The items on which someone had the chance to mark a span."""
        return [item for item in self.items if item.spans(field)]


def scales_of(scheme: Scheme) -> list[ScaleField]:
    return [field for field in scheme.measured if isinstance(field, ScaleField)]


def points_of(scale: ScaleField) -> list[int]:
    return [int(option.name) for option in scale.options]


def by_document(items: Iterable[JudgedItem]) -> dict[int, list[JudgedItem]]:
    documents = defaultdict(list)
    for item in items:
        documents[item.document].append(item)
    return documents


def collect(project: Project, *, drop_problems: bool = False) -> Sample:
    return Sample(project, list(judged_items(project, drop_problems=drop_problems)))


def judged_items(project: Project, *, drop_problems: bool = False) -> Iterator[JudgedItem]:
    """A problem mark leaves out its own judgment, or with `drop_problems` the whole item."""
    scheme = project.scheme
    counted = Judgment.objects.counted().filter(item__in=Item.objects.of(project))
    counted = counted.exclude(outside(project, "item__"))
    rows = counted.order_by("item", "member").values_list(
        *("item", "member__name", "values", "item__document", "batch__passage"),
        *("item__begin", "item__end", "item__metadata"),
    )
    for _, group in groupby(rows.iterator(), key=lambda row: row[0]):
        judged = list(group)
        sound = {row[1]: row[2] for row in judged if not scheme.marks_problem(row[2])}
        if sound and not (drop_problems and len(sound) < len(judged)):
            document, passage, *place = judged[0][3:]
            yield JudgedItem(document, passage, spans.of_row(*place), sound)

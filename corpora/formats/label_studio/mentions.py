"""Label Studio's regions as spans inside segments, for a scheme that has a field of spans."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpora.formats import amounts, cutting
from corpora.formats.bundle import Bundle
from corpora.formats.label_studio.tasks import Answer, Relation, Task
from corpora.formats.sources import SourceDocument, SourceJudgment, SourceSegment, Span
from corpora.formats.standoff.record import Link, Mark, Marks


@dataclass(frozen=True)
class Work:
    """One annotation of the task at `place`, with the document's offsets."""

    annotator: str
    is_gold: bool
    place: Span
    regions: list[Mark]
    links: list[Link]
    whole: Mark | None  # The answers about the whole task.


def regions(located: Iterable[tuple[Span, Answer]], line: int) -> Iterator[tuple[str, Mark]]:
    """A region's first control of labels gives its types. Any other control is an attribute."""
    by_region = defaultdict(list)
    for span, answer in located:
        by_region[span, answer.region].append(answer)
    for (span, region), answers in by_region.items():
        first, *others = sorted(answers, key=lambda answer: answer.kind != "labels")
        for label in first.labels or [""]:
            about = details(others, line)
            yield region, Mark([span], type=label, layer=first.control, details=about, line=line)


def links(relations: Iterable[Relation], ends: dict[str, Mark], line: int) -> Iterator[Link]:
    for each in relations:
        for label in each.labels or [""]:
            yield Link(
                ends[each.source], ends[each.target], each.is_directed, type=label, line=line
            )


def details(answers: Iterable[Answer], line: int) -> dict[str, tuple[str, int]]:
    return {each.control: ("+".join(each.labels), line) for each in answers if each.labels}


def add_segments(
    document: SourceDocument, tasks: dict[Span, Task], works: Sequence[Work], bundle: Bundle
) -> None:
    """An annotation covers every segment of its task: where it has no span, it says "none"."""
    labelled = [mark.extent for work in works for mark in [*work.regions, work.whole] if mark]
    if bundle.options.link_ends or bundle.options.builds_scheme:
        labelled += [link.extent for work in works for link in work.links]
    amounts.check_text(document.file, document.text)
    places = cutting.around(labelled, document, list(tasks), bundle)
    begins, ends = [begin for begin, _ in places], [end for _, end in places]
    segments = [SourceSegment(*place) for place in places]

    def within(begin: int, end: int) -> range:
        return range(bisect_right(ends, begin), bisect_right(begins, end - 1))

    for place, task in tasks.items():
        for at in within(*place):
            segments[at].line = task.line
            segments[at].metadata = {"task": task.id, "data": task.data}
    given: dict[tuple[int, str], Marks] = defaultdict(lambda: Marks(document.file))
    for work in works:
        for at in within(*work.place):
            marks = given[at, work.annotator]
            marks.segment = work.whole or marks.segment
            segments[at].gold = marks if work.is_gold else segments[at].gold
        for region in work.regions:
            given[within(*region.extent)[0], work.annotator].spans.append(region)
        for link in work.links:
            given[within(*link.extent)[0], work.annotator].links.append(link)
    for (at, annotator), marks in given.items():
        segments[at].judgments.append(SourceJudgment(annotator, marks))
    document.segments = segments

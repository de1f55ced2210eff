"""Line up what the annotators marked: which marks are versions of one thing, and which clash."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from annotation.schemes.kinds.chains import Place

Mark = tuple[Place, ...]
"""A mention, or an appositive's head and then its attributes."""


class Rivals:
    """Two marks are rivals if they overlap and no annotator has both.

    Rivals that are `alike` are versions of one thing, of which the gold takes one at most.
    """

    def __init__(
        self, marked: Sequence[Iterable[Mark]], alike: Callable[[Mark, Mark], bool]
    ) -> None:
        self.annotators = range(len(marked))
        self.marked_by: dict[Mark, list[int]] = defaultdict(list)
        for annotator, marks in enumerate(marked):
            for mark in set(marks):
                self.marked_by[mark].append(annotator)
        self._versions = {mark: [mark] for mark in self.marked_by}
        self._clashes: dict[Mark, set[Mark]] = defaultdict(set)
        for one, other in sorted(self._pairs(), key=lambda pair: -likeness(*pair)):
            if _cross(extent(one), extent(other)) or set(one) & set(other):
                self._clashes[one].add(other)
                self._clashes[other].add(one)
            if alike(one, other):
                self._unite(self._versions[one], self._versions[other])

    def things(self) -> list[list[Mark]]:
        """The versions of each thing, in the order of the text."""
        return sorted(each for mark, each in self._versions.items() if mark == each[0])

    def versions(self, mark: Mark) -> list[Mark]:
        return self._versions[mark]

    def is_shared(self, mark: Mark) -> bool:
        return len(self.marked_by[mark]) == len(self.annotators)

    def clashes(self, mark: Mark, kept: set[Mark]) -> bool:
        return not self._clashes[mark].isdisjoint(kept)

    def without(self, versions: Iterable[Mark]) -> tuple[int, ...]:
        """The annotators who have none of these."""
        having = {each for mark in versions for each in self.marked_by[mark]}
        return tuple(each for each in self.annotators if each not in having)

    def _pairs(self) -> Iterator[tuple[Mark, Mark]]:
        disputed = sorted((extent(m), m) for m in self.marked_by if not self.is_shared(m))
        reaching: list[tuple[int, Mark]] = []
        for (begin, end), mark in disputed:
            reaching = [(last, earlier) for last, earlier in reaching if last > begin]
            for _, earlier in reaching:
                if set(self.marked_by[earlier]).isdisjoint(self.marked_by[mark]):
                    yield earlier, mark
            reaching.append((end, mark))

    def _unite(self, these: list[Mark], those: list[Mark]) -> None:
        having = [each for mark in these + those for each in self.marked_by[mark]]
        if len(having) == len(set(having)):
            united = sorted(these + those)
            self._versions.update(dict.fromkeys(united, united))


def extent(mark: Mark) -> Place:
    return min(begin for begin, _ in mark), max(end for _, end in mark)


def likeness(one: Mark, other: Mark) -> float:
    """The share of their joint extent that two overlapping marks both cover."""
    begins, ends = zip(extent(one), extent(other), strict=True)
    return float((min(ends) - max(begins)) / (max(ends) - min(begins)))


def _cross(one: Place, other: Place) -> bool:
    first, second = sorted([one, other])
    return first[0] < second[0] < first[1] < second[1]

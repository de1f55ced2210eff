"""Keep the segments of a large import small, until each document's turn comes."""

import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from corpora.formats.sources import SourceDocument, SourceFile, SourceJudgment, SourceSegment

Gold = dict[str, Any] | None

# As objects, these take about 40 MB. Packing costs time, so an import of this size is spared it.
LOOSE_SEGMENTS = 50_000
# Python seldom gives back what objects have taken, so files this large are packed from the start.
LOOSE_BYTES = 100_000_000


class PackedSegments(Sequence[SourceSegment]):
    """Segments in a tenth of the memory. Each access makes copies, so change them by `editing`.

    Labels stay the objects that they were, since readers share equal ones among all documents.
    """

    def __init__(self, segments: Sequence[SourceSegment]) -> None:
        self.pack(segments)

    def pack(self, segments: Sequence[SourceSegment]) -> None:
        rest = [(s.begin, s.end, s.line, s.metadata, len(s.judgments)) for s in segments]
        self._rest = zlib.compress(pickle.dumps(rest), level=1)
        self.judgments = tuple(each for segment in segments for each in segment.judgments)
        self.gold = tuple(segment.gold for segment in segments)

    def __len__(self) -> int:
        return len(self.gold)

    def __iter__(self) -> Iterator[SourceSegment]:
        rest = pickle.loads(zlib.decompress(self._rest))  # Our own bytes, never a file's.
        judgments = iter(self.judgments)
        for (begin, end, line, metadata, count), gold in zip(rest, self.gold, strict=True):
            yield SourceSegment(begin, end, line, metadata, list(islice(judgments, count)), gold)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


class Packer:
    """Packs all documents of these files, once it is plain that they are too many to stay loose."""

    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._room = LOOSE_SEGMENTS if sum(file.size for file in files) <= LOOSE_BYTES else 0
        self._loose: list[SourceDocument] = []

    def __call__(self, document: SourceDocument) -> SourceDocument:
        self._room -= len(document.segments or ())
        self._loose.append(document)
        while self._room < 0 and self._loose:
            if (loose := self._loose.pop()).segments:
                loose.segments = PackedSegments(loose.segments)
        return document


def labels_in(document: SourceDocument) -> tuple[Sequence[SourceJudgment], Sequence[Gold]]:
    """All its judgments and all its gold, which can be had without unpacking."""
    segments = document.segments or ()
    if isinstance(segments, PackedSegments):
        return segments.judgments, segments.gold
    judgments = [each for segment in segments for each in segment.judgments]
    return judgments, [segment.gold for segment in segments]


@contextmanager
def editing(document: SourceDocument) -> Iterator[list[SourceSegment]]:
    """The document's segments, such that changes to them last even if they are packed."""
    segments = list(document.segments or ())
    yield segments
    if isinstance(document.segments, PackedSegments):
        document.segments.pack(segments)

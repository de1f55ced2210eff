"""What the formats that hold a whole corpus have in common."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from corpora.formats.labels import GOLD
from corpora.formats.sources import SourceDocument, SourceSegment, Span
from corpora.formats.writers.base import Corpus
from corpora.formats.writers.delimited import quoted
from corpora.formats.writers.zips import Entry, FileNames

UNDECIDED = "CANNOT_DECIDE"

Labels = Sequence[dict[str, Any] | None]
"""One person's values on each segment of a document, or None where they gave none."""


def labels_on(segment: SourceSegment) -> dict[str, dict[str, Any]]:
    """The values by annotator, with gold first."""
    gold = {} if segment.gold is None else {GOLD: segment.gold}
    return gold | {judgment.annotator: judgment.values for judgment in segment.judgments}


def parts_of(segment: SourceSegment) -> Sequence[Span]:
    """One span, or several if the segment is discontinuous."""
    return segment.metadata.get("parts") or [(segment.begin, segment.end)]


def by_person(corpus: Corpus) -> Iterator[tuple[str, SourceDocument, Labels]]:
    """For formats in which a file is one person's work: its path, document and labels."""
    names, people, folders = FileNames(), FileNames(), {GOLD: GOLD}
    for document in corpus.documents:
        name = names.new(document.name)
        labels = [labels_on(segment) for segment in document.segments or ()]
        for who in sorted({who for given in labels for who in given}):
            if who not in folders:
                folders[who] = f"annotators/{people.new(who.replace('/', '_'))}"
            yield f"{folders[who]}/{name}", document, [given.get(who) for given in labels]
        if not any(labels):
            yield f"unlabelled/{name}", document, [None for _ in labels]


def tab_separated(rows: Iterable[Sequence[str]]) -> list[bytes]:
    return ["".join("\t".join(map(quoted, row)) + "\n" for row in rows).encode()]


def categories(metadata: Mapping[str, Mapping[str, str]]) -> Entry:
    """The table of each file's genre and other metadata."""
    keys = list(dict.fromkeys(["genre", *(key for own in metadata.values() for key in own)]))
    rows = [[file, *(str(own.get(key, "")) for key in keys)] for file, own in metadata.items()]
    return "categories.csv", tab_separated([["FILENAME", *map(str.upper, keys)], *rows])

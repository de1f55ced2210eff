"""WikiGenerics: a table for each document, with a row for each clause."""

from collections.abc import Iterator
from typing import Any

from corpora.formats.labels import GOLD
from corpora.formats.sources import SourceDocument
from corpora.formats.writers.base import Corpus, CorpusWriter
from corpora.formats.writers.whole_corpus import (
    UNDECIDED,
    categories,
    labels_on,
    parts_of,
    tab_separated,
)
from corpora.formats.writers.zips import Entry, FileNames, zipped

HEADINGS = {
    "clause": "Cl",
    "clausal_aspect": "clausal_aspect",
    "subject": "NP",
    "combined": "Cl+NP",
}
LABELS = {
    "clause": {name: name.upper() for name in ("generic", "non-generic")},
    "clausal_aspect": {name: name.upper() for name in ("episodic", "habitual", "static")},
    "subject": {name: name.upper() for name in ("generic", "non-generic", "expletive")},
    "combined": {name: name for name in ("GEN_gen", "NON-GEN_gen", "NON-GEN_non-gen")},
}


def _entries(corpus: Corpus) -> Iterator[Entry]:
    names, metadata = FileNames("categories"), {}
    for document in corpus.documents:
        if not any(map(labels_on, document.segments or ())):
            corpus.note("Documents with no labels are left out.")
            continue
        file = f"{names.new(document.name)}.csv"
        metadata[file] = document.metadata
        yield file, tab_separated(_rows(document, corpus))
    if any(metadata.values()):
        yield categories(metadata)


def _rows(document: SourceDocument, corpus: Corpus) -> Iterator[list[str]]:
    segments = document.segments or []
    labels = [labels_on(segment) for segment in segments]
    columns = _columns(labels)
    yield ["segmentid", "text", *(f"{who}_{HEADINGS[field]}" for who, field in columns)]
    for number, (segment, given) in enumerate(zip(segments, labels, strict=True), start=1):
        if any(who not in given for who, _ in columns):
            corpus.note(f"Where a {corpus.unit} lacks someone’s labels, the cells say {UNDECIDED}.")
        yield [
            str(segment.metadata.get("segmentid") or number),
            " ".join(document.text[begin:end] for begin, end in parts_of(segment)),
            *(_cell(given.get(who, {}), field) for who, field in columns),
        ]


def _columns(labels: list[dict[str, dict[str, Any]]]) -> list[tuple[str, str]]:
    """Gold and then each annotator, with the fields that they have anywhere in the document."""
    used = {(who, field) for given in labels for who in given for field in given[who]}
    people = sorted({who for who, _ in used}, key=lambda who: (who != GOLD, who))
    return [
        (who, field)
        for who in people
        for field in [each for each in HEADINGS if (who, each) in used] or HEADINGS
    ]


def _cell(values: dict[str, Any], field: str) -> str:
    """Empty cells say that there is no situation, so a missing label must not look like them."""
    if values.get("segmentation"):
        return ""
    return ":".join(LABELS[field][name] for name in values.get(field, ())) or UNDECIDED


WRITER = CorpusWriter(
    "WikiGenerics tables",
    lambda corpus: zipped(_entries(corpus)),
    labels=LABELS,
    needs=["subject", "clause"],
)

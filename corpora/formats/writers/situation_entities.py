"""The Situation Entities corpus: XML for each document, its raw text, and a table of genres."""

from collections.abc import Iterator
from functools import lru_cache

from corpora.formats.situation_entities import SPAN_KEYS
from corpora.formats.situation_labels import FEATURES, LABELS, situation_attributes
from corpora.formats.sources import SourceDocument, SourceSegment
from corpora.formats.writers.base import Corpus, CorpusWriter
from corpora.formats.writers.markup import DECLARATION, FORBIDDEN, attributes, escaped
from corpora.formats.writers.whole_corpus import categories, labels_on
from corpora.formats.writers.zips import Entry, FileNames, zipped


def _entries(corpus: Corpus) -> Iterator[Entry]:
    names, metadata = FileNames(), {}
    for document in corpus.documents:
        name = names.new(document.name)
        metadata[f"{name}.txt"] = document.metadata
        yield f"raw_text/{name}.txt", [document.text.encode()]
        if document.segments:
            yield f"annotations_xml/{name}.xml", ["\n".join(_lines(document, corpus)).encode()]
    yield categories(metadata)


def _lines(document: SourceDocument, corpus: Corpus) -> Iterator[str]:
    yield f"{DECLARATION}<document>"
    for number, segment in enumerate(document.segments or (), start=1):
        if segment.metadata.get("parts"):
            corpus.note(f"A discontinuous {corpus.unit} is given by its first part.")
        instance = segment.metadata.get("instanceid") or f"{document.name}.txt_{number}"
        place = {"instanceid": instance, "begin": segment.begin, "end": segment.end}
        yield f"  <segment {attributes(place)}>"
        yield from _quotes(segment, document.text)
        for annotator, values in labels_on(segment).items():
            yield _annotation(annotator, *situation_attributes(values).items())
        yield "  </segment>"
    yield "</document>\n"


def _quotes(segment: SourceSegment, text: str) -> Iterator[str]:
    words = text[segment.begin : segment.end]
    # The raw text is what counts, so a quotation that XML would falsify is left out.
    if not FORBIDDEN.search(words):
        yield f"    <text>{escaped(words)}</text>"
    for tag, key in SPAN_KEYS.items():
        match segment.metadata.get(key):
            case [int(begin), int(end)]:
                yield f'    <{tag} begin="{begin}" end="{end}">{escaped(text[begin:end])}</{tag}>'


@lru_cache(maxsize=8192)
def _annotation(annotator: str, *labels: tuple[str, str]) -> str:
    return f"    <annotation {attributes({'annotator': annotator, **dict(labels)})}/>"


WRITER = CorpusWriter(
    "Situation Entities XML",
    lambda corpus: zipped(_entries(corpus)),
    labels=LABELS,
    needs=[*FEATURES, "se_type"],
)

"""UIMA CAS XMI with its type system, for INCEpTION.

INCEpTION makes a span layer of a type that extends Annotation and has only primitive features,
and adds tokens and sentences itself. A CAS there is one person's work, so each has their files.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

from corpora.formats.sources import SourceDocument
from corpora.formats.writers.base import Corpus, CorpusWriter
from corpora.formats.writers.delimited import plain_cell
from corpora.formats.writers.markup import DECLARATION, FORBIDDEN, attributes, escaped
from corpora.formats.writers.whole_corpus import Labels, by_person, parts_of
from corpora.formats.writers.zips import Entry, zipped

RANGES = {bool: "Boolean", int: "Integer"}
# Features that UIMA, INCEpTION or cassis keep for themselves.
RESERVED = {"address", "class", "self", "sofa", "type", "view"}
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
NAMESPACES = {
    "xmlns:xmi": "http://www.omg.org/XMI",
    "xmlns:cas": "http:///uima/cas.ecore",
    "xmlns:custom": "http:///webanno/custom.ecore",
}
SOFA = 1


def _entries(corpus: Corpus) -> Iterator[Entry]:
    yield "TypeSystem.xml", [_type_system(corpus).encode()]
    for path, document, labels in by_person(corpus):
        if FORBIDDEN.search(document.text):
            corpus.note("Control characters that XML forbids became spaces or U+FFFD, one for one.")
        yield f"{path}.xmi", _cas(document, labels, corpus)


def _cas(document: SourceDocument, labels: Labels, corpus: Corpus) -> list[bytes]:
    spans = dict(enumerate(_annotations(document, labels, corpus), start=SOFA + 1))
    sofa = {"sofaNum": 1, "sofaID": "_InitialView", "mimeType": "text"}
    lines = [
        f'{DECLARATION}<xmi:XMI {attributes(NAMESPACES)} xmi:version="2.0">',
        '<cas:NULL xmi:id="0"/>',
        *(
            f'<custom:{kind} xmi:id="{key}" sofa="{SOFA}" {features}/>'
            for key, (kind, features) in spans.items()
        ),
        f'<cas:Sofa xmi:id="{SOFA}" {attributes(sofa)} sofaString="{escaped(document.text)}"/>',
        f'<cas:View sofa="{SOFA}" members="{" ".join(map(str, spans))}"/>',
        "</xmi:XMI>\n",
    ]
    return ["\n".join(lines).encode()]


def _annotations(
    document: SourceDocument, labels: Labels, corpus: Corpus
) -> Iterator[tuple[str, str]]:
    """The type and attributes of each. A discontinuous segment has one for each part."""
    astral = [found.start() for found in ASTRAL.finditer(document.text)]

    def described(place: tuple[int, int], given: Mapping[str, Any]) -> str:
        # Java counts UTF-16 units, of which a character beyond U+FFFF takes two.
        begin, end = (offset + bisect_left(astral, offset) for offset in place)
        cells = {_feature(name): plain_cell(value) for name, value in given.items()}
        return attributes({"begin": begin, "end": end} | {n: c for n, c in cells.items() if c})

    for segment, given in zip(document.segments or (), labels, strict=True):
        values = given or {}
        own = {name: value for name, value in values.items() if name not in corpus.spans}
        for part in parts_of(segment):
            yield (
                corpus.unit.title(),
                described(part, {"item": segment.metadata.get("item"), **own}),
            )
        for field, names in corpus.spans.items():
            for span in values.get(field, ()):
                features = {name: span.get(name) for name in names}
                yield _span_type(field), described((span["begin"], span["end"]), features)


def _span_type(field: str) -> str:
    return f"{field[0].upper()}{field[1:]}Span"


def _feature(field: str) -> str:
    return f"{field}_value" if field in RESERVED else field


def _type_system(corpus: Corpus) -> str:
    types = [_type(corpus.unit.title(), {"item": int, **corpus.fields})]
    types += [_type(_span_type(field), features) for field, features in corpus.spans.items()]
    return f"""{DECLARATION}\
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <types>
{"".join(types)}  </types>
</typeSystemDescription>
"""


def _type(title: str, fields: Mapping[str, type]) -> str:
    features = "".join(
        f"        <featureDescription><name>{_feature(name)}</name><description/>"
        f"<rangeTypeName>uima.cas.{RANGES.get(kind, 'String')}</rangeTypeName>"
        "</featureDescription>\n"
        for name, kind in fields.items()
    )
    return f"""\
    <typeDescription>
      <name>webanno.custom.{title}</name>
      <description/>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
{features}      </features>
    </typeDescription>
"""


WRITER = CorpusWriter("UIMA CAS XMI", lambda corpus: zipped(_entries(corpus)))

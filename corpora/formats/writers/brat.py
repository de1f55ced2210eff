"""brat standoff, with a folder for each annotator and for gold.

Each segment is a mark too. It carries the fields that are not spans, and tells a segment in which
someone found nothing from one that they never saw.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from corpora.formats.brat.lines import NOT_LABELLED, NOTE
from corpora.formats.decoding import LINE_END
from corpora.formats.sources import SourceDocument, Span
from corpora.formats.writers.base import Corpus, CorpusWriter
from corpora.formats.writers.delimited import plain_cell
from corpora.formats.writers.whole_corpus import Labels, by_person, parts_of
from corpora.formats.writers.zips import Entry, zipped

LINE_ENDS = re.compile(r"[\r\n]+")


def _entries(corpus: Corpus) -> Iterator[Entry]:
    # brat looks for its settings in the folders above a document too.
    yield "annotation.conf", ["\n".join(_settings(corpus)).encode()]
    for path, document, labels in by_person(corpus):
        yield f"{path}.txt", [document.text.encode()]
        yield f"{path}.ann", ["".join(_File(corpus, document).lines(labels)).encode()]


class _File:
    def __init__(self, corpus: Corpus, document: SourceDocument) -> None:
        self.corpus, self.document = corpus, document
        self._counts: Counter[str] = Counter()

    def lines(self, labels: Labels) -> Iterator[str]:
        for segment, values in zip(self.document.segments or (), labels, strict=True):
            yield self._mark(self.corpus.unit.title(), parts_of(segment))
            if values is None:
                yield self._line("A", f"{NOT_LABELLED} T{self._counts['T']}")
                continue
            yield from self._details("", self.corpus.fields, values)
            for field in self.corpus.spans:
                for span in values.get(field, ()):
                    yield from self._span(field, span)

    def _span(self, field: str, span: Mapping[str, Any]) -> Iterator[str]:
        kind, classifier = field, _classifier(self.corpus)
        if classifier and len(span.get(classifier, ())) == 1:
            kind, span = span[classifier][0], {**span, classifier: None}
        yield self._mark(kind, [(span["begin"], span["end"])])
        yield from self._details(f"{field}.", self.corpus.spans[field], span)

    def _mark(self, kind: str, parts: Sequence[Span]) -> str:
        """An annotation is one line, so a span is cut into fragments at line ends."""
        text, fragments = self.document.text, []
        for begin, end in parts:
            for gap in LINE_ENDS.finditer(text, begin, end):
                fragments.append((begin, gap.start()))
                begin = gap.end()
            fragments.append((begin, end))
        offsets = ";".join(f"{begin} {end}" for begin, end in fragments)
        words = " ".join(text[begin:end] for begin, end in fragments)
        return self._line("T", f"{kind} {offsets}\t{words}")

    def _details(
        self, prefix: str, types: Mapping[str, type], values: Mapping[str, Any]
    ) -> Iterator[str]:
        target = f"T{self._counts['T']}"
        first_text = next((name for name, kind in types.items() if kind is str), None)
        for name, kind in types.items():
            if values.get(name) is False or not (cell := plain_cell(values.get(name))):
                continue
            if kind is bool:
                yield self._line("A", f"{name} {target}")
            elif kind is str:
                if LINE_END.search(cell):
                    self.corpus.note("Line ends in typed answers became spaces.")
                title = NOTE if name == first_text else name
                yield self._line("#", f"{title} {target}\t{LINE_END.sub(' ', cell)}")
            elif prefix + name in self.corpus.choices:
                yield self._line("A", f"{name} {target} {cell}")
            else:
                self.corpus.note(f"The format has no place for: {name}.")

    def _line(self, kind: str, content: str) -> str:
        self._counts[kind] += 1
        return f"{kind}{self._counts[kind]}\t{content}\n"


def _classifier(corpus: Corpus) -> str | None:
    """The choice whose values are the spans' types, if that leaves no doubt what a type means."""
    if len(corpus.spans) != 1:
        return None
    [(field, types)] = corpus.spans.items()
    name = next((name for name, kind in types.items() if kind is list), None)
    taken = {field, corpus.unit.title()}
    return name if taken.isdisjoint(corpus.choices.get(f"{field}.{name}", ())) else None


def _settings(corpus: Corpus) -> Iterator[str]:
    unit, classifier = corpus.unit.title(), _classifier(corpus)
    kinds = {f: [*corpus.choices.get(f"{f}.{classifier}", ()), f] for f in corpus.spans}
    yield from ["[entities]", unit, *(kind for own in kinds.values() for kind in own), ""]
    yield from ["[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>", ""]
    yield from ["[events]", "", "[attributes]", f"{NOT_LABELLED}\tArg:{unit}"]
    owners = [("", unit, corpus.fields)]
    for field, types in corpus.spans.items():
        owners.append((f"{field}.", "|".join(kinds[field]), types))
    for prefix, owner, types in owners:
        for name, kind in types.items():
            if kind is bool:
                yield f"{name}\tArg:{owner}"
            elif values := corpus.choices.get(prefix + name):
                yield f"{name}\tArg:{owner}, Value:{'|'.join(values)}"
    yield ""


WRITER = CorpusWriter("brat standoff", lambda corpus: zipped(_entries(corpus)))

"""How many clauses, documents and judgments an import holds, counted before any text is cut.

Memory and time follow these, and not the bytes: 12 MB of text can be four million paragraphs.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from corpora.formats import limits
from corpora.formats.sources import SourceDocument

# Where a sentence or a line ends, and more follows.
BREAK = re.compile(
    r"""[.!?…؟।。！？\n\r\v\f\x85\u2028\u2029]
        (?: (?<=[.!?…؟।]) (?:["'”’“»«)\]]|\[\d{1,3}\])*+ \s | (?<![.!?…؟।]) ) \s*+ (?=\S)""",
    re.VERBOSE,
)


def clauses_in(text: str) -> int:
    """A low estimate, in a hundredth of the segmenter's time. It stops just over the limit."""
    breaks = islice(BREAK.finditer(text), limits.DOCUMENT_CLAUSES)
    return max(1 + sum(1 for _ in breaks), len(text) // limits.CLAUSE_CHARACTERS)


def check_text(file: str, text: str) -> None:
    """For a reader that has to cut a text before it has made the document."""
    limits.check_document_clauses(file, clauses_in(text))


@dataclass(slots=True)
class Amount:
    """A running count, which raises `TooMuch` as soon as it passes a limit."""

    documents: int = 0
    clauses: int = 0
    judgments: int = 0

    def add(self, file: str, *, documents: int = 0, clauses: int = 0, judgments: int = 0) -> None:
        self.documents += documents
        self.clauses += clauses
        self.judgments += judgments
        limits.check_import(file, self.documents, self.clauses, self.judgments)

    def add_document(self, file: str, clauses: int, judgments: int = 0) -> None:
        limits.check_document_clauses(file, clauses)
        self.add(file, documents=1, clauses=clauses, judgments=judgments)

    def admit(self, documents: Iterable[SourceDocument]) -> Iterator[SourceDocument]:
        for each in documents:
            sentences = each.syntax.sentences if each.syntax else ()
            given = map(len, [each.segments or (), sentences, *each.linked.values()])
            self.add_document(each.file, max(clauses_in(each.text), *given), len(each.judgments))
            yield each

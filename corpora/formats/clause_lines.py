"""One clause per line, as discourse segmenters such as SPADE write. Blank lines end paragraphs."""

import re

from corpora.formats import amounts, limits
from corpora.formats.bundle import Bundle, Format
from corpora.formats.sources import BadInput, SourceDocument, SourceFile, SourceSegment

SUFFIXES = (".edus", ".edu")
LINE_END = re.compile("\r\n|[\r\n\v\f\x85\u2028\u2029]")
MARKUP = re.compile(r"</?(?:p|s|edu)>", re.IGNORECASE)
PARAGRAPH_TAG = re.compile(r"</?p>", re.IGNORECASE)


def document(file: SourceFile, text: str, bundle: Bundle) -> SourceDocument:
    """The clauses of a paragraph are joined by spaces, so that they read as running text."""
    limits.check_lines(file.name, text)
    amounts.check_text(file.name, text)
    pieces: list[str] = []
    segments: list[SourceSegment] = []
    gap, end = "", 0
    for number, line in enumerate(LINE_END.split(text), 1):
        for index, piece in enumerate(PARAGRAPH_TAG.split(line)):
            if pieces and (index or not line.strip()):
                gap = "\n\n"
            if clause := MARKUP.sub("", piece).strip():
                pieces += [gap, clause]
                end += len(gap) + len(clause)
                segments.append(SourceSegment(end - len(clause), end, number))
                limits.check_document_clauses(file.name, len(segments))
                gap = " "
    if not segments:
        raise BadInput.at(file.name, "the file has only markup, and no clause")
    if MARKUP.search(text):
        bundle.note(file.name, "the markup <P>, <S> and <EDU> was left out of the text")
    return SourceDocument(file.path.stem, "".join(pieces), file.name, segments=segments)


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    return file.suffix in SUFFIXES


def _read(file: SourceFile, bundle: Bundle) -> list[SourceDocument]:
    return [document(file, bundle.decode(file), bundle)]


FORMAT = Format("one clause per line (.edus)", _recognises, _read)

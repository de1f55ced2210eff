"""CoNLL-2012: a word on each line, with its mentions' brackets in the last column.

The full form has twelve columns or more, with tags and trees. A short one has the word alone, or
after its number.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from corpora import segmenter
from corpora.formats import amounts, limits, plain_text
from corpora.formats.bundle import Bundle, Format
from corpora.formats.decoding import LINE_END, peek
from corpora.formats.names import tidy
from corpora.formats.sources import BadInput, SourceDocument, SourceFile, Span, Syntax
from corpora.formats.treebanks import brackets, conll2012_sentences
from corpora.formats.treebanks.conll2012_sentences import Line
from corpora.formats.treebanks.sentences import assemble

SOURCE = "CoNLL-2012"
HEADER_KEY = "conll_document"
SUFFIX = re.compile(r"\.(?:\w+_)?conll(?:-?2012)?")
BEGIN = re.compile(r"#\s*begin document\b(.*)", re.IGNORECASE)
END = re.compile(r"#\s*end document\b", re.IGNORECASE)
ENDS_IN_BRACKET = re.compile(r"\s\([\w(|-]*[0-9]\)?[ \t]*(?:[\r\n]|$)")
HEADER = re.compile(r"(.*?)(?:;\s*(?:part\s*([0-9]{1,9}))?)?", re.IGNORECASE)


@dataclass(slots=True)
class Part:
    """The sentences from one `#begin document` to the next."""

    header: str = ""
    sentences: list[list[Line]] = field(default_factory=lambda: [[]])


def title(header: str) -> tuple[str, int]:
    """The name and the part in `(name); part 000`. Either may be missing."""
    found = HEADER.fullmatch(header)
    name, number = found.groups() if found else ("", None)
    return tidy(name.strip().removeprefix("(").removesuffix(")")), int(number or 0)


def plain_header(name: str) -> str:
    return f"({name}); part 000"


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    if SUFFIX.fullmatch(file.suffix):  # Other shared tasks use the suffix too.
        return bool(BEGIN.search(peek(file)) or ENDS_IN_BRACKET.search(peek(file)))
    may_be_one = file.suffix in ("", ".key", ".response", ".tsv", *plain_text.SUFFIXES)
    return may_be_one and bool(BEGIN.match(peek(file).lstrip()))


def _read(file: SourceFile, bundle: Bundle) -> Iterator[SourceDocument]:
    parts = _parts(file.name, bundle.decode(file))
    if not parts:
        raise BadInput.at(file.name, "the file has no line with a word")
    sizes = Counter(title(part.header)[0] for part in parts)
    for part in parts:
        name, number = title(part.header)
        suffix = f" part {number}" if number or (name and sizes[name] > 1) else ""
        with bundle.collecting_problems():
            yield _document((name or file.path.stem) + suffix, part, file, bundle)


def _parts(name: str, text: str) -> list[Part]:
    limits.check_lines(name, text)
    parts = [Part()]
    for number, written in enumerate(LINE_END.split(text), 1):
        line = written.strip().lstrip("\ufeff")  # Files that were joined keep their marks.
        if begin := BEGIN.match(line):
            parts.append(Part(begin[1].strip()))
        elif END.match(line):
            parts.append(Part())
        elif not line:
            parts[-1].sentences.append([])
        elif not line.startswith("#") or "\t" in line:  # A word may be a hashtag.
            parts[-1].sentences[-1].append(Line(number, line))
    for part in parts:
        part.sentences = [lines for lines in part.sentences if lines]
        limits.check_document_clauses(name, len(part.sentences))
    return [part for part in parts if part.sentences]


def _document(name: str, part: Part, file: SourceFile, bundle: Bundle) -> SourceDocument:
    sentences = conll2012_sentences.sentences(file.name, part.sentences, bundle)
    document = assemble(name, file.name, SOURCE, sentences)
    syntax = document.syntax or Syntax(SOURCE)
    cells = brackets.cells_of(sentence.brackets for sentence in sentences)
    chains = brackets.chains(file.name, cells, syntax.tokens, bundle)
    document.chains = [chains]
    # A scorer pairs the documents of two files by this line, so an export has to repeat it.
    if title(part.header)[0] and part.header != plain_header(name.rpartition("/")[2]):
        document.metadata[HEADER_KEY] = part.header
    if len(sentences) == 1 and not syntax.constituents:
        amounts.check_text(file.name, document.text)
        mentions = [span for entity in chains.entities for span in entity]
        syntax.sentences = _found_sentences(document.text, syntax, mentions)
    return document


def _found_sentences(text: str, syntax: Syntax, mentions: list[Span]) -> list[Span]:
    """For a file with no blank lines: the segmenter's, where they cut no word and no mention."""
    end_before = {after.begin: before.end for before, after in pairwise(syntax.tokens)}
    begins = [
        begin
        for begin, _ in segmenter.sentences(text)
        if begin in end_before and not any(first < begin < last for first, last in mentions)
    ]
    return list(zip([0, *begins], [*(end_before[at] for at in begins), len(text)], strict=True))


FORMAT = Format("CoNLL-2012 (.conll)", _recognises, _read)

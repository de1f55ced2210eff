"""CoNLL-U, with its `Entity=` chains, and the constituents of a tree file of the same name.

DISRPT marks segments in it. Its `.tok` has the same columns, and a document for a sentence.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from corpora.formats import languages, limits, plain_text
from corpora.formats.amounts import Amount, check_text
from corpora.formats.bundle import Bundle, Format, ReadOptions
from corpora.formats.decoding import LINE_END, peek
from corpora.formats.names import tidy
from corpora.formats.sources import BadInput, Problem, SourceDocument, SourceFile, SourceSegment
from corpora.formats.treebanks import brackets, conllu_sentences, penn, segment_marks
from corpora.formats.treebanks.sentences import Sentence, assemble

SOURCE = "CoNLL-U"
SUFFIXES = (".conllu", ".conll-u")
TOKENS = ".tok"
FIRST_WORD = re.compile(r"(?:\A|[\r\n])1\t(?:[^\t\r\n]*\t){5}(?:\d+|_)(?:\t[^\t\r\n]+){3}[\r\n]")
WORD_FORM = re.compile(r"^[0-9]+\t([^\t]*)", re.MULTILINE)
METADATA_KEY = re.compile(r"meta::(.+)|(genre|title|author|language|lang)")
QUOTES = str.maketrans("“”„‘’`", "\"\"\"'''")

Lines = list[tuple[int, str]]


@dataclass(slots=True)
class Part:
    """The sentences from one `# newdoc` to the next."""

    name: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)
    entity_layout: list[str] = field(default_factory=list)


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    may_be_one = file.suffix in ("", ".conll", ".conllx", TOKENS, *plain_text.SUFFIXES)
    return file.suffix in SUFFIXES or (may_be_one and bool(FIRST_WORD.search(peek(file))))


def _read(file: SourceFile, bundle: Bundle) -> Iterator[SourceDocument]:
    if file.suffix == TOKENS and (fuller := _parsed_twin(file, bundle)):
        bundle.note(file.name, f"skipped, because the {fuller} of that name has the same words")
        return
    parts = _parts(file, bundle)
    sentences = [sentence for part in parts for sentence in part.sentences]
    source = SOURCE
    for tree_file in _tree_files(file, bundle):
        trees = penn.sentences(tree_file, bundle)
        if line := _first_difference(trees, sentences):
            cause = f"its words differ from those of {file.name} at line {line}"
            bundle.note(tree_file.name, f"read as a document of its own, because {cause}")
            yield assemble(tree_file.path.stem, tree_file.name, penn.SOURCE, trees)
        else:
            source = f"{SOURCE} and {penn.SOURCE}"
            for sentence, tree in zip(sentences, trees, strict=True):
                sentence.phrases = tree.phrases
    for part in parts:
        document = _document(file, part, source, bundle)
        with bundle.collecting_problems():
            _add_chains(document, part, bundle)
            yield document


def documents(file: SourceFile, bundle: Bundle) -> list[SourceDocument]:
    """In the file's order, without chains or trees."""
    return [_document(file, part, SOURCE, bundle) for part in _parts(file, bundle)]


def _document(file: SourceFile, part: Part, source: str, bundle: Bundle) -> SourceDocument:
    document = assemble(part.name or file.path.stem, file.name, source, part.sentences)
    document.metadata, options = part.metadata, bundle.options
    if file.suffix == TOKENS and document.syntax:
        check_text(file.name, document.text)
        language = languages.of(document, bundle.aside())
        document.syntax.sentences = segment_marks.found_sentences(document, language)
    has_no_scheme = options.unit == ReadOptions().unit and not options.builds_scheme
    if "clause" in document.linked and (options.unit == "clause" or has_no_scheme):
        document.segments = [SourceSegment(*span) for span in document.linked["clause"]]
    return document


def _parsed_twin(file: SourceFile, bundle: Bundle) -> str:
    """DISRPT gives each corpus in both forms. The suffix of the other, if it is here too."""
    aside = bundle.aside()
    for other in bundle.with_stem_of(file):
        if other.suffix in SUFFIXES and _words(other, aside) == _words(file, aside):
            return other.suffix
    return ""


def _words(file: SourceFile, bundle: Bundle) -> list[str]:
    return WORD_FORM.findall(bundle.decode(file))


def _add_chains(document: SourceDocument, part: Part, bundle: Bundle) -> None:
    cells = list(brackets.cells_of(sentence.brackets for sentence in part.sentences))
    if document.syntax and (cells or part.entity_layout):
        tokens, layout = document.syntax.tokens, part.entity_layout
        document.chains = [brackets.chains(document.file, cells, tokens, bundle, layout)]


def _parts(file: SourceFile, bundle: Bundle) -> list[Part]:
    parts, amount = [Part()], Amount()
    layout: list[str] = []
    problems: list[Problem] = []
    for comments, lines in _blocks(file.name, bundle.decode(file)):
        if "newdoc" in comments or "newdoc_id" in comments:
            parts.append(Part(tidy(comments.get("newdoc_id") or comments.get("newdoc", ""))))
        if declared := comments.get("global.entity"):
            layout = declared.lower().split("-")
        parts[-1].entity_layout = layout
        for key, value in comments.items():
            if value and (named := METADATA_KEY.fullmatch(key)):
                parts[-1].metadata.setdefault(named[1] or named[2], value)
        try:
            parts[-1].sentences.append(_sentence(file, comments, lines, bundle))
        except BadInput as error:
            problems += error.problems
            limits.check_problems(problems)
        limits.check_document_clauses(file.name, len(parts[-1].sentences))
        amount.add(file.name, documents=len(parts[-1].sentences) == 1, clauses=1)
    if problems:
        raise BadInput(problems)
    if filled := [part for part in parts if part.sentences]:
        return filled
    raise BadInput.at(file.name, "the file has only comments, and no sentence")


def _blocks(name: str, text: str) -> Iterator[tuple[dict[str, str], Lines]]:
    """Each sentence's rows, with all the comments since the sentence before."""
    limits.check_lines(name, text)
    comments: dict[str, str] = {}
    lines: Lines = []
    for number, line in enumerate([*LINE_END.split(text), ""], 1):
        line = line.strip().lstrip("\ufeff")  # Files that were joined keep their marks.
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments["_".join(key.lower().split())] = value.strip()
        elif line:
            lines.append((number, line))
        elif lines:
            yield comments, lines
            comments, lines = {}, []


def _sentence(file: SourceFile, comments: dict[str, str], lines: Lines, bundle: Bundle) -> Sentence:
    rows = []
    problems: list[Problem] = []
    for number, line in lines:
        try:
            rows.append(conllu_sentences.row(file.name, number, line))
        except BadInput as error:
            problems += error.problems
            if len(problems) >= limits.FILE_PROBLEMS:
                break
    if problems:
        raise BadInput(problems)
    text = comments.get("text")
    sentence = conllu_sentences.sentence(file.name, rows, text)
    if text and sentence.text.split() != text.split():
        bundle.note(file.name, 'where "# text" differs from the words below it, those were taken')
    sentence.opens_paragraph = "newpar" in comments or "newpar_id" in comments
    return sentence


def _tree_files(file: SourceFile, bundle: Bundle) -> list[SourceFile]:
    for suffix in penn.SUFFIXES:
        with suppress(BadInput):
            return [bundle.claim_companion(file, suffix)]
    return []


def _first_difference(trees: list[Sentence], sentences: list[Sentence]) -> int | None:
    """The line of the first tree that is not the sentence in its place."""
    for tree, sentence in zip(trees, sentences, strict=False):
        if _comparable(tree) != _comparable(sentence):
            return tree.line
    return None if len(trees) == len(sentences) else trees[: len(sentences) + 1][-1].line


def _comparable(sentence: Sentence) -> list[str]:
    """Treebanks have their own spelling of quotation marks and brackets."""
    return [penn.unescaped(form).translate(QUOTES) for form in sentence.forms]


FORMAT = Format("CoNLL-U (.conllu, .tok)", _recognises, _read)

"""Penn Treebank brackets. A file is one document, whose text is put together from the leaves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpora.formats import limits, plain_text
from corpora.formats.bundle import Bundle, Format
from corpora.formats.decoding import LINE_END, peek
from corpora.formats.sources import BadInput, Problem, SourceDocument, SourceFile, Token
from corpora.formats.treebanks.sentences import Phrase, Sentence, assemble

SOURCE = "Penn trees"
SUFFIXES = (".ptb", ".mrg", ".tree", ".trees", ".penn", ".parse")
OPENING = re.compile(r"\s*\(\s*(?:ROOT|TOP|S1?)?\s*\([A-Z][\w=-]*\s*\(")
SYMBOL = re.compile(r"[()]|[^\s()]+")
COMMENT_MARKS = ("#", "*x*", ";;", "%")
WRAPPERS = ("", "ROOT", "TOP", "S1")
TRACE = "-NONE-"

ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "\\/": "/", "\\*": "*"},
}
ESCAPE = re.compile("|".join(map(re.escape, ESCAPES)))
NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]}”]+|n['’]t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)
CLOSING_TAGS = ("''", "POS", "HYPH")
OPENING_TAGS = ("``", "-LRB-", "$", "HYPH")
OPENING_WORDS = ("(", "[", "“", "‘", "$")
SPLIT_WORDS = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")}


@dataclass(slots=True)
class Node:
    line: int
    atoms: list[str] = field(default_factory=list)  # The label, then a leaf's word.
    children: list["Node"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.atoms[0] if self.atoms else ""


def sentences(file: SourceFile, bundle: Bundle) -> list[Sentence]:
    problems: list[Problem] = []
    found = []
    for tree in _trees(file.name, bundle.decode(file), problems):
        found.append(_sentence(tree))
        limits.check_document_clauses(file.name, len(found))
    if problems:
        raise BadInput(problems)
    if spoken := [sentence for sentence in found if sentence.tokens]:
        return spoken
    raise BadInput.at(file.name, "the file has no tree with words")


def _symbols(name: str, text: str) -> Iterator[tuple[int, str]]:
    limits.check_lines(name, text)
    depth = 0
    for number, line in enumerate(LINE_END.split(text), 1):
        if depth or not line.lstrip().startswith(COMMENT_MARKS):
            depth = max(0, depth + line.count("(") - line.count(")"))
            yield from ((number, symbol[0]) for symbol in SYMBOL.finditer(line))


def _trees(name: str, text: str, problems: list[Problem]) -> Iterator[Node]:
    path: list[Node] = []
    for line, symbol in _symbols(name, text):
        if symbol == "(":
            path.append(Node(line))
            if len(path) > limits.TREE_DEPTH:
                raise BadInput([*problems, Problem(name, limits.TREE_TOO_DEEP, path[0].line)])
        elif not path:
            if not problems or problems[-1].line != line:
                problems.append(Problem(name, f'"{symbol[:40]}" stands outside any tree', line))
        elif symbol != ")":
            path[-1].atoms.append(symbol)
        else:
            node = path.pop()
            if len(node.atoms) > 1 if node.children else len(node.atoms) == 1:
                cause = f'each word needs one tag, as in (NN lion), but "{node.atoms[-1][:40]}"'
                problems.append(Problem(name, f"{cause} does not have that form", node.line))
            if path:
                path[-1].children.append(node)
            else:
                yield node
        limits.check_problems(problems)
    if path:
        problems.append(Problem(name, "the tree that starts here lacks a )", path[0].line))


def _sentence(tree: Node) -> Sentence:
    sentence = Sentence(tree.line, "", [], [])
    tags: list[str] = []

    def visit(node: Node, parent: int | None) -> None:
        if not node.children:
            if node.atoms[1:] and node.label != TRACE:
                sentence.forms.append(unescaped(" ".join(node.atoms[1:])))
                tags.append(node.label)
            return
        index, first = len(sentence.phrases), len(tags)
        is_phrase = node.label not in WRAPPERS
        if is_phrase:
            sentence.phrases.append(Phrase(node.label, parent, first, first))
        for child in node.children:
            visit(child, index if is_phrase else parent)
        if len(tags) == first:  # It held only traces.
            del sentence.phrases[index:]
        elif is_phrase:
            sentence.phrases[index].stop = len(tags)

    visit(tree, None)
    write_out(sentence, tags)
    return sentence


def unescaped(word: str) -> str:
    return ESCAPE.sub(lambda escape: ESCAPES[escape[0]], word)


def write_out(sentence: Sentence, tags: list[str]) -> None:
    """Trees keep no spacing, so the words are spaced as in ordinary English."""
    pieces: list[str] = []
    end = 0
    for index, (form, tag) in enumerate(zip(sentence.forms, tags, strict=True)):
        touches = (
            index == 0
            or tag in CLOSING_TAGS
            or tags[index - 1] in OPENING_TAGS
            or sentence.forms[index - 1] in OPENING_WORDS
            or NO_SPACE_BEFORE.fullmatch(form)
            or (sentence.forms[index - 1].lower(), form) in SPLIT_WORDS
        )
        pieces.append(form if touches else f" {form}")
        end += len(pieces[-1])
        sentence.tokens.append(Token(end - len(form), end, tag=tag))
    sentence.text = "".join(pieces)


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    may_be_text = file.suffix in ("", *plain_text.SUFFIXES)
    return file.suffix in SUFFIXES or (may_be_text and bool(OPENING.match(peek(file))))


def _read(file: SourceFile, bundle: Bundle) -> list[SourceDocument]:
    return [assemble(file.path.stem, file.name, SOURCE, sentences(file, bundle))]


FORMAT = Format("Penn trees (.ptb, .mrg)", _recognises, _read)

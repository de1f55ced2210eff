"""A token on each line, with tags such as B-PER. IOB1, IOB2, BIOES and BILOU are read alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from corpora import segmenter
from corpora.formats import amounts, limits
from corpora.formats.bundle import Bundle
from corpora.formats.decoding import LINE_END, SAMPLE_BYTES
from corpora.formats.sources import BadInput, SourceFile, Syntax, Token
from corpora.formats.standoff.record import Mark, Sheet, SheetFormat
from corpora.formats.treebanks import conll2012, conllu

NAME = "CoNLL BIO columns"
OWN_SUFFIXES = (".bio", ".iob", ".iob2", ".bioes", ".bilou", ".conll03", ".conll2003")
OTHER_SUFFIXES = (".conll", ".tsv", ".txt", ".train", ".dev", ".test", ".testa", ".testb", "")
UNREAD = "_"
TAG = re.compile(r"O|_|[BI]|[BIESLUM]-.+")
NEW_DOCUMENT = re.compile(r"-DOCSTART-|#\s*newdoc\b")
HEADINGS = ("token", "tokens", "word", "words", "form", "id")
# Of the lines in a column of tags. The rest are mistakes, which are reported.
MOSTLY = 0.8
LONGEST_SENTENCE = 200


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: list[str]


Sentences = list[list[_Row]]


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    if file.suffix in OWN_SUFFIXES:
        return True
    if file.suffix not in OTHER_SUFFIXES or not bundle.options.wants_spans:
        return False
    start = file.head(SAMPLE_BYTES).replace(b"\0", b"").decode(errors="replace")
    if not re.search(r"[ \t](?:O|[BISU]-\S+|_)[ \t]*[\r\n]|\t(?:O|B-\S+)\t", start + "\n"):
        return False
    if conllu.FORMAT.recognises(file, bundle) or conll2012.FORMAT.recognises(file, bundle):
        return False
    rows = [row for sentences in _documents(start) for each in sentences for row in each]
    tags = {row.cells[at] for at in _tag_columns(rows) for row in rows if at < len(row.cells)}
    return any("-" in tag for tag in tags) or (bool(tags) and file.suffix == ".conll")


def _read(file: SourceFile, bundle: Bundle) -> Iterator[Sheet]:
    content = bundle.decode(file)
    limits.check_lines(file.name, content)
    documents = _documents(content)
    rows = [row for sentences in documents for each in sentences for row in each]
    if not (columns := _tag_columns(rows)):
        raise BadInput.at(file.name, "no column has tags such as O, B-PER and I-PER")
    width = _width(rows)
    for row in rows:
        if len(row.cells) != width:
            cause = f"the line has {len(row.cells)} columns, and most have {width}"
            raise BadInput.at(file.name, cause, row.line)
        if wrong := [row.cells[at] for at in columns if not TAG.fullmatch(row.cells[at])]:
            cause = f"“{wrong[0][:60]}” is no tag, such as O, B-PER or I-PER"
            raise BadInput.at(file.name, cause, row.line)
    word = int(columns[0] > 1 and all(row.cells[0].isdigit() for row in rows))
    others = width - word - 1 - len(columns)
    bundle.count(file.name, "columns without spans, such as parts of speech, were left out", others)
    chunks = {at for at in columns if any(row.cells[at][1:] == "-NP" for row in rows)}
    for number, sentences in enumerate(documents, 1):
        name = f"{file.path.stem}-{number}" if documents[1:] else file.path.stem
        sheet = _sheet(file.name, name, sentences, word)
        for at in columns:
            _add_marks(sheet, sentences, at, "chunks" if at in chunks else "")
        sheet.is_finished = len(sheet.unread) < sum(map(len, sentences))
        yield sheet


def _documents(content: str) -> list[Sentences]:
    documents: list[Sentences] = [[[]]]
    for number, written in enumerate(LINE_END.split(content), 1):
        line = written.lstrip("\ufeff").strip(" \t")
        cells = [*map(str.strip, line.split("\t"))] if "\t" in line else re.split(" +", line)
        has_tag = any(map(TAG.fullmatch, cells[1:]))
        if NEW_DOCUMENT.match(line):
            documents.append([[]])
        elif not line:
            documents[-1].append([])
        elif number == 1 and cells[0].lower() in HEADINGS and not has_tag:
            continue
        elif not line.startswith("#") or (has_tag and cells[2:3] != ["="]):  # A word may be a #.
            documents[-1][-1].append(_Row(number, cells))
    return [filled for sentences in documents if (filled := [*filter(None, sentences)])]


def _width(rows: list[_Row]) -> int:
    widths = sorted(len(row.cells) for row in rows)
    return widths[len(widths) // 2] if widths else 0


def _tag_columns(rows: list[_Row]) -> list[int]:
    """A column of nothing but _ is empty, unless it is the only one."""
    found, width = [], _width(rows)
    for at in range(1, width):
        tags = [row.cells[at] for row in rows if len(row.cells) == width]
        tags = [*filter(TAG.fullmatch, tags)]
        if len(tags) >= MOSTLY * len(rows) and (width == 2 or set(tags) != {UNREAD}):
            found.append(at)
    return found


def _sheet(file: str, name: str, sentences: Sentences, word: int) -> Sheet:
    syntax, at = Syntax(NAME), 0
    for rows in sentences:
        begin = at
        for row in rows:
            syntax.tokens.append(Token(at, at + len(row.cells[word])))
            at += len(row.cells[word]) + 1
        syntax.sentences.append((begin, at - 1))
    text = "\n".join(" ".join(row.cells[word] for row in rows) for rows in sentences)
    if len(sentences) == 1 and len(syntax.tokens) > LONGEST_SENTENCE:  # It has no blank lines.
        amounts.check_text(file, text)
        syntax.sentences = [(begin, end) for begin, end in segmenter.sentences(text)]
    return Sheet(file, name, text, tool="CoNLL", is_respaced=True, syntax=syntax)


def _add_marks(sheet: Sheet, sentences: Sentences, column: int, layer: str) -> None:
    """An I that continues nothing begins a span, as in IOB1."""
    tokens = iter(sheet.syntax.tokens if sheet.syntax else ())
    for rows in sentences:
        last: Mark | None = None
        for row, (begin, end, *_) in zip(rows, tokens, strict=False):
            role, _, label = row.cells[column].partition("-")
            if role in ("O", UNREAD):
                sheet.unread += [(begin, end)] * (role == UNREAD)
            elif last and role in "IELM" and last.type == label:
                last.parts = [(last.extent[0], end)]
            else:
                last = Mark([(begin, end)], type=label, layer=layer, line=row.line)
                sheet.marks.append(last)
            last = last if role in "BIM" else None


FORMAT = SheetFormat(NAME, _recognises, _read)

"""The sentences of a CoNLL-2012 document: which column is which, and the tree in its pieces."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from corpora.formats import limits
from corpora.formats.bundle import Bundle
from corpora.formats.sources import BadInput, Problem
from corpora.formats.treebanks import brackets, penn
from corpora.formats.treebanks.sentences import Phrase, Sentence

BLANKS = ("", "-", "_", "*")
FULL_WIDTH = 12
TREE_PIECE = re.compile(r"((?:\([^()*]*)*)\*(\)*)")
# OntoNotes marks the punctuation that was added to speech.
SPOKEN = {"/.": ".", "/?": "?", "/-": "-"}
# A converter that takes a bar for a separator leaves its column empty, as in OntoGUM.
LOST_WORD = "|"


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    line: int
    word: str
    tag: str
    tree: str
    lemma: str
    brackets: str


def sentences(file: str, blocks: Sequence[Sequence[Line]], bundle: Bundle) -> list[Sentence]:
    tables = [[(line.number, _cells(line.text)) for line in block] for block in blocks]
    word_at, width = _layout([cells for table in tables for _, cells in table])
    found, problems = [], list[Problem]()
    for table in tables:
        rows = []
        for number, cells in table:
            if cause := _fault(cells, word_at, width):
                problems.append(Problem(file, cause, number))
                limits.check_problems(problems)
            else:
                rows.append(_row(number, cells, word_at, width))
                if not cells[word_at]:
                    bundle.note(
                        f"{file}, line {number}", f'an empty word was read as "{LOST_WORD}"'
                    )
        try:
            found += [] if problems else [_sentence(file, rows)]
        except BadInput as error:
            problems += error.problems
    if problems:
        raise BadInput(problems)
    return found


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t" if "\t" in line else None)]


def _layout(rows: list[list[str]]) -> tuple[int, int]:
    """The column of the words, and how many columns stand before that of the brackets."""

    def mostly_numbers(column: int) -> bool:
        numbered = sum(len(row) > column + 1 and row[column].isdigit() for row in rows)
        return 2 * numbered > len(rows)

    if mostly_numbers(2):
        word_at = 3
    elif mostly_numbers(1) and len(rows) > 1:
        word_at = 2
    else:
        word_at = 1 if mostly_numbers(0) else 0
    commonest = Counter(map(len, rows)).most_common(1)[0][0]
    return word_at, max(word_at + 1, min(commonest, FULL_WIDTH) - 1)


def _fault(cells: list[str], word_at: int, width: int) -> str | None:
    if len(cells) < width:
        return f"the other lines have {width + 1} columns or more, and this has {len(cells)}"
    if width == word_at + 1 and len(cells) > width + 1:
        return f"the other lines have {width + 1} columns, and this has {len(cells)}"
    return None


def _row(number: int, cells: list[str], word_at: int, width: int) -> Row:
    """Where the last column is empty, the one before it ends the line, and holds no mention."""
    tag, tree, lemma = [*cells[word_at + 1 : width], "", "", ""][:3]
    last = cells[-1] if len(cells) > width else ""
    return Row(
        number,
        cells[word_at] or LOST_WORD,
        "" if tag in BLANKS else tag,
        tree if "*" in tree else "*",
        "" if lemma in BLANKS else lemma,
        "" if last in BLANKS or "*" in last else last,
    )


def _sentence(file: str, rows: list[Row]) -> Sentence:
    forms = [SPOKEN.get(row.word) or penn.unescaped(row.word) for row in rows]
    sentence = Sentence(rows[0].line, "", forms, [], _phrases(file, rows))
    penn.write_out(sentence, [row.tag for row in rows])
    for at, (row, form) in enumerate(zip(rows, forms, strict=True)):
        written = "" if row.word == form else row.word
        sentence.tokens[at] = sentence.tokens[at]._replace(lemma=row.lemma, form=written)
        sentence.brackets.append(brackets.Cell(row.line, at, at + 1, row.brackets))
    return sentence


def _phrases(file: str, rows: list[Row]) -> list[Phrase]:
    phrases: list[Phrase] = []
    path: list[int | None] = []  # The open phrases. A wrapper such as TOP is none.
    for at, row in enumerate(rows):
        if not (piece := TREE_PIECE.fullmatch(row.tree)):
            cause = f'"{row.tree[:40]}" is not a piece of a tree, such as (NP* or *))'
            raise BadInput.at(file, cause, row.line)
        for label in piece[1].split("(")[1:]:
            if label in (*penn.WRAPPERS, "NOPARSE"):
                path.append(None)
            else:
                parent = next((index for index in reversed(path) if index is not None), None)
                path.append(len(phrases))
                phrases.append(Phrase(label, parent, at, at))
        if len(path) > limits.TREE_DEPTH:
            raise BadInput.at(file, limits.TREE_TOO_DEEP, row.line)
        if len(piece[2]) > len(path):
            raise BadInput.at(file, "the tree has a ) too many here", row.line)
        for _ in piece[2]:
            if (index := path.pop()) is not None:
                phrases[index].stop = at + 1
    if path:
        raise BadInput.at(file, "the tree that starts here lacks a )", rows[0].line)
    return phrases

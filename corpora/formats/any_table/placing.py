"""Finds each row's place in its document's text, or makes the text from the rows."""

from collections.abc import Mapping, Sequence

from corpora.formats import limits
from corpora.formats.any_table.entries import Entry
from corpora.formats.bundle import Bundle
from corpora.formats.sources import Span

GAP = " … "  # Between the parts of a discontinuous segment, as exports write it.
MAX_GAPS = 2 * limits.MEGABYTE


def place_in(text: str, numbered: Mapping[int, Span], rows: list[Entry], bundle: Bundle) -> bool:
    """Give the rows their parts in the text. False if they are evidently from another text."""
    found: dict[object, list[Span]] = {}
    at = 0
    for row in rows:
        if row.parts or row.identity in found:
            continue
        span = numbered.get(row.number or 0)
        if row.words and not (span and text[slice(*span)].strip() == row.words):
            begin = text.find(row.words, at)
            begin = begin if begin >= 0 else text.find(row.words)
            span = (begin, begin + len(row.words)) if begin >= 0 else None
        found[row.identity] = [span] if span else []
        at = span[1] if span else at
    if all(row.words for row in rows) and 2 * sum(map(bool, found.values())) < len(found):
        return False
    for row in rows:
        row.parts = row.parts or found[row.identity]
        if cause := _misfit(text, row, bundle.options.unit):
            bundle.problems.append(row.problem(cause))
            row.parts = []
        elif not row.words and _cuts_a_word(text, row.parts[0]):
            bundle.note(row.file, "some spans begin or end inside a word; check the offsets")
    return True


def text_from(rows: list[Entry], bundle: Bundle) -> str:
    """The text that the rows add up to. What lay between them is not known, and becomes spaces."""
    if wordless := [row for row in rows if not row.words]:
        cause = f"the text of “{rows[0].document}” is neither among the files nor in the project"
        bundle.problems.append(wordless[0].problem(cause))
        text = ""
    elif all(row.parts for row in rows):
        text = _at_offsets(rows, bundle)
    else:
        text = _one_after_another(rows)
    if text:
        place_in(text, {}, rows, bundle)
    return text


def _one_after_another(rows: Sequence[Entry]) -> str:
    spans: dict[object, Span] = {}
    pieces = []
    at = 0
    for row in rows:
        if row.identity not in spans:
            spans[row.identity] = (at, at + len(row.words))
            pieces.append(row.words)
            at += len(row.words) + 1
        row.parts = [spans[row.identity]]
    return " ".join(pieces)


def _at_offsets(rows: Sequence[Entry], bundle: Bundle) -> str:
    last = max(rows, key=lambda row: max(end for _, end in row.parts))
    length = max(end for _, end in last.parts)
    if length > sum(len(row.words) for row in rows) + MAX_GAPS:
        bundle.problems.append(last.problem(f"the offset {length} is far past the rows' text"))
        return ""
    letters = [" "] * length
    for row in rows:
        at = 0
        for begin, end in row.parts:
            piece = row.words[at : at + end - begin]
            letters[begin : begin + len(piece)] = piece
            at += end - begin + len(GAP)
    return "".join(letters)


def _misfit(text: str, row: Entry, unit: str) -> str | None:
    if not row.parts and row.words:
        return f"{_quoted(row.words)} is not in the text of “{row.document}”"
    if not row.parts:
        return f"the project has no {unit} {row.number} in “{row.document}”"
    begin, end = row.parts[0][0], max(end for _, end in row.parts)
    if end > len(text):
        return f"the span {begin} to {end} is past the end of the text, which is {len(text)} long"
    words = GAP.join(text[first:last] for first, last in row.parts).strip()
    if row.words and words != row.words.strip():
        return f"the span {begin} to {end} holds {_quoted(words)}, not {_quoted(row.words)}"
    return None


def _quoted(words: str) -> str:
    return "“" + words[:60].replace("\r", "\\r").replace("\n", "\\n") + "”"


def _cuts_a_word(text: str, span: Span) -> bool:
    return any(0 < at < len(text) and text[at - 1 : at + 1].isalpha() for at in span)

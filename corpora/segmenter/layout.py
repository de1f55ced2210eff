"""Paragraphs: which line breaks the author meant, and which only wrap a long line."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from corpora.segmenter.spans import Span, cut

LINE_BREAK = re.compile(r"\r\n|[\n\r\v\x85\u2028]")
BLOCK_BREAK = re.compile(rf"(?>{LINE_BREAK.pattern})[^\S\r\n]*(?:{LINE_BREAK.pattern})|[\f\u2029]")
# A bullet, a number, or a label such as "Subject:" or the speaker in a transcript.
ITEM = re.compile(r"[•◦▪‣]|(?:[-*+]|#{1,6}|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.|[A-Z][\w-]{0,20}:)\s")
FINISHED = re.compile(r"[.!?:…。！？؟।][\"'”’»)\]」』]{0,3}$")
DANGLING = re.compile(r"\b(?:a|an|the|and|or|of|to|in|on|at|by|for|from|with|that|Mrs?\.|Dr\.)$")
MAY_BE_WIDE = re.compile(r"[^\x00-\u10ff]")

NARROWEST_MARGIN = 45
WIDEST_MARGIN = 135
# A full line is within this share of the margin, since wrapping leaves a ragged edge.
SHORTEST_FULL, LONGEST_FULL = 0.85, 1.5


def paragraphs(text: str) -> list[Span]:
    """Blank lines always end a paragraph; other line breaks do unless they wrap a line."""
    whole = Span(0, len(text))
    blocks = [_split(text, block, LINE_BREAK) for block in _split(text, whole, BLOCK_BREAK)]
    contents = [[text[begin:end] for begin, end in block] for block in blocks]
    usual_margin = _proven_margin([pair for lines in contents for pair in pairwise(lines)])
    starts = (
        line.begin
        for block, lines in zip(blocks, contents, strict=True)
        for line, opens in zip(block, _openings(lines, usual_margin), strict=True)
        if opens
    )
    return cut(text, whole, starts)


def _split(text: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    return cut(text, span, (match.end() for match in separator.finditer(text, *span)))


def _openings(lines: list[str], usual_margin: float | None) -> Iterator[bool]:
    """For each line of a block, whether it opens a paragraph."""
    margin = _proven_margin(list(pairwise(lines))) or usual_margin or _apparent_margin(lines)
    is_word_list = all(map(_is_entry, lines))
    # A lone dash or number at the start of a line may have been wrapped there by chance.
    has_items = sum(bool(ITEM.match(line)) for line in lines) > 1
    yield True
    for line, following in pairwise(lines):
        if is_word_list or (has_items and ITEM.match(following)):
            yield True
        else:
            yield not (_runs_on(line, following) or _is_full(line, following, margin))


def _proven_margin(breaks: list[tuple[str, str]]) -> float | None:
    """The width of the lines that stop in mid-sentence, if they are too many for chance."""
    widths = [_width(line) for line, following in breaks if _runs_on(line, following)]
    return median(widths) if len(widths) > len(breaks) / 3 else None


def _apparent_margin(lines: list[str]) -> float | None:
    """Names, capitals and scripts without case hide a running on, but not an even edge."""
    widest = max(map(_width, lines))
    unfinished = [_width(line) for line in lines[:-1] if not FINISHED.search(line)]
    if unfinished and NARROWEST_MARGIN <= widest <= WIDEST_MARGIN:
        return widest if median(unfinished) >= SHORTEST_FULL * widest else None
    return None


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence plainly continues across the break."""
    is_heading = len(line) < NARROWEST_MARGIN and len(following) > WIDEST_MARGIN
    if is_heading or ITEM.match(following):
        return False
    if DANGLING.search(line[-8:]):
        return True
    return following.lstrip("\"'“‘(")[:1].islower() and not FINISHED.search(line[-8:])


def _is_full(line: str, following: str, margin: float | None) -> bool:
    """Whether the next word would hardly have fitted on the line."""
    if margin is None:
        return False
    width = _width(line)
    next_word = following.split(maxsplit=1)[0][:20]
    return SHORTEST_FULL * margin - len(next_word) - 1 <= width <= LONGEST_FULL * margin


def _is_entry(line: str) -> bool:
    return _width(line) < NARROWEST_MARGIN and len(line.split()) <= 2 and not FINISHED.search(line)


def _width(line: str) -> int:
    """Columns on a terminal, where a Chinese character takes two."""
    widths = map(unicodedata.east_asian_width, MAY_BE_WIDE.findall(line))
    return len(line) + sum(width in "WF" for width in widths)

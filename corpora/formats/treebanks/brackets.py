"""Mentions as CoNLL-2012 and CoNLL-U write them: `(7` on the first word and `7)` on the last."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corpora.formats import limits
from corpora.formats.bundle import Bundle
from corpora.formats.sources import BadInput, Problem, SourceChains, Span, Token

# A closing one is sought only from the start of a name, or a long cell would take quadratic time.
BRACKET = re.compile(r"\(([^()|]+)(\))?|(?<![^()|])([^()|]+)\)|\|")
PIECE = re.compile(r"\[([0-9]{1,3})/([0-9]{1,3})\]")
ENTITY_KEYS = ("eid", "grp")


class Cell(NamedTuple):
    """The brackets of tokens `first` to `stop`. An empty node stands on no token."""

    line: int
    first: int
    stop: int
    written: str


class _Mention(NamedTuple):
    entity: str
    first: int
    stop: int


def cells_of(sentences: Iterable[Sequence[Cell]]) -> Iterator[Cell]:
    """The cells that hold brackets, with tokens counted from the start of the document."""
    before = 0
    for cells in sentences:
        for cell in cells:
            if cell.written:
                yield cell._replace(first=before + cell.first, stop=before + cell.stop)
        before += max(cell.stop for cell in cells)


def chains(
    file: str,
    cells: Iterable[Cell],
    tokens: Sequence[Token],
    bundle: Bundle,
    layout: Sequence[str] | None = None,
) -> SourceChains:
    """`layout` names the parts of a CoNLL-U bracket, as in `eid-etype-head`, if the file does."""
    entity_at: dict[Span, str] = {}
    for entity, first, stop in _joined(file, _paired(file, cells, layout), bundle):
        if first == stop:
            bundle.note(file, "mentions of empty nodes were left out, having no words in the text")
        elif entity_at.setdefault((tokens[first].begin, tokens[stop - 1].end), entity) != entity:
            bundle.note(file, "words that are a mention of two entities were kept in the first")
    entities = defaultdict(list)
    for span, entity in sorted(entity_at.items()):
        entities[entity].append(span)
    return SourceChains(file, list(entities.values()))


def _paired(file: str, cells: Iterable[Cell], layout: Sequence[str] | None) -> list[_Mention]:
    """A closing bracket ends the latest open mention of its entity, as in the CoNLL scorer."""
    opened: dict[str, list[Cell]] = defaultdict(list)
    mentions, problems = [], []
    for cell in cells:
        if BRACKET.sub("", cell.written):
            cause = f'"{cell.written[:40]}" is not made of brackets such as (7, 7) and (7)'
            problems.append(Problem(file, cause, cell.line))
        for opening, also_closes, closing in BRACKET.findall(cell.written):
            entity = _entity(opening or closing, layout)
            if opening:
                opened[entity].append(cell)
            if (closing or also_closes) and opened[entity]:
                mentions.append(_Mention(entity, opened[entity].pop().first, cell.stop))
            elif closing:
                cause = f"a mention of entity {entity[:40]} ends here, but none was opened"
                problems.append(Problem(file, cause, cell.line))
        limits.check_problems(problems)
    for entity, unclosed in opened.items():
        cause = f"the mention of entity {entity[:40]} that starts here is never closed"
        problems += [Problem(file, cause, cell.line) for cell in unclosed]
    if problems:
        raise BadInput(problems[: limits.FILE_PROBLEMS])
    return mentions


def _entity(written: str, layout: Sequence[str] | None) -> str:
    if layout is None:
        return written
    parts = written.split("-")
    declared = [part for key, part in zip(layout, parts, strict=False) if key in ENTITY_KEYS]
    numbered = [part for part in parts if any(map(str.isdigit, part))]
    return (declared or numbered or parts)[0]


def _joined(file: str, mentions: Iterable[_Mention], bundle: Bundle) -> Iterator[_Mention]:
    """CorefUD writes the pieces of a discontinuous mention as `e7[1/2]` and `e7[2/2]`."""
    begun: dict[str, list[_Mention]] = defaultdict(list)
    for mention in mentions:
        if not (piece := PIECE.search(mention.entity)):
            yield mention
            continue
        bundle.note(file, "discontinuous mentions were read whole, from first word to last")
        entity = PIECE.sub("", mention.entity)
        first = begun[entity].pop().first if piece[1] != "1" and begun[entity] else mention.first
        begun[entity].append(_Mention(entity, first, mention.stop))
        if piece[1] == piece[2]:
            yield begun[entity].pop()
    for incomplete in begun.values():
        yield from incomplete

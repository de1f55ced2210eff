"""One set of questions for dependencies, trees, or both."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from corpora.formats.sources import Constituent, Span, Syntax
from corpora.syntax.dependencies import Dependencies
from corpora.syntax.tags import part_of_speech
from corpora.syntax.trees import Trees

PAIRS = {"(": ")", "[": "]", "“": "”", '"': '"'}

WRAPPERS = {"", "ROOT", "TOP"}
CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X"}


class Phrase(NamedTuple):
    begin: int
    end: int
    category: str
    content_words: int


class Word(NamedTuple):
    """`pos` is a universal part of speech, and `tag` the parse's own, if it has one."""

    begin: int
    end: int
    pos: str
    tag: str


class Analysis:
    """Answers are in code points of the text and in its order, a phrase before those inside it.

    A parse with both layers gives its subjects from the dependencies and its phrases from the
    trees, since each states these outright.
    """

    def __init__(self, syntax: Syntax, text: str) -> None:
        self._syntax, self._text = syntax, text

    @property
    def has_tags(self) -> bool:
        return any(part_of_speech(token) != "X" for token in self._syntax.tokens)

    def parts_of_speech(self) -> list[Word]:
        return [Word(t.begin, t.end, part_of_speech(t), t.tag) for t in self._syntax.tokens]

    def subjects(self) -> list[Span]:
        return self._tidied((self._dependencies if self._has_relations else self._trees).subjects())

    def predications(self) -> list[tuple[Span, Span]]:
        """Each subject with the noun phrase that a copula or a small clause says of it."""
        if self._has_relations:
            return sorted(self._dependencies.predications())
        return sorted(self._trees.predications(self._text))

    def noun_phrases(self) -> list[Span]:
        """The largest span for each head."""
        layer = self._trees if self._syntax.constituents else self._dependencies
        return self._tidied(layer.noun_phrases())

    def constituents(self) -> list[Constituent]:
        return self._syntax.constituents or self._dependencies.constituents()

    def phrases(self) -> list[Phrase]:
        """The constituents as a person would mark them, each stretch once.

        Dependencies also give the parts of a clause that a tree would have.
        """
        found = [((each.begin, each.end), each.category) for each in self.constituents()]
        if not self._syntax.constituents:
            found += self._dependencies.parts_of_clauses()
        categories: dict[Span, str] = {}
        for span, category in found:
            if category not in WRAPPERS and (tidy := self._tidy(*span)):
                categories.setdefault(tidy, category)
        content = [word.begin for word in self._words if word.pos in CONTENT]
        return [
            Phrase(*span, categories[span], len(_between(content, *span)))
            for span in sorted(categories, key=_outer_first)
        ]

    @cached_property
    def _words(self) -> list[Word]:
        """Without punctuation."""
        return [word for word in self.parts_of_speech() if word.pos != "PUNCT"]

    @cached_property
    def _begins(self) -> list[int]:
        return [word.begin for word in self._words]

    @cached_property
    def _has_relations(self) -> bool:
        return any(token.relation for token in self._syntax.tokens)

    @cached_property
    def _dependencies(self) -> Dependencies:
        return Dependencies(self._syntax)

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self._syntax)

    def _tidied(self, spans: Iterable[Span]) -> list[Span]:
        return sorted({tidy for span in spans if (tidy := self._tidy(*span))}, key=_outer_first)

    def _tidy(self, begin: int, end: int) -> Span | None:
        """As a person would mark it: no punctuation at the edges, unless it ends a pair."""
        inside = _between(self._begins, begin, end)
        if not inside:
            return None
        return self._balanced(self._words[inside[0]].begin, self._words[inside[-1]].end)

    def _balanced(self, begin: int, end: int) -> Span:
        text = self._text
        for opener, closer in PAIRS.items():
            opened, closed = text.count(opener, begin, end), text.count(closer, begin, end)
            is_odd = opener == closer and opened % 2 == 1
            if (is_odd or opened > closed) and text.startswith(closer, end):
                end += 1
            elif (is_odd or opened < closed) and text.endswith(opener, 0, begin):
                begin -= 1
        return begin, end


def _between(offsets: list[int], begin: int, end: int) -> range:
    return range(bisect_left(offsets, begin), bisect_left(offsets, end))


def _outer_first(span: Span) -> Span:
    return span[0], -span[1]

"""One set of questions for dependencies, trees, or both."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from corpora.formats.sources import Constituent, Syntax
from corpora.syntax.dependencies import Dependencies
from corpora.syntax.tags import part_of_speech
from corpora.syntax.trees import Span, Trees

PAIRS = {"(": ")", "[": "]", "“": "”", '"': '"'}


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
        """As a person would mark them: no punctuation at the edges, unless it ends a pair."""
        words = [word for word in self.parts_of_speech() if word.pos != "PUNCT"]
        begins = [word.begin for word in words]
        found = set()
        for begin, end in spans:
            first, stop = bisect_left(begins, begin), bisect_left(begins, end)
            if first < stop:
                found.add(self._balanced(words[first].begin, words[stop - 1].end))
        return sorted(found, key=lambda span: (span[0], -span[1]))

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

"""Subjects and noun phrases in Penn Treebank trees."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from corpora.formats.sources import Constituent, Span, Syntax

NOMINAL = {"NP", "WHNP"}
CLAUSAL = {"VP", "S", "SQ", "SINV"}
COPULA = re.compile(
    r"(?:be|been|being|am|is|are|was|were|['’](?:s|m|re)|became|becom(?:es?|ing)"
    r"|(?:remain|seem|stay|appear)(?:s|ed|ing)?)\b",
    re.IGNORECASE,
)


class Trees:
    def __init__(self, syntax: Syntax) -> None:
        self.phrases = syntax.constituents
        self.children: dict[int | None, list[Constituent]] = defaultdict(list)
        for phrase in self.phrases:
            self.children[phrase.parent].append(phrase)
        self.possessives = [(t.begin, t.end) for t in syntax.tokens if t.tag == "PRP$"]
        self.genitive_ends = {token.end for token in syntax.tokens if token.tag == "POS"}
        self.conjunctions = [token.begin for token in syntax.tokens if token.tag == "CC"]

    def subjects(self) -> list[Span]:
        """Many parsers write no function tags. Then a phrase's position has to tell."""
        tagged = [phrase for phrase in self.phrases if "SBJ" in phrase.functions]
        return [(phrase.begin, phrase.end) for phrase in tagged or self._placed_as_subjects()]

    def noun_phrases(self) -> list[Span]:
        nominal = (phrase for phrase in self.phrases if phrase.category in NOMINAL)
        largest = [(each.begin, each.end) for each in nominal if not self._heads_its_parent(each)]
        return largest + self.possessives

    def predications(self, text: str) -> Iterator[tuple[Span, Span]]:
        for phrase in self.phrases:
            is_attribute = _is_argument(phrase) and self._is_attribute(phrase, text)
            if is_attribute and (subject := self._said_of(phrase)):
                yield (subject.begin, subject.end), (phrase.begin, phrase.end)

    def _is_attribute(self, phrase: Constituent, text: str) -> bool:
        """Without a function tag, it follows a copula or ends a clause that has no verb."""
        if phrase.functions or phrase.parent is None:
            return "PRD" in phrase.functions
        parent, siblings = self.phrases[phrase.parent], self.children[phrase.parent]
        if parent.category == "VP":
            return bool(COPULA.match(text, parent.begin))
        return parent.category == "S" and all(each.category == "NP" for each in siblings)

    def _said_of(self, phrase: Constituent) -> Constituent | None:
        """The nearest noun phrase to the left, in this clause or one that lends it a subject."""
        while phrase.parent is not None and self.phrases[phrase.parent].category in CLAUSAL:
            for sibling in reversed(self.children[phrase.parent]):
                if sibling.end <= phrase.begin and _is_argument(sibling):
                    return sibling
            phrase = self.phrases[phrase.parent]
        return None

    def _placed_as_subjects(self) -> Iterator[Constituent]:
        for index, clause in enumerate(self.phrases):
            children = self.children[index]
            nouns = [child for child in children if child.category == "NP"]
            verbs = [child for child in children if child.category == "VP"]
            if clause.category in ("SQ", "SINV"):
                yield from nouns[:1]
            elif clause.category == "S" and verbs:
                yield from [noun for noun in nouns if noun.end <= verbs[0].begin][-1:]

    def _heads_its_parent(self, phrase: Constituent) -> bool:
        """As "the mayor" does in "the mayor of Ghent". Possessors and conjuncts do not."""
        if phrase.parent is None or self.phrases[phrase.parent].category not in NOMINAL:
            return False
        siblings = self.children[phrase.parent]
        return (
            phrase == siblings[0]
            and phrase.end not in self.genitive_ends
            and not any(self._is_conjoined(*pair) for pair in pairwise(siblings))
        )

    def _is_conjoined(self, left: Constituent, right: Constituent) -> bool:
        places = self.conjunctions
        has_conjunction = bisect_left(places, left.end) < bisect_left(places, right.begin)
        return right.category in NOMINAL and (has_conjunction or left.category == "CONJP")


def _is_argument(phrase: Constituent) -> bool:
    return phrase.label.startswith("NP") and not {"TMP", "ADV", "VOC"} & set(phrase.functions)

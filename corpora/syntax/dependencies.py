"""Phrases projected from dependencies, as Universal Dependencies or spaCy names them.

The two also differ in shape: Universal Dependencies hangs a preposition and a copula below the
noun, and spaCy hangs the noun below them.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from corpora.formats.sources import Constituent, Span, Syntax
from corpora.syntax.tags import part_of_speech

SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass"}
ARGUMENTS = {"nsubj", "nsubjpass", "obj", "dobj", "iobj", "dative", "obl", "pobj", "attr"}
INSIDE_A_NAME_OR_NUMBER = {"compound", "flat", "fixed", "goeswith", "nummod", "det", "quantmod"}
OUTSIDE_A_NOUN_PHRASE = SUBJECTS | {"cop", "aux", "mark", "expl", "parataxis", "discourse"}
OF_A_PREDICATE = {"advcl", "advmod", "obl", "vocative", "dislocated", "ccomp"}
OBJECTS = {"obj", "dobj"}
COMPLEMENTS = {"attr", "oprd", "xcomp"}
BESIDE_A_CLAUSE = {"mark", "cc", "conj", "parataxis", "discourse"}
CATEGORIES = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}


class Dependencies:
    """Words are named by their index. Punctuation is left out, as parsers attach it unevenly."""

    def __init__(self, syntax: Syntax) -> None:
        self.tokens = syntax.tokens
        self.pos = [part_of_speech(token) for token in self.tokens]
        self.relations = [token.relation.partition(":")[0].lower() for token in self.tokens]
        self.words_before = list(accumulate((pos != "PUNCT" for pos in self.pos), initial=0))
        self.children: list[list[int]] = [[] for _ in self.tokens]
        self.top_down = [word for word, token in enumerate(self.tokens) if token.head is None]
        for word, token in enumerate(self.tokens):
            if token.head is not None:
                self.children[token.head].append(word)
        for word in self.top_down:  # grows as it goes
            self.top_down += self.children[word]
        self.subtrees: dict[int, tuple[int, int]] = {}
        for word in reversed(self.top_down):
            self.subtrees[word] = self._reach(word, self.children[word])

    def subjects(self) -> Iterator[Span]:
        for word in self.top_down:
            if self.relations[word] in SUBJECTS:
                is_clause = self.relations[word].startswith("csubj")
                yield self._span(word, self.children[word] if is_clause else self._modifiers(word))

    def noun_phrases(self) -> Iterator[Span]:
        for word in filter(self._heads_a_noun_phrase, self.top_down):
            modifiers = self._modifiers(word)
            yield self._span(word, modifiers)
            # The first conjunct stands for the whole coordination, and is a phrase itself too.
            joined = [m for m in modifiers if m > word and self.relations[m] in ("cc", "conj")]
            if joined and self.relations[word] != "conj":
                yield self._span(word, [each for each in modifiers if each < joined[0]])

    def predications(self) -> Iterator[tuple[Span, Span]]:
        for word in self.top_down:
            if self._is_attribute(word) and (subject := self._said_of(word)) is not None:
                yield (
                    self._span(subject, self._modifiers(subject)),
                    self._span(word, self._modifiers(word)),
                )

    def constituents(self) -> list[Constituent]:
        """One phrase for each head, so flatter than a treebank's: a clause has no VP inside."""
        labels = dict.fromkeys(self.noun_phrases(), "NP")
        for word in self.top_down:
            if label := self._category(word):
                labels.setdefault(self._span(word, self._without_conjunction(word)), label)
        return _nested(labels)

    def parts_of_clauses(self) -> Iterator[tuple[Span, str]]:
        """Each clause without what links it to others, and its predicate.

        "that Ann has left and Bo stayed" has "Ann has left", "has left" and "left".
        """
        for word in filter(self._is_predicate, self.top_down):
            own = [c for c in self.children[word] if self.relations[c] not in BESIDE_A_CLAUSE]
            subjects = [c for c in own if c < word and self.relations[c] in SUBJECTS]
            if subjects:
                yield self._span(word, own), "S"
                yield self._span(word, [c for c in own if c > subjects[-1]]), "VP"
                if self.pos[word] == "VERB":
                    yield self._span(word, [c for c in own if c > word]), "VP"

    def _category(self, word: int) -> str | None:
        below = {self.relations[child] for child in self.children[word]}
        if below & {*SUBJECTS, "expl"}:
            return "S"
        if "cop" in below:
            return "VP"
        if any(map(self._is_preposition, self.children[word])):
            return "PP"
        return CATEGORIES.get(self.pos[word]) if below else None

    def _heads_a_noun_phrase(self, word: int) -> bool:
        if self.pos[word] in ("NOUN", "PROPN", "PRON", "NUM"):
            return self.relations[word] not in INSIDE_A_NAME_OR_NUMBER
        return self.pos[word] in ("ADJ", "DET", "SYM") and self.relations[word] in ARGUMENTS

    def _is_attribute(self, word: int) -> bool:
        return (
            self.pos[word] in ("NOUN", "PROPN", "PRON", "NUM")
            and (self.relations[word] in COMPLEMENTS or self._is_predicate(word))
            and not any(map(self._is_preposition, self.children[word]))
        )

    def _said_of(self, attribute: int) -> int | None:
        """An object comes first: in "Ann calls Bo a fool", the fool is Bo."""
        word: int | None = attribute
        while word is not None:
            for wanted in (OBJECTS, SUBJECTS):
                for child in self.children[word]:
                    if self.relations[child] in wanted:
                        return child
            shares_a_subject = self.relations[word] in {*COMPLEMENTS, "conj"}
            word = self.tokens[word].head if shares_a_subject else None
        return None

    def _is_preposition(self, word: int) -> bool:
        """The possessive 's has the same relation, but belongs to its noun phrase."""
        return self.relations[word] == "case" and self.pos[word] != "PART"

    def _is_predicate(self, word: int) -> bool:
        return any(self.relations[child] in {*SUBJECTS, "cop"} for child in self.children[word])

    def _without_conjunction(self, word: int) -> list[int]:
        """The dependents but for the "and" that joins this word to an earlier one."""
        return [c for c in self.children[word] if not (c < word and self.relations[c] == "cc")]

    def _modifiers(self, noun: int) -> list[int]:
        """The dependents that belong to the noun's phrase, not to a clause or PP that it heads."""
        outside = OUTSIDE_A_NOUN_PHRASE | (OF_A_PREDICATE if self._is_predicate(noun) else set())
        is_conjunct = self.relations[noun] == "conj"
        return [
            child
            for child in self._without_conjunction(noun)
            if self.relations[child] not in outside
            and not self._is_preposition(child)
            and not (self.relations[child] == "conj" and self._is_clause(child))
            and not (is_conjunct and self.relations[child] in ("cc", "conj"))  # spaCy chains them
        ]

    def _is_clause(self, word: int) -> bool:
        return self.pos[word] in ("VERB", "AUX") or self._is_predicate(word)

    def _span(self, head: int, dependents: Iterable[int]) -> Span:
        first, last = self._reach(head, dependents)
        return self.tokens[first].begin, self.tokens[last].end

    def _reach(self, head: int, dependents: Iterable[int]) -> tuple[int, int]:
        """The unbroken run around the head: "A man came who sang" has the phrase "A man"."""
        first = last = head
        for child in sorted(dependents, key=lambda child: abs(child - head)):
            begin, end = self.subtrees[child]
            if self.pos[child] == "PUNCT":
                continue
            if end < first and self.words_before[end + 1] == self.words_before[first]:
                first = begin
            elif begin > last and self.words_before[last + 1] == self.words_before[begin]:
                last = end
        return first, last


def _nested(labels: dict[Span, str]) -> list[Constituent]:
    phrases: list[Constituent] = []
    around: list[int] = []
    for begin, end in sorted(labels, key=lambda span: (span[0], -span[1])):
        while around and phrases[around[-1]].end < end:
            around.pop()
        phrases.append(Constituent(begin, end, labels[begin, end], around[-1] if around else None))
        around.append(len(phrases) - 1)
    return phrases

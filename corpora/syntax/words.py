"""What the words alone tell about a span, which is the same for every kind of parse."""

from bisect import bisect_left
from itertools import pairwise

from corpora.formats.sources import Syntax
from corpora.syntax.tags import part_of_speech

NOMINAL = {"NOUN", "PROPN", "PRON", "NUM"}
FINITE_TAGS = {"VBD", "VBP", "VBZ", "MD"}
GENITIVES = {"'s", "’s", "'", "’"}
POSSESSIVE_PRONOUNS = {"my", "your", "his", "her", "its", "our", "their", "whose"}
AFTER_THE_HEAD = {"ADP", "SCONJ", "CCONJ", "DET", "PRON", "VERB", "AUX", "ADV", "PART"}
BREAKS = set(",;:([—–")


class Words:
    """Words are named by their index."""

    def __init__(self, syntax: Syntax, text: str) -> None:
        self.tokens = syntax.tokens
        self.pos = [part_of_speech(token) for token in self.tokens]
        self.forms = [text[token.begin : token.end].lower() for token in self.tokens]
        self._begins = [token.begin for token in self.tokens]
        openers = (bisect_left(self._begins, begin) for begin, _ in syntax.sentences)
        self._sentence_stops = sorted({0, *openers, len(self.tokens)})

    def sentences(self) -> list[range]:
        return [range(*bounds) for bounds in pairwise(self._sentence_stops)]

    def within(self, begin: int, end: int) -> range:
        return range(bisect_left(self._begins, begin), bisect_left(self._begins, end))

    def after(self, word: int) -> range:
        """The rest of the sentence."""
        stop = bisect_left(self._sentence_stops, word + 1)
        return range(word + 1, self._sentence_stops[stop])

    def before(self, word: int) -> range:
        """The sentence so far, from the nearest word backwards."""
        stop = bisect_left(self._sentence_stops, word + 1)
        return range(word - 1, self._sentence_stops[stop - 1] - 1, -1)

    def head(self, span: range) -> int | None:
        """The last noun before any postmodifier: "mayor" in "Ghent's new mayor since May"."""
        head = None
        for word in span:
            if self.is_genitive(word):
                head = head if word == span[-1] else None
            elif self.is_possessive(word) and head is None and word != span[-1]:
                continue
            elif head is not None and self._follows_a_head(word):
                break
            elif self.pos[word] in NOMINAL and not self._numbers(head, word):
                head = word
        return head

    def is_genitive(self, word: int) -> bool:
        """The 's of "Ann's dog", but not that of "Ann's here"."""
        return self.forms[word] in GENITIVES and self.pos[word] == "PART"

    def is_possessive(self, word: int) -> bool:
        return self.forms[word] in POSSESSIVE_PRONOUNS or self.is_genitive(word)

    def is_plural(self, word: int) -> bool:
        token = self.tokens[word]
        return token.tag in ("NNS", "NNPS") or "Number=Plur" in token.features

    def is_finite(self, word: int) -> bool:
        token = self.tokens[word]
        return token.tag in FINITE_TAGS or "VerbForm=Fin" in token.features

    def is_relative(self, word: int) -> bool:
        """Or interrogative: Penn tags do not tell the two apart."""
        token = self.tokens[word]
        return token.tag in ("WP", "WDT", "WP$") or any(
            kind in token.features for kind in ("PronType=Rel", "PronType=Int")
        )

    def _follows_a_head(self, word: int) -> bool:
        if self.forms[word - 1] == "-":  # a city-owned bus
            return False
        if self.pos[word] == "PROPN" and self.pos[word - 1] == "NOUN":
            return self.is_plural(word - 1)  # the people Ann met
        return self.pos[word] in AFTER_THE_HEAD or self.forms[word] in BREAKS

    def _numbers(self, noun: int | None, word: int) -> bool:
        """As in "Apollo 11"."""
        return noun is not None and self.pos[word] == "NUM" and self.pos[noun] != "NUM"

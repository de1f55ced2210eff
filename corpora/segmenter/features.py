"""What the model sees of each token. Any change here needs a newly trained model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from corpora.segmenter.lexicon import FUNCTION_WORDS, word_class, word_set

FINITE = word_set("be have do modal past said verb verb-s say say-s")
MAYBE_FINITE = word_set("-ed verb? verb?-s 's")
NON_FINITE = word_set("-ing participle been being having")
VERB_STRENGTH = {
    kind: strength
    for strength, kinds in enumerate([NON_FINITE, MAYBE_FINITE, FINITE], start=1)
    for kind in kinds
}
BEFORE_NOUN = word_set("article possessive adjective of preposition")
PAUSES = word_set(", ; : ( ) dash stop")
LINKS = word_set("coordinator contrast subordinator relative question that temporal as")
BARRIERS = PAUSES | LINKS
NOMINAL = word_set("""
    article possessive determiner quantifier name number noun adjective word plural compound nominal
""")

LONGEST_WORD = 24
STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
UNSAFE = re.compile("[\0\ud800-\udfff]")  # CRFsuite takes C strings in UTF-8


class Word(NamedTuple):
    form: str
    kind: str
    suffix: str
    shape: str


EDGE = Word("|", "|", "|", "|")  # what lies beyond either end of the sentence


def describe(tokens: Sequence[str], wanted: Iterable[int]) -> Iterator[list[str]]:
    """The features of the wanted tokens of a sentence. In their names, w is a form and k a kind."""
    words = _words(tokens)
    kinds = [word.kind for word in words]
    behind = ["|", *_verb_scan(kinds)]
    ahead = [*reversed(_verb_scan(kinds[::-1])), "|"]
    before = _outlines(kinds)
    after = _outlines(kinds[::-1])[::-1]
    padded = [EDGE, EDGE, EDGE, *words, EDGE, EDGE, EDGE]
    for index in wanted:
        previous, word = padded[index + 2], words[index]
        back, front = behind[index], ahead[index + 1]
        left, right = before[index], after[index]
        yield [
            *_window_features(*padded[index : index + 7]),
            f"back={back}",
            f"back,k={back} {word.kind}",
            f"k,front={word.kind} {front}",
            f"w,front={word.form} {front}",
            f"back,k,front={back[:1]} {previous.kind} {word.kind} {front[:1]}",
            f"left,k={left} {word.kind}",
            f"k,right={word.kind} {right}",
            f"k-1,k,right={previous.kind} {word.kind} {right}",
        ]


def _window_features(
    l3: Word, l2: Word, l1: Word, w: Word, r1: Word, r2: Word, r3: Word
) -> list[str]:
    """Features of the word `w` and the three words to its left and right."""
    return [
        f"w={w.form}",
        f"w-1={l1.form}",
        f"w-2={l2.form}",
        f"w+1={r1.form}",
        f"w+2={r2.form}",
        f"w-1,w={l1.form} {w.form}",
        f"w,w+1={w.form} {r1.form}",
        f"s={w.suffix}",
        f"s-1={l1.suffix}",
        f"s+1={r1.suffix}",
        f"shapes={l1.shape}{w.shape}{r1.shape}",
        f"k={w.kind}",
        f"k-3,k-2={l3.kind} {l2.kind}",
        f"k-2,k-1={l2.kind} {l1.kind}",
        f"k-1,k={l1.kind} {w.kind}",
        f"k,k+1={w.kind} {r1.kind}",
        f"k+1,k+2={r1.kind} {r2.kind}",
        f"k+2,k+3={r2.kind} {r3.kind}",
        f"k-2,k-1,k={l2.kind} {l1.kind} {w.kind}",
        f"k-1,k,k+1={l1.kind} {w.kind} {r1.kind}",
        f"k,k+1,k+2={w.kind} {r1.kind} {r2.kind}",
        f"k-1,w={l1.kind} {w.form}",
        f"w-1,k={l1.form} {w.kind}",
        f"w,k+1={w.form} {r1.kind}",
    ]


def _words(tokens: Sequence[str]) -> list[Word]:
    words = [EDGE]
    for token in tokens:
        previous = words[-1].kind
        word = _word(token[:LONGEST_WORD], opening=previous in ("|", "quote"))
        if word.kind in VERB_STRENGTH:
            word = _in_context(word, previous)
        elif word.kind in ("word", "plural") and _is_subject_of(word, words[-1]):
            word = word._replace(kind="verb")
        words.append(word)
    return words[1:]


@lru_cache(maxsize=50_000)
def _word(token: str, *, opening: bool) -> Word:
    form = UNSAFE.sub("?", token.lower().translate(STRAIGHT_QUOTES))
    capital = token[0].isupper()
    kind = word_class(form, capitalised=capital and not opening)
    shape = "X" if capital else "x" if form[0].isalpha() else "9" if form[0].isdigit() else form[0]
    return Word("0" if kind == "number" else form, kind, form[-3:], shape)


def _is_subject_of(word: Word, previous: Word) -> bool:
    """Finds verbs that no list has: "they graze", "it rains"."""
    return previous.kind == "subject" or (previous.form == "it" and word.kind == "plural")


def _in_context(word: Word, previous: str) -> Word:
    """Settle a possible verb by the word before it: "the change", "to change", "we change"."""
    if previous == "to" and word.kind in ("verb", "verb?", "say", "have", "do", "been"):
        return word._replace(kind="infinitive")
    if word.form in FUNCTION_WORDS:
        return word
    if word.kind == "'s":
        is_verb = previous in ("subject", "pronoun", "that", "there", "question", "relative")
        return word._replace(kind="be" if is_verb else "possessive")
    if previous in ("article", "possessive", "adjective"):
        return word._replace(kind="nominal")
    if word.kind in MAYBE_FINITE and previous in ("subject", "pronoun", "relative"):
        return word._replace(kind="past" if word.kind == "-ed" else "verb")
    if word.kind in ("verb?", "verb?-s") and previous in BEFORE_NOUN:
        return word._replace(kind="nominal")
    return word


def _verb_scan(kinds: Sequence[str]) -> list[str]:
    """For each word, the strongest verb since the last pause or link, then that barrier."""
    states = []
    strength, barrier = 0, "|"
    for kind in kinds:
        if kind in BARRIERS:
            states.append(f"{strength}!{kind}")
            strength, barrier = 0, kind
            continue
        if kind in VERB_STRENGTH:
            strength = max(strength, VERB_STRENGTH[kind])
        states.append(f"{strength}{barrier}")
    return states


def _outlines(kinds: Sequence[str]) -> list[str]:
    """For each word, the two phrases before it, with a whole noun phrase counted as one."""
    outlines = []
    far, near = "|", "|"
    for kind in kinds:
        outlines.append(f"{far} {near}")
        phrase = "N" if kind in NOMINAL else "V" if kind in FINITE else kind
        if phrase != near and kind not in ("adverb", "quote"):
            far, near = near, phrase
    return outlines

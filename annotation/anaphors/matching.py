"""Find a determiner, perhaps modifiers, and one of some nouns in a text. No parse is needed."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from corpora.syntax.analysis import Word

MAX_MODIFIERS = 3
# One line break may lie inside a phrase, but not the two that end a paragraph.
GAP = r"(?=\s)[^\S\n]*\n?[^\S\n]*"
WORD = r"\w+(?:[-'’.]\w+)*"
NEXT_WORD = re.compile(rf"(?P<comma>,)?{GAP}[\"“]?(?P<word>{WORD})[\"”]?")
NEVER_MODIFY = re.compile(
    r"a|an|the|this|that|these|those|some|any|no|every|each|another|such|what|which|who|whose"
    r"|my|your|his|her|its|our|their|i|you|he|she|it|we|they|there|not|if|when|because|than|as"
    r"|about|after|against|at|before|beyond|by|for|from|in|into|of|on|over|through|to|under"
    r"|upon|with|within|without|is|was|are|were|be|been|being|has|had|have|did|do|can|could|may"
    r"|might|must|shall|should|will|would|became|gave|made|took|left|seemed"
    r"|.*['’](?:s|t|ll|d)"  # in "this week's decision", "this" goes with "week"
    r"|(?!news$).*[^suic]s"  # in "this gives reason to hope", it is a pronoun
)
JOINERS = ("and", "or", "but", "yet")
PERIODICAL = re.compile(
    r"\b(?:magazine|journal|newsletter|subscri\w+|editor\w*|articles?|pages?)\b", re.I
)
CLEFT = re.compile(r"\bit(?:\s+is|\s+was|['’]s)\s+(?:\w+\s+){0,2}$", re.I)
REACH = 60


class Match(NamedTuple):
    """`doubt` says why it is probably no anaphor, or is empty."""

    begin: int
    end: int
    noun: str
    doubt: str


def matches(text: str, determiners: Collection[str], nouns: Collection[str]) -> Iterator[Match]:
    """In the order of the text. `nouns` are in lower case."""
    opener = re.compile(rf"\b(?:{'|'.join(map(re.escape, determiners))})\b", re.I)
    for determiner in opener.finditer(text):
        words = list(_words_after(text, determiner.end()))
        forms = [word["word"].lower() for word in words]
        heads = [n for n, form in enumerate(forms) if form in nouns]
        if not heads:
            continue
        # Of "this policy decision issue", the last noun is the head.
        head = next(n for n in heads if n + 1 not in heads or words[n + 1]["comma"])
        if _can_modify(forms[:head]) and not (words[0]["comma"] or words[head]["comma"]):
            begin, end = determiner.start(), words[head].end("word")
            yield Match(begin, end, forms[head], _doubt(text, begin, end, forms[head]))


def reconsidered(match: Match, text: str, words: Sequence[Word]) -> Match:
    """The match with any doubt that parts of speech raise. A parse never removes a match."""
    inside = [word for word in words if match.begin <= word.begin < match.end]
    if match.doubt or not inside:
        return match
    if inside[-1].pos in ("VERB", "AUX") or any(w.tag in ("VBZ", "VBD") for w in inside):
        return match._replace(doubt="may not be one noun phrase")
    if any(w.begin == match.end + 1 and w.pos == "NOUN" and text[match.end] == " " for w in words):
        return match._replace(doubt="may be part of a compound")
    return match


def _words_after(text: str, position: int) -> Iterator[re.Match[str]]:
    for _ in range(MAX_MODIFIERS + 1):
        if not (word := NEXT_WORD.match(text, position)):
            return
        yield word
        position = word.end()


def _can_modify(forms: Sequence[str]) -> bool:
    dangles = bool(forms) and (forms[0] in JOINERS or forms[-1] in JOINERS)
    return not dangles and not any(map(NEVER_MODIFY.fullmatch, forms))


def _doubt(text: str, begin: int, end: int, noun: str) -> str:
    following = NEXT_WORD.match(text, end)
    word = following["word"].lower() if following and not following["comma"] else ""
    nearby = text[max(begin - REACH, 0) : end + REACH]
    if noun == "issue" and PERIODICAL.search(nearby):
        return "may be a publication"
    # "It is for this reason that" is a cleft, and its anaphor is a true one.
    is_cleft = CLEFT.search(text, max(begin - REACH, 0), begin)
    if word in ("of", "whether") or (word == "that" and not is_cleft):
        return f"“{word}” may spell it out"
    if text[end : end + 2].lstrip().startswith(":"):
        return "may point ahead"
    return ""

"""Whether a text is in a language that the English clause model cannot read."""

import re
import unicodedata
from itertools import pairwise

from corpora.segmenter.lexicon import FUNCTION_WORDS, word_set

WORD = re.compile(r"[^\W\d_]+")
SAMPLE_CHARACTERS = 100_000
NOT_LATIN = re.compile("[^\0-\u036f]")

# Frequent in German, French, Spanish, Italian, Portuguese, Dutch, Swedish, Danish, Polish, Czech,
# Finnish, Turkish or Indonesian, and rare in English.
FOREIGN_WORDS = word_set("""
    der die das den dem des ein eine einen einem einer und ist sind nicht ich du er sie es wir ihr
    mit von zu zum zur auf für im aus bei nach sich auch dass weil wenn aber oder wie wird werden
    wurde hat haben habe sehr noch nur über mein kein heute
    le la les un une de et est sont il elle ils je tu nous vous ne pas que qui qu dans sur avec
    pour au aux ce cette ces se sa ses mais ou où à été était très parce suis
    el los las una del y en por para con su sus lo como más pero porque muy está están fue yo mi
    di che è gli della nel sono anche perché não uma os da em são mais ao
    het een van niet dat op zijn voor ik hij omdat ook
    och att det som är på inte av jag og ikke jeg til
    się nie na jest że je jsem ja ei että oli mutta bir ve bu için yang dan tidak untuk dengan ini
""")
# Too common in those languages to speak for English.
SHARED_WORDS = word_set("a i in an on no so me as is was will do to am also her")
ENGLISH_WORDS = FUNCTION_WORDS - SHARED_WORDS
NAME_PARTICLES = word_set("de del della di da du la le van von der den y el")


def is_foreign(text: str) -> bool:
    """True only on evidence of another language: a heading or a list has none either way."""
    words = WORD.findall(unicodedata.normalize("NFC", text[:SAMPLE_CHARACTERS]))
    return _in_another_script(words) or _in_other_words(words)


def _in_another_script(words: list[str]) -> bool:
    letters = "".join(words)
    return len(NOT_LATIN.findall(letters)) > len(letters) / 2


def _in_other_words(words: list[str]) -> bool:
    listed = [word.lower() for word, following in pairwise([*words, ""]) if _tells(word, following)]
    accented = [word for word in words if word.islower() and not word.isascii()]
    evidence = listed + [word for word in accented if word not in FOREIGN_WORDS]
    # English borrows accented words, so on their own it takes many.
    if len(set(evidence)) < (2 if listed else 8):
        return False
    english = sum(word.lower() in ENGLISH_WORDS for word in words)
    return len(evidence) > max(2 * english, len(words) / 8)


def _tells(word: str, following: str) -> bool:
    """Whether this is a foreign word outside a name like "Los Angeles" or "Rio de Janeiro"."""
    if word.lower() not in FOREIGN_WORDS or word.isupper():
        return False
    return following.islower() or (word.islower() and word not in NAME_PARTICLES)

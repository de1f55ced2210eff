"""Match the words of a query. Python does it, because databases differ on letter case."""

import re
import unicodedata

LETTER = r"[^\W_]"
TYPOGRAPHY = str.maketrans("‘’“”„", '\'\'"""')


class Words:
    """Whole words and "quoted phrases", all of which must occur. A * leaves an end open."""

    def __init__(self, query: str) -> None:
        found = re.findall(r'"([^"]+)"|(\S+)', _folded(query))
        terms = [(phrase or word).strip() for phrase, word in found]
        self._patterns = [_pattern(term) for term in terms if term]
        self._parts = [part for term in terms for part in term.strip("*").split()]

    def may_be_in(self, document: str) -> bool:
        """A quick test that rules out most documents."""
        folded = _folded(document)
        return all(part in folded for part in self._parts)

    def are_in(self, text: str) -> bool:
        folded = _folded(text)
        return all(pattern.search(folded) for pattern in self._patterns)


def _pattern(term: str) -> re.Pattern[str]:
    body = r"\s+".join(map(re.escape, (term.strip("*") or term).split()))
    start = f"(?<!{LETTER})" if term[0].isalnum() else ""
    end = f"(?!{LETTER})" if term[-1].isalnum() else ""
    return re.compile(start + body + end)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).casefold().translate(TYPOGRAPHY)

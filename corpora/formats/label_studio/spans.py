"""Where a span that a browser counted lies in the text."""

import re
from bisect import bisect_left

from corpora.formats.label_studio.tasks import Answer, Malformed

# What may be counted differently: JavaScript takes an emoji for two, and a page CRLF for one.
UNEVEN = re.compile("[\U00010000-\U0010ffff]|\r\n")
IGNORED_IN_QUOTES = re.compile(r"\s+|\\n")


class Ruler:
    """Tries each way of counting, and takes the first under which a span has its quoted words."""

    def __init__(self, text: str) -> None:
        self.text = text
        uneven = list(UNEVEN.finditer(text))
        ways = [(0, 0), (1, 0), (0, -1), (1, -1)] if uneven else [(0, 0)]
        self._ways = [_steps(uneven, wide, line_end) for wide, line_end in ways]

    def locate(self, answer: Answer, span: tuple[int, int]) -> tuple[int, int]:
        """Code points, without the white space that a mouse picks up at the edges."""
        for positions, surpluses in self._ways:
            begin, end = (at - surpluses[bisect_left(positions, at)] for at in span)
            words = self.text[begin:end]
            fits = 0 <= begin < end <= len(self.text) and words.strip()
            if fits and (answer.quote is None or _bare(words) == _bare(answer.quote)):
                return end - len(words.lstrip()), begin + len(words.rstrip())
        raise Malformed(f"the span {span[0]} to {span[1]} {self._fault(answer, *span)}")

    def _fault(self, answer: Answer, begin: int, end: int) -> str:
        if end > len(self.text):
            return f"is past the end of the text, at {len(self.text)}"
        if begin < 0 or not self.text[begin:end].strip():
            return "holds no words"
        return f'is "{self.text[begin:end][:60]}" in the text, not "{(answer.quote or "")[:60]}"'


def _steps(uneven: list[re.Match[str]], wide: int, line_end: int) -> tuple[list[int], list[int]]:
    """Where each uneven character is by this count, and how far ahead the count is after it."""
    positions, surpluses = [], [0]
    for match in uneven:
        positions.append(match.start() + surpluses[-1])
        surpluses.append(surpluses[-1] + (line_end if match[0] == "\r\n" else wide))
    return positions, surpluses


def _bare(words: str) -> str:
    return IGNORED_IN_QUOTES.sub("", words)

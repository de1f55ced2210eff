"""The labels of one field, and the questions that their spellings raise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import permutations

from agreement.standalone.options import Options
from corpora.formats.any_table.annotators import is_short_for
from corpora.formats.any_table.labels import SPANS, label_key, missing_keys, pieces, tidy
from corpora.formats.bundle import listing
from corpora.formats.sources import Answers
from corpora.formats.tables.cells import as_number

DOUBTFUL_MARKS = {"-", "--", "–", "—", "?", "??", ".", "*", "n.a.", "missing", "-99", "-999"}
DOUBTFUL_AMONG_NUMBERS = {"none", "nil", "x", "skip", "skipped"}
MOST_COMPARED = 300

Doubt = tuple[str, Answers]


class Vocabulary:
    """Reads the labels of one field, and remembers how they were spelt and by whom."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._recoded = {self._plain(old): new for old, new in options.recode.items()}
        self.order = [*map(self.key, options.order)]
        self._missing = missing_keys(options.reading.missing) - {*map(label_key, options.order)}
        self._keys: dict[str, str] = {}
        self._marks: Counter[str] = Counter()
        self._users: dict[str, set[str]] = defaultdict(set)
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)

    def key(self, cell: str) -> str:
        return self._plain(self._recoded.get(self._plain(cell), cell))

    def _plain(self, cell: str) -> str:
        return label_key(cell, self.options.values)

    def peek(self, cell: str) -> str:
        """Read without remembering, so that a model's labels change no figure of the people."""
        if (key := self._keys.get(cell)) is None:
            key = self._keys[cell] = "" if label_key(cell) in self._missing else self.key(cell)
        return key

    def read(self, cell: str, who: str, times: int) -> str | None:
        if key := self.peek(cell):
            self.spellings[key][cell] += times
            self._users[key].add(who)
            return key
        if cell:
            self._marks[cell] += times
        return None

    def members(self, key: str) -> list[str]:
        """The labels in a set, each in its commonest spelling."""
        return [self._spelt[self.key(piece)] for piece in self._pieces(key)]

    @cached_property
    def holds_sets(self) -> bool:
        """Words that only ever come together, as in `Food, drink`, are one label."""
        if self.options.values:
            return self.options.values == "sets"
        sets = Counter(label for key in self.spellings for label in set(self.members(key)))
        return any(count > 1 for count in sets.values())

    @cached_property
    def _spelt(self) -> dict[str, str]:
        rarest_first = sorted(self.spellings, key=lambda key: self.spellings[key].total())
        return {self.key(piece): piece for key in rarest_first for piece in self._pieces(key)}

    def _pieces(self, key: str) -> list[str]:
        cell = tidy(self._shown(key))
        cell = self._recoded.get(self._plain(cell), cell)
        is_one = SPANS.match(cell) or (self.options.values != "sets" and _is_number(cell))
        return [cell] if is_one else pieces(cell)

    def notes(self, field: str) -> Iterator[str]:
        shown = [*map(self._shown, sorted(self.spellings))]
        labels = sorted(self._spelt.values()) if self.holds_sets else shown
        yield f"Labels in {field}: {listing(labels, 12)}."
        merged = [spellings for spellings in self.spellings.values() if len(spellings) > 1]
        for spellings in merged[:12]:
            yield f"Read as one label: {_quoted(spellings)}."
        for mark, count in self._marks.items():
            yield f"“{mark}” is read as no label ({count:,}×). To count it, give --missing ''."

    def doubts(self) -> Iterator[Doubt]:
        """What the user has to settle before the figures can be right."""
        if self.options.reading.missing is None and (marks := self._doubtful_marks()):
            answers = {
                "It means no label": {"missing": [*self._marks, *marks]},
                "It is a label": {"missing": [*self._marks] or [""]},
            }
            yield f"{_quoted(marks)} may be a label or mean that there is none", answers
        if not self.options.values:
            yield from self._doubtful_values()
            yield from self._abbreviations()

    def _doubtful_marks(self) -> list[str]:
        labels = self.spellings.keys() - {*self.order}
        marks = labels & DOUBTFUL_MARKS - ({"-", "–", "--", "?"} if "+" in labels else set())
        words = {label for label in labels - marks if not all(map(_is_number, pieces(label)))}
        uses = {label: spellings.total() for label, spellings in self.spellings.items()}
        is_stray = 20 * sum(map(uses.__getitem__, words)) <= sum(uses.values())
        if (words <= DOUBTFUL_AMONG_NUMBERS or is_stray) and len(words) < len(labels - marks):
            marks |= words
        elif "None" in self.spellings.get(
            "none", ()
        ):  # Python's word, among labels in another case
            others = [self._shown(label) for label in words - {"none"}]
            marks |= {"none"} if others and not any(map(str.istitle, others)) else set()
        return sorted(map(self._shown, marks))

    def _doubtful_values(self) -> Iterator[Doubt]:
        written = [[*map(tidy, spellings)] for spellings in self.spellings.values()]
        for key, spellings in zip(self.spellings, written, strict=True):
            decimals = {each.replace(",", ".").partition(".")[2] for each in spellings}
            if _is_number(key) and "." in key and len(decimals) > 1:
                answers = {
                    "They are one number": {"values": "numbers"},
                    "They are two codes": {"values": "text"},
                }
                yield f"{_quoted(spellings)} may be one label or two", answers
                return
        pairs = {tuple(s.split(",")) for own in written for s in own if re.fullmatch(r"\d+,\d+", s)}
        if turned := sorted(pair for pair in pairs if pair[::-1] in pairs - {pair}):
            answers = {
                "They are decimals": {"values": "numbers"},
                "They are sets": {"values": "sets"},
            }
            yield f"{_quoted(map(','.join, turned[:2]))} may be two numbers or one set", answers
        elif len(written) == 1 and len({tuple(pieces(each.casefold())) for each in written[0]}) > 1:
            answers = {"The order counts": {"values": "text"}, "It does not": {"values": "sets"}}
            yield f"{_quoted(written[0][:2])} may be two rankings or one set", answers

    def _abbreviations(self) -> Iterator[Doubt]:
        """`pos` and `positive`, or `y` and `yes`, where nobody uses both."""
        common = sorted(self.spellings, key=lambda label: -self.spellings[label].total())
        pairs = [
            (short, long)
            for short, long in permutations(common[:MOST_COMPARED], 2)
            if is_short_for(short, long) and self._users[short].isdisjoint(self._users[long])
        ]
        # One such pair among few annotators' rare labels is chance, as with `A` and `ADV`.
        counted = sum(
            self.spellings[label].total() for label in {x for pair in pairs for x in pair}
        )
        if pairs and 10 * counted >= sum(each.total() for each in self.spellings.values()):
            recode = [f"{self._shown(short)}={self._shown(long)}" for short, long in pairs]
            recode += [f"{old}={new}" for old, new in self.options.recode.items()]
            answers: Answers = {
                "They are one label": {"recode": recode},
                "They differ": {"values": "text"},
            }
            short, long = map(self._shown, pairs[0])
            yield f"some annotators write “{short}” and others “{long}”", answers

    def _shown(self, key: str) -> str:
        return self.spellings[key].most_common(1)[0][0]


def _is_number(label: str) -> bool:
    return as_number(label) is not None


def _quoted(labels: Iterable[str]) -> str:
    return ", ".join(f"“{label}”" for label in labels)

"""How well `segment` finds the clause starts of an annotated corpus."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import process_time
from typing import NamedTuple

from corpora.segmenter import Segmentation, Span, segment, tokens
from corpora.segmenter.clauses import can_start_clause
from corpora.segmenter.lexicon import word_class

WORD = re.compile(r"\w+")
# What a clause may begin with, and the word classes of each.
OPENINGS = {
    "and, or, but": "coordinator contrast",
    "a participle": "-ing -ed participle being having",
    "that, a relative or a wh-word": "that relative question",
    "a subordinator": "subordinator temporal as",
    "a pronoun or an article": "subject pronoun article",
}
OPENING_OF = {kind: opening for opening, kinds in OPENINGS.items() for kind in kinds.split()}


class Example(NamedTuple):
    """A document with the clauses that the corpus gives it: at least one, in order."""

    text: str
    clauses: list[Span]
    genre: str = ""


@dataclass
class Score:
    correct: int = 0
    found: int = 0
    expected: int = 0

    def count(self, *, is_found: bool, is_expected: bool) -> None:
        self.correct += is_found and is_expected
        self.found += is_found
        self.expected += is_expected

    @property
    def precision(self) -> float:
        return self.correct / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.expected, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.found + self.expected, 1)

    def __str__(self) -> str:
        return (
            f"precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f} "
            f"on {self.expected:,} clause starts; {self.expected - self.correct:,} missed, "
            f"{self.found - self.correct:,} spurious"
        )


@dataclass
class Evaluation:
    tokens_per_second: float
    overall: Score = field(default_factory=Score)
    by_place: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    by_genre: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))

    def __str__(self) -> str:
        lines = [f"{self.overall}; {self.tokens_per_second:,.0f} tokens a second"]
        for title, scores in ("By place", self.by_place), ("By genre", self.by_genre):
            lines += ["", title, *(f"  {name}: {scores[name]}" for name in sorted(scores))]
        return "\n".join(lines)


def hold_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """The documents to train on, and every fifth one, from the first, to measure on."""
    return [example for index, example in enumerate(examples) if index % 5], list(examples[::5])


def evaluate(examples: Sequence[Example], model: Path) -> Evaluation:
    started = process_time()
    results = [segment(example.text, model=model) for example in examples]
    seconds = process_time() - started
    token_count = sum(len(tokens(example.text)) for example in examples)
    evaluation = Evaluation(token_count / seconds if seconds else 0)
    for example, result in zip(examples, results, strict=True):
        genre = evaluation.by_genre[example.genre or "none"]
        for place, is_found, is_expected in _starts(example, result):
            for score in evaluation.overall, evaluation.by_place[place], genre:
                score.count(is_found=is_found, is_expected=is_expected)
    return evaluation


def _starts(example: Example, result: Segmentation) -> Iterator[tuple[str, bool, bool]]:
    """Compare exact offsets, without the document's first start and its unannotated tail."""
    scored = range(example.clauses[0].begin + 1, example.clauses[-1].end)
    expected = {clause.begin for clause in example.clauses if clause.begin in scored}
    found = {clause.begin for clause in result.clauses[1:] if clause.begin in scored}
    sentences = {sentence.begin for sentence in result.sentences}
    for offset in expected | found:
        place = "a sentence start" if offset in sentences else _place(example.text, offset)
        yield place, offset in found, offset in expected


def _place(text: str, offset: int) -> str:
    """What kind of place in a sentence this is."""
    if not can_start_clause(text, offset):
        return "no possible start"
    if not (word := WORD.match(text, offset)):
        return "before a bracket, a quotation mark or a symbol"
    kind = word_class(word[0].lower(), capitalised=False)
    return f"before {OPENING_OF.get(kind, 'another word')}"

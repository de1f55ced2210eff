"""One difference as the adjudicator sees it: in its context, with a key for each option."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from agreement.adjudication.alignment import SPARE_KEYS
from agreement.adjudication.chain_text import Bracket, Piece, colour, pieces, widened
from agreement.differences import Kind, Option, Question
from agreement.differences.rivals import extent
from annotation.schemes.kinds.chains import ATTRIBUTE, HEAD, Place

CONTEXT_REACH, LINE_REACH = 550, 28
LINES = 3


@dataclass(frozen=True)
class Sample:
    """A few mentions of a chain, each in a line of its context."""

    lines: list[list[Piece]]
    more: int


@dataclass(frozen=True)
class Choice:
    option: Option
    keys: list[str]
    names: list[str]
    colour: int
    marks: list[Piece]
    chain: Sample


@dataclass(frozen=True)
class QuestionCard:
    question: Question
    text: str
    names: Sequence[str]

    @cached_property
    def choices(self) -> list[Choice]:
        """A digit always sides with the same annotator. Nobody's choice gets a letter."""
        spare = iter(SPARE_KEYS)
        options = sorted(
            self.question.options, key=lambda o: (not o.chosen_by, o.chosen_by, o.verdict.name)
        )
        return [
            Choice(
                option,
                self._digits(option) or [next(spare, "")],
                [self.names[each] for each in option.chosen_by],
                colour(number),
                self._marks(option),
                self._sample(option.chain, colour(number)),
            )
            for number, option in enumerate(options, 1)
        ]

    @property
    def subject(self) -> Sample | None:
        """The mentions that are asked about, unless the options show them."""
        if any(option.marks for option in self.question.options):
            return None
        return self._sample(self.question.subject, 0, is_subject=True)

    @property
    def context(self) -> list[Piece]:
        asked = self.question.subject
        labels: dict[Place, list[Choice]] = {}
        for choice in self.choices:
            for place in choice.option.chain:
                labels.setdefault(place, []).append(choice)
        brackets = [Bracket(place, "?", is_subject=True) for place in asked] + [
            Bracket(place, ",".join(each.keys[0].upper() for each in having), having[0].colour)
            for place, having in labels.items()
            if place not in asked
        ]
        return list(pieces(self.text, widened(self.text, self._focus, CONTEXT_REACH), brackets))

    @cached_property
    def _focus(self) -> Place:
        marks = [place for option in self.question.options for place in option.marks]
        return extent(tuple(marks)) if marks else self.question.subject[0]

    def _digits(self, option: Option) -> list[str]:
        siding = (each for each in option.chosen_by if self.question.choice_of(each) is option)
        return [str(each + 1) for each in siding if each < 9]

    def _marks(self, option: Option) -> list[Piece]:
        if not option.marks:
            return []
        has_roles = self.question.kind is Kind.APPOSITIVE
        brackets = [
            Bracket(place, (ATTRIBUTE if index else HEAD) if has_roles else "", is_subject=True)
            for index, place in enumerate(option.marks)
        ]
        return list(pieces(self.text, extent(option.marks), brackets))

    def _sample(self, chain: Sequence[Place], shade: int, *, is_subject: bool = False) -> Sample:
        lines = [
            pieces(
                self.text,
                widened(self.text, place, LINE_REACH),
                [Bracket(place, "", shade, is_subject)],
            )
            for place in sorted(self._telling(chain))
        ]
        return Sample([list(line) for line in lines], len(chain) - len(lines))

    def _telling(self, chain: Sequence[Place]) -> Iterator[Place]:
        """The first mention, which tends to name the entity, and those nearest to the subject."""
        yield from chain[:1]
        yield from sorted(chain[1:], key=lambda place: abs(place[0] - self._focus[0]))[: LINES - 1]

"""Gold as a statistical model estimates it, field by field."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from agreement import measures
from annotation.judgments.stored_values import StoredValues
from annotation.schemes import Field, Scheme, Values
from annotation.schemes.kinds import NO_WINNER
from annotation.voting import rules
from annotation.voting.counter import Ballot

Pattern = tuple[tuple[int, str | None], ...]
"""A ballot in one field. None is the answer of someone who has no say in it."""

MODELS: dict[str, Callable[[measures.Ratings], measures.Consensus]] = {
    "dawid_skene": measures.dawid_skene,
    "mace": measures.mace,
}
# A winner is likelier than its rivals together. The margin keeps rounding out of even splits.
LIKELY = 0.5 + 1e-6


@dataclass(frozen=True)
class Fit:
    """What the model makes of one field."""

    winners: dict[Ballot, str]
    reliability: dict[int, float]
    converged: bool


class Estimates:
    """Fits a model to each categorical field that is entered. Ballots come with their counts."""

    def __init__(self, scheme: Scheme, method: str, ballots: Mapping[Ballot, int]) -> None:
        self._scheme = scheme
        self._model = MODELS[method]
        self._values: StoredValues[Values] = StoredValues(dict)
        # Thousands of ballots come to a few hundred sets of winners, each worked out once.
        self._derived = StoredValues(self._derive)
        self._cells = StoredValues(self._read_cells)
        self._fields = list(scheme.fields.values())
        entered = [f for f in self._fields if f.asked and f.voted and not f.is_derived]
        self.fits = {
            field.name: fit
            for field in entered
            if field.categorical and (fit := self._fit(field, ballots))
        }

    def gold(self, ballot: Ballot) -> Values | None:
        """None where the model cannot tell, or its winners do not go together."""
        problem, texts = self._scheme.problem, [text for _, text in ballot]
        marked = self._winner(problem, ballot, texts) if problem else ""
        if problem:  # those who are overruled on whether it can be labelled have no further say
            texts = [text for text in texts if self._cell(problem, text) == marked]
        winners: Values = {}
        for field in self._fields:
            if not (giving := [text for text in texts if field.name in self._values(text)]):
                continue
            if field.is_derived and self._can_derive(field, giving):
                winners[field.name] = self._derived(json.dumps(winners))[field.name]
                continue
            if not rules.is_contested(field):
                rules.enter(winners, field, rules.aside(field, [*map(self._values, texts)]))
                continue
            winner = self._winner(field, () if marked else ballot, texts)
            if field.by_label and winner:  # a set that nobody need have given
                winners[field.name] = field.value_of(winner)
                continue
            backers = [self._values(text) for text in texts if self._cell(field, text) == winner]
            if not backers:
                return None
            winners[field.name] = field.shared([values.get(field.name) for values in backers])
        return winners if texts and rules.is_fit_for_gold(self._scheme, winners) else None

    def _winner(self, field: Field, ballot: Ballot, texts: Sequence[str]) -> str | None:
        """The model's answer. Where no model applies, that of more than half."""
        if ballot and field.name in self.fits:
            return self.fits[field.name].winners.get(ballot)
        if field.by_label:
            given = [self._values(text).get(field.name) for text in texts]
            labels = field.winner(given, len(texts) // 2 + 1)
            return None if labels is NO_WINNER else field.cell(labels)
        answer, votes = Counter(self._cell(field, text) for text in texts).most_common(1)[0]
        return answer if 2 * votes > len(texts) else None

    def _can_derive(self, field: Field, texts: Sequence[str]) -> bool:
        """An overridden or imported value can say more than the fields above it do."""
        return not field.asked or all(
            self._derived(text)[field.name] == self._values(text).get(field.name) for text in texts
        )

    def _derive(self, values: Values) -> Values:
        scheme = self._scheme
        return {field.name: field.derived_from(values, scheme.fields) for field in scheme.derived}

    def _read_cells(self, values: Values) -> dict[str, str]:
        return {field.name: field.vote_key(values.get(field.name)) for field in self._fields}

    def _cell(self, field: Field, text: str) -> str:
        return self._cells(text)[field.name]

    def _fit(self, field: Field, ballots: Mapping[Ballot, int]) -> Fit | None:
        def answer(values: Values) -> str | None:
            has_say = field is self._scheme.problem or not self._scheme.marks_problem(values)
            return field.cell(values.get(field.name)) if has_say else None

        answer_in = StoredValues(answer)
        answers = {b: tuple([(member, answer_in(text)) for member, text in b]) for b in ballots}
        if field.by_label:
            return self._fit_labels(field, answers, ballots)
        return self._fit_answers(answers, ballots)

    def _fit_labels(
        self, field: Field, answers: Mapping[Ballot, Pattern], ballots: Mapping[Ballot, int]
    ) -> Fit | None:
        """A model for each label. Reliability is the mean over them, and a close call a loss."""
        cells = {cell for pattern in answers.values() for _, cell in pattern if cell is not None}
        sets = {cell: set(field.labels_in(cell)) - {""} for cell in cells}
        won: dict[Ballot, list[str]] = {ballot: [] for ballot in answers}
        fits = []
        for label in sorted(set().union(*sets.values())):
            said: dict[str | None, str] = {c: label * (label in own) for c, own in sets.items()}
            ticks = {b: tuple([(m, said.get(c)) for m, c in each]) for b, each in answers.items()}
            if fit := self._fit_answers(ticks, ballots):
                fits.append(fit)
            for ballot in answers:
                if not fit or fit.winners.get(ballot):  # Without a fit, everyone always gave it.
                    won[ballot].append(label)
        if not fits:
            return None
        winners = {
            ballot: field.cell(labels)
            for ballot, labels in won.items()
            if labels or any(cell == "" for _, cell in answers[ballot])
        }
        reliability = {m: fmean(fit.reliability[m] for fit in fits) for m in fits[0].reliability}
        return Fit(winners, reliability, all(fit.converged for fit in fits))

    def _fit_answers(
        self, answers: Mapping[Ballot, Pattern], ballots: Mapping[Ballot, int]
    ) -> Fit | None:
        counts: Counter[Pattern] = Counter()
        for ballot, pattern in answers.items():
            counts[pattern] += ballots[ballot]
        patterns = sorted(counts, key=repr)  # so that no sum depends on the order of the items
        given = {pair for pattern in patterns for pair in pattern if pair[1] is not None}
        cells = sorted({str(cell) for _, cell in given})
        if len(cells) < 2:  # nothing to choose between
            return None
        members = sorted({member for member, _ in given})
        column = {member: at for at, member in enumerate(members)}
        code = {cell: at for at, cell in enumerate(cells)}
        codes = np.full((len(patterns), len(members)), measures.MISSING, np.int32)
        for row, pattern in enumerate(patterns):
            for member, cell in pattern:
                if cell is not None:
                    codes[row, column[member]] = code[cell]
        result = self._model(measures.Ratings(codes, cells, counts=[counts[p] for p in patterns]))
        likely = {
            pattern: winner
            for pattern, chances in zip(patterns, result.posteriors.tolist(), strict=True)
            if (winner := _likely(pattern, dict(zip(cells, chances, strict=True)))) is not None
        }
        return Fit(
            {ballot: likely[pattern] for ballot, pattern in answers.items() if pattern in likely},
            dict(zip(members, result.reliability.tolist(), strict=True)),
            result.converged,
        )


def _likely(pattern: Pattern, chances: Mapping[str, float]) -> str | None:
    """The model chooses among the answers that were given, so it never overrules everyone."""
    given = sorted({cell for _, cell in pattern if cell is not None})
    total = sum(chances[cell] for cell in given)
    return next((cell for cell in given if chances[cell] > LIKELY * total), None)

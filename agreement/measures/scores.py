"""The coreference scores, and the terms behind them that add up over documents."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from statistics import fmean
from typing import Any, NamedTuple, Self

from common import notebook


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


@dataclass(frozen=True)
class CoreferenceScores:
    """`mentions` scores the mentions alone. `conll_f1` is the mean F1 of MUC, B³ and CEAF-e."""

    mentions: Score
    muc: Score
    b_cubed: Score
    ceaf_m: Score
    ceaf_e: Score
    lea: Score
    blanc: Score
    conll_f1: float

    def _repr_html_(self) -> str:
        scores = {name: each for name, each in vars(self).items() if isinstance(each, Score)}
        rows = [{"score": name, **each._asdict()} for name, each in scores.items()]
        return notebook.table([*rows, {"score": "conll_f1", "f1": self.conll_f1}])


@dataclass(frozen=True)
class ScoreTerms:
    recall_numerator: float = 0
    recall_denominator: int = 0
    precision_numerator: float = 0
    precision_denominator: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.recall_numerator + other.recall_numerator,
            self.recall_denominator + other.recall_denominator,
            self.precision_numerator + other.precision_numerator,
            self.precision_denominator + other.precision_denominator,
        )

    def score(self) -> Score:
        recall = _share(self.recall_numerator, self.recall_denominator)
        precision = _share(self.precision_numerator, self.precision_denominator)
        return Score(recall, precision, _share(2 * recall * precision, recall + precision))


@dataclass(frozen=True)
class CoreferenceTerms:
    """The terms of some documents. `+` pools them, and `CoreferenceTerms()` is no document."""

    mentions: ScoreTerms = ScoreTerms()
    muc: ScoreTerms = ScoreTerms()
    b_cubed: ScoreTerms = ScoreTerms()
    ceaf_m: ScoreTerms = ScoreTerms()
    ceaf_e: ScoreTerms = ScoreTerms()
    lea: ScoreTerms = ScoreTerms()
    coreference_links: ScoreTerms = ScoreTerms()
    non_coreference_links: ScoreTerms = ScoreTerms()

    @classmethod
    def from_dict(cls, stored: Mapping[str, Mapping[str, Any]]) -> Self:
        """Undo `dataclasses.asdict`, whose result can be kept as JSON."""
        return cls(**{name: ScoreTerms(**terms) for name, terms in stored.items()})

    def __add__(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(*(getattr(self, name) + getattr(other, name) for name in names))

    def scores(self) -> CoreferenceScores:
        muc, b_cubed, ceaf_e = self.muc.score(), self.b_cubed.score(), self.ceaf_e.score()
        return CoreferenceScores(
            mentions=self.mentions.score(),
            muc=muc,
            b_cubed=b_cubed,
            ceaf_m=self.ceaf_m.score(),
            ceaf_e=ceaf_e,
            lea=self.lea.score(),
            blanc=self._blanc(),
            conll_f1=fmean([muc.f1, b_cubed.f1, ceaf_e.f1]),
        )

    def _blanc(self) -> Score:
        """The mean over the kinds of link that the key contains, for F1 too."""
        kinds = self.coreference_links, self.non_coreference_links
        scores = [links.score() for links in kinds if links.recall_denominator]
        if not scores:
            return Score(0.0, 0.0, 0.0)
        return Score(*map(fmean, zip(*scores, strict=True)))


def _share(part: float, whole: float) -> float:
    """0/0 is 0, as in the CoNLL reference scorer."""
    return part / whole if whole else 0.0

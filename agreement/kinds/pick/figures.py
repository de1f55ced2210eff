"""Agreement on picks: nominal for a sentence, and with credit for overlap for a stretch of words.

A document's tally lists its items as `Picked`, with raters as in `agreement.tallies.patterns`.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from agreement import measures
from agreement.figures.coefficients import variant
from agreement.figures.figure import figure_from
from agreement.figures.shapes import DocumentRow
from agreement.kinds import units
from agreement.kinds.base import Listing, Raters
from agreement.measures import Agreement, Continuum, Ratings
from agreement.tallies.label_counts import LabelCounts
from agreement.tallies.patterns import GOLD
from annotation.items import picking
from annotation.models import Item, ProjectDocument
from annotation.schemes import NONE
from annotation.schemes.kinds.pick import SENTENCES, PickField
from corpora import segmenter

DISTANCES = ("jaccard", "dice")
Label = frozenset[Hashable]


class Picked(NamedTuple):
    """An answer is a sentence's position, a range of tokens, or "none"."""

    begin: int  # of the stretch whose tokens are counted
    tokens: int
    answers: dict[str, Any]
    winner: str | None  # the type of the gold


class Compared(NamedTuple):
    document: int
    picked: Picked
    answers: list[Any]

    def labels(self) -> list[Label]:
        return [self._label(answer) for answer in self.answers]

    def units(self) -> list[list[tuple[int, int, str]]]:
        return [[] if answer == NONE else [(answer[0], answer[1], "")] for answer in self.answers]

    def _label(self, answer: Any) -> Label:
        if isinstance(answer, str):
            return frozenset() if answer == NONE else frozenset([answer])
        return frozenset((self.document, self.picked.begin, token) for token in range(*answer))


class Summary(Listing):
    answers: int
    none: int
    winners: list[tuple[str, int]]  # by type, the commonest first


def of_document(
    document: ProjectDocument, field: PickField, judged: Mapping[int, Raters]
) -> list[Picked]:
    scheme, offers, found = document.project.scheme, picking.Offers(document), []
    for item in document.items.current().order_by("number", "stage"):
        everyone = [pair for layer in judged.get(item.pk, ()) for pair in layer.items()]
        picks = {
            rater: values[field.name]
            for rater, values in everyone
            if values.get(field.name) and not scheme.marks_problem(values)
        }
        if picks:
            found.append(_picked(item, field, picks, offers))
    return found


def of_field(group: str, study: LabelCounts, field: PickField) -> Summary:
    items = compared(study, field, study.people)
    raters = {int(rater) for item in items for rater in item.picked.answers}
    names = study.names_of(raters)
    if field.among == SENTENCES:
        results = [measures.krippendorff_alpha(_ratings(study, items))]
    else:
        results = [*(alpha(study, items, name) for name in DISTANCES), _unitizing(study, items)]
    winners = Counter(each.winner for _, each in _tallied(study, field) if each.winner is not None)
    answers = [answer for item in items for answer in item.answers]
    return summary(group, field, names, results, len(answers), answers.count(NONE), winners)


def summary(
    group: str,
    field: PickField,
    names: list[str],
    results: Sequence[Agreement],
    answers: int,
    none: int,
    winners: Mapping[str, int],
) -> Summary:
    return {
        "figures": [figure_from(group, field.name, names, each) for each in results if answers],
        "answers": answers,
        "none": none,
        "winners": sorted(winners.items(), key=lambda row: (-row[1], row[0])),
    }


def compared(study: LabelCounts, field: PickField, raters: Mapping[int, int]) -> list[Compared]:
    return answered(_tallied(study, field), raters)


def answered(items: Iterable[tuple[int, Picked]], raters: Mapping[int, int]) -> list[Compared]:
    """The items that any of the raters answered. `raters` gives each its place in the order."""
    found = []
    for document, picked in items:
        own = sorted((raters[int(r)], r) for r in picked.answers if int(r) in raters)
        if own:
            found.append(Compared(document, picked, [picked.answers[r] for _, r in own]))
    return found


def alpha(study: LabelCounts, items: Sequence[Compared], distance: str) -> Agreement:
    return variant(measures.krippendorff_alpha, _ratings(study, items), distance)


def documents(study: LabelCounts, field: PickField) -> list[DocumentRow]:
    """Documents by the share of pairs of answers that are the same, lowest first."""
    items, agreed = Counter[int](), dict[int, float]()
    for item in compared(study, field, study.people):
        if (size := len(item.answers)) > 1:
            same = sum(count * (count - 1) for count in Counter(item.labels()).values())
            items[item.document] += 1
            agreed[item.document] = agreed.get(item.document, 0) + same / (size * (size - 1))
    rows: list[DocumentRow] = [
        {"id": each.id, "name": each.name, "n": items[at], "observed": agreed[at] / items[at]}
        for at, each in enumerate(study.documents)
        if items[at]
    ]
    return sorted(rows, key=lambda row: row["observed"])


def _picked(
    item: Item, field: PickField, picks: Mapping[int, Any], offers: picking.Offers
) -> Picked:
    begin, end = offers.markable(item, field) or (0, 0)
    found = segmenter.tokens(offers.text[begin:end], offers.version.language)
    tokens: Sequence[tuple[int, int]] = [*found] or [(0, 0)]
    begins, ends = ([begin + token[side] for token in tokens] for side in (0, 1))

    def answer(pick: Any) -> Any:
        if pick == NONE:
            return NONE
        if field.among == SENTENCES:
            return pick["type"] or field.vote_key(pick)
        return units.tokens_touched(pick, begins, ends)

    gold = picks.get(GOLD)
    answers = {str(rater): answer(pick) for rater, pick in picks.items()}
    return Picked(begin, len(tokens), answers, gold["type"] if isinstance(gold, dict) else gold)


def _tallied(study: LabelCounts, field: PickField) -> Iterator[tuple[int, Picked]]:
    for at, document in enumerate(study.documents):
        yield from ((at, Picked(*row)) for row in document.marked(field))


def _ratings(study: LabelCounts, items: Sequence[Compared]) -> Ratings:
    """Alpha does not ask who gave a label, so the k-th answer stands in column k."""
    width = max([2, *(len(item.answers) for item in items)])
    codes: dict[Label, int] = {}
    rows = [
        [codes.setdefault(label, len(codes)) for label in item.labels()]
        + [measures.MISSING] * (width - len(item.answers))
        for item in items
    ]
    if not rows:
        return Ratings([[measures.MISSING] * width], [frozenset()])
    documents = None if study.has_independent_items else [item.document for item in items]
    return Ratings(rows, codes, documents=documents)


def _unitizing(study: LabelCounts, items: Sequence[Compared]) -> Agreement:
    """As for spans: end to end, the k-th answer as rater k, and the usual number of answers."""
    usual = units.usual_raters(Counter(len(item.answers) for item in items))
    kept = [item for item in items if len(item.answers) >= usual]
    continua = (
        (
            units.sampling_unit(study, item.document, at),
            Continuum(item.units()[:usual], item.picked.tokens),
        )
        for at, item in enumerate(kept)
    )
    return replace(units.unitizing_alpha(study, continua), n=len(kept))

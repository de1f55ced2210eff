"""Each anaphor with the antecedents that were picked for it, and the confidence in each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from annotation.exporting.source import PLACE, PLACE_SHAPES, Export, Row, by_item, places
from annotation.judgments.stored_values import StoredValues
from annotation.models import Gold, Item, Project, ProjectDocument, Round
from annotation.schemes import Field, Scheme, Values
from annotation.schemes.kinds import PickField
from annotation.voting import funnel, rules
from annotation.voting.counter import Ballot, VoteCounter
from corpora.formats.writers import Table

ABOUT = ["noun", "category", "stage", "status"]
OF_A_PICK = ["", "_begin", "_end", "_type", "_confidence"]
OF_ITS_GOLD = ["_gold", "_source"]


class Step(NamedTuple):
    """An anaphor in one stage."""

    item: Item
    ballot: Ballot
    is_finished: bool
    gold: Gold | None


def is_offered(scheme: Scheme) -> bool:
    return isinstance(scheme.headline, PickField) and bool(scheme.stages)


def table(export: Export) -> Table:
    """A row for each antecedent, the surest first. An anaphor without any has one row too."""
    rows = _Rows(export.project)
    picks = [name + ending for name in rows.pick_names for ending in OF_A_PICK]
    columns = [*PLACE, *ABOUT, *picks, "votes", "is_gold", *(each.name for each in rows.verdicts)]
    columns += [each.name + ending for each in rows.verdicts for ending in OF_ITS_GOLD]
    shapes = PLACE_SHAPES | {"votes": int, "is_gold": bool}
    for name in rows.pick_names:
        shapes |= {f"{name}_begin": int, f"{name}_end": int, f"{name}_confidence": float}
    shapes |= {each.name: [str] for each in rows.verdicts}
    return Table(columns, _padded(export, rows, len(columns)), shapes)


def _padded(export: Export, rows: "_Rows", width: int) -> Iterator[Row]:
    for document in export.documents():
        place_of = dict(places([document]))
        for first, steps in _anaphors(export, document):
            place = place_of[first.pk][: len(PLACE)]  # without the first item's stage
            for row in rows.of(first, steps):
                yield (*place, *row, *[None] * (width - len(place) - len(row)))


def _anaphors(export: Export, document: ProjectDocument) -> Iterator[tuple[Item, list[Step]]]:
    """An anaphor that the reader may still have to judge, in any stage, comes without steps."""
    visible = set(export.items.filter(document=document).values_list("pk", flat=True))
    gold = {each.item_id: each for each in export.gold([document])}
    fields = ["member", StoredValues.AS_TEXT, "round__kind"]
    judged = by_item(export.judgments.voting(), [document], *fields)
    anaphors = defaultdict(list)
    for item in document.items.current().order_by("begin", "stage"):
        rows = judged.get(item.pk, [])
        is_finished = sum(kind == Round.Kind.MAIN for _, _, kind in rows) >= item.overlap
        ballot = tuple(sorted((member, values) for member, values, _ in rows))
        anaphors[item.begin].append(Step(item, ballot, is_finished, gold.get(item.pk)))
    for steps in anaphors.values():
        yield steps[0].item, steps if all(step.item.pk in visible for step in steps) else []


class _Rows:
    def __init__(self, project: Project) -> None:
        self.scheme, self.vote_counter = project.scheme, VoteCounter(project)
        self.thresholds = funnel.thresholds_of(project)
        self.antecedent = self.scheme.headline
        self.stage = self._stage_of(self.antecedent)
        earlier = (f for stage in self.scheme.stages[: self.stage] for f in stage.fields)
        self.context = [field for field in earlier if isinstance(field, PickField)]
        self.verdicts = [stage.headline for stage in self.scheme.stages[self.stage + 1 :]]
        self.pick_names = [field.name for field in (*self.context, self.antecedent)]

    def of(self, first: Item, steps: Sequence[Step]) -> Iterator[Row]:
        noun = first.metadata.get("noun", "")
        listed = self.scheme.anaphors.category_of(noun) if self.scheme.anaphors else ""
        start: Row = (noun, first.metadata.get("category", listed))
        if not steps:
            yield start
            return
        start += self._status(steps)
        for field in self.context:
            start += self._agreed(field, steps)
        yield from [start + row for row in self._antecedents(steps)] or [start]

    def _status(self, steps: Sequence[Step]) -> Row:
        trail = [
            funnel.standing(
                self.scheme.stages[item.stage],
                self.vote_counter,
                ballot if is_finished else None,
                gold.values if gold and gold.source not in Gold.VOTED else None,
            )
            for item, ballot, is_finished, gold in steps
        ]
        fates = funnel.fates(trail, self.thresholds)
        return self.scheme.stages[len(fates) - 1].name, fates[-1].value

    def _agreed(self, field: Field, steps: Sequence[Step]) -> Row:
        """The pick that later stages were given, or else the gold so far."""
        stage, last = self._stage_of(field), steps[-1]
        agreed = (last.item.given | (last.gold.values if last.gold else {})).get(field.name)
        shares = self._shares(field, steps[stage]) if stage < len(steps) else {}
        return _cells(agreed, shares.get(field.vote_key(agreed), (None, None))[1])

    def _antecedents(self, steps: Sequence[Step]) -> Iterator[Row]:
        if self.stage >= len(steps):
            return
        field, step = self.antecedent, steps[self.stage]
        shares = self._shares(field, step)
        votes = Counter(field.vote_key(each.get(field.name)) for each in self._judgments(step))
        gold = step.gold.values.get(field.name) if step.gold else None
        if gold:  # an adjudicator may choose what nobody did
            shares.setdefault(field.vote_key(gold), (gold, 0.0 if shares else None))
        judged = field.vote_key(steps[-1].item.given.get(field.name))
        for key, (value, share) in shares.items():
            verdicts = self._verdicts(steps) if key == judged else ()
            is_gold = bool(gold) and key == field.vote_key(gold)
            yield (*_cells(value, share), votes[key], is_gold, *verdicts)

    def _verdicts(self, steps: Sequence[Step]) -> Row:
        """What was said in each later stage, and then each one's gold and where it came from."""
        said: Row = ()
        accepted: Row = ()
        for field, step in zip_longest(self.verdicts, steps[self.stage + 1 :]):
            cells = (
                (field.cell(each.get(field.name)) for each in self._judgments(step)) if step else ()
            )
            said += (tuple(sorted(cells)) if step else None,)
            gold = step and step.gold
            accepted += (
                (field.cell(gold.values.get(field.name)), gold.source) if gold else (None, None)
            )
        return said + accepted

    def _shares(self, field: Field, step: Step) -> dict[str, tuple[Any, float | None]]:
        shares = rules.shares(field, self._judgments(step), self.vote_counter.trusts(step.ballot))
        return {field.vote_key(value): (value, share) for value, share in shares}

    def _judgments(self, step: Step) -> list[Values]:
        return self.vote_counter.judgments(step.ballot)

    def _stage_of(self, field: Field) -> int:
        return self.scheme.stage_of({field.name: None})


def _cells(pick: Any, confidence: float | None) -> Row:
    if isinstance(pick, dict):
        # A sentence's distance is a number. As text, a spreadsheet would take it for a formula.
        kind = int(pick["type"]) if pick["type"].lstrip("+-").isdecimal() else pick["type"]
        return pick["text"], pick["begin"], pick["end"], kind, confidence
    return pick, None, None, None, confidence

"""One item's judgments side by side, as an adjudicator sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from accounts.errors import Refused
from agreement import differences
from agreement.adjudication import alignment, chain_text
from agreement.adjudication.answers import Answer, distinct, in_context
from annotation import blind, fingerprints, rulings, spans, voting
from annotation.models import Gold, Item, Judgment, Member, Project
from annotation.review import excerpts
from annotation.schemes import Field, Scheme, Values

MAX_COLUMNS = 4


@dataclass(frozen=True)
class Comparison:
    item: Item
    reader: Member

    @property
    def scheme(self) -> Scheme:
        return self.reader.project.scheme.at(self.item.stage)

    @property
    def groups_answers(self) -> bool:
        """Whether each distinct answer is shown once, in place of a column for each judgment."""
        project = self.reader.project
        if self.scheme.span_fields or self.scheme.chain_fields:
            return False
        is_crowded = project.vote == Project.Vote.WEIGHTED and len(self.judgments) > MAX_COLUMNS
        return bool(project.scheme.stages or self.scheme.pick_fields) or is_crowded

    @cached_property
    def answers(self) -> list[Answer]:
        return distinct(self.reader.project, self.judgments)

    @property
    def context(self) -> list[dict[str, Any]]:
        return in_context(self.item, self.answers)

    @property
    def question(self) -> Field:
        return self.scheme.headline

    @property
    def asks_one_field(self) -> bool:
        return len(self.scheme.fields) == 1

    @property
    def threshold(self) -> float:
        return self.reader.project.threshold(self.item.stage)

    @property
    def can_keep_both(self) -> bool:
        return not rulings.why_one_reading(self.reader.project.scheme)

    @cached_property
    def judgments(self) -> list[Judgment]:
        votes = blind.judgments_for(self.reader).voting().filter(item=self.item)
        return list(votes.select_related("member", "round").order_by("round", "member__name"))

    @cached_property
    def gold(self) -> Gold | None:
        gold = blind.gold_for(self.reader).filter(item=self.item)
        return gold.select_related("ruling__author").first()

    @cached_property
    def basis(self) -> str:
        return fingerprints.basis_of((each.member_id, each.values) for each in self.judgments)

    @cached_property
    def split(self) -> list[Field]:
        return voting.split_fields(self.scheme, [each.values for each in self.judgments])

    @property
    def causes(self) -> list[Field]:
        return voting.causes(self.split)

    @property
    def needs_another_look(self) -> bool:
        return bool(self.gold and self.gold.ruling and self.gold.ruling.basis != self.basis)

    @property
    def labelled(self) -> list[Judgment]:
        return [each for each in self.judgments if not self.scheme.marks_problem(each.values)]

    @cached_property
    def candidates(self) -> list[alignment.Candidate]:
        return alignment.candidates(self.scheme, self.judgments)

    @property
    def differs_beside_spans(self) -> bool:
        return self._differs_beside(self.scheme.span_fields)

    @property
    def differs_beside_chains(self) -> bool:
        return self._differs_beside(self.scheme.chain_fields)

    @property
    def compares_chains(self) -> bool:
        return bool(self.scheme.chain_fields) and len(self.labelled) > 1

    @property
    def text(self) -> str:
        return self.item.document.version.text

    @cached_property
    def standing(self) -> Values:
        """Where a reading of chains starts from: the gold, or else what all annotators share."""
        if self.gold:
            return dict(self.gold.values)
        return {
            field.name: differences.shared(
                self.text, [each.values.get(field.name) or field.unset() for each in self.labelled]
            )
            for field in self.scheme.chain_fields
            if self.labelled
        }

    def in_text(self, values: Values) -> list[dict[str, Any]]:
        """For each field of chains, the item's text with these chains in it."""
        parts = spans.of(self.item)
        whole = parts[0][0], parts[-1][1]
        return [
            {
                "label": field.label,
                "summary": field.show(value),
                "pieces": chain_text.pieces(self.text, whole, chain_text.brackets_of(value)),
            }
            for field in self.scheme.chain_fields
            for value in [values.get(field.name) or field.unset()]
        ]

    def lanes(self) -> list[dict[str, Any]]:
        """The candidates as `span-lanes.js` draws them."""
        return [
            each.span
            | {"id": each.number, "colour": each.colour}
            | {"caption": f"{each.number} {'all' if each.is_shared else ' '.join(each.marked_by)}"}
            for each in self.candidates
        ]

    def readings(self, choice: Mapping[str, Any]) -> list[Values]:
        """What an adjudicator's choice comes to: `accept`, `combine`, `ambiguous` or `values`."""
        self.check_basis(choice["basis"])
        if choice.get("accept"):
            return [rulings.accepted_reading(self.reader, self.offered(choice["accept"]))]
        if choice.get("combine"):
            rest, kept = self.offered(choice["rest"]), choice["spans"] or ()
            values = alignment.with_spans(self.scheme, rest, self.candidates, kept)
            return [rulings.whole_reading(self.item, self.reader, values)]
        if choice.get("ambiguous"):
            return rulings.distinct_readings(self.reader, (each.values for each in self.judgments))
        return [
            rulings.own_reading(self.item, self.reader, choice["values"] or {}, choice["reason"])
        ]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each field that anyone filled in, with gold in the last column."""
        columns = [each.values for each in self.judgments] + (
            [self.gold.values] if self.gold else []
        )
        return [
            {
                "label": field.label,
                "is_cause": field in self.causes,
                "cells": [excerpts.answer_to(values, field) for values in columns],
            }
            for field in self.scheme.columns.values()
            if (field.asked or field.name not in self.scheme.fields)
            and field not in (self.scheme.headline, *self.scheme.span_fields)
            and any(values.get(field.name) for values in columns)
        ]

    def check_basis(self, basis: str) -> None:
        if basis != self.basis:
            raise Refused("The judgments changed while you were looking. Look at them again.")

    def offered(self, pk: int) -> Values:
        for judgment in self.judgments:
            if judgment.pk == pk:
                return dict(judgment.values)
        raise Refused(f"Judgment {pk} has no vote on this item.")

    def _differs_beside(self, fields: Sequence[Field]) -> bool:
        others = [field for field in self.scheme.fields.values() if field not in fields]
        return len({str([each.values.get(f.name) for f in others]) for each in self.labelled}) > 1

"""Stretches of an item's text that annotators mark, each with attributes of its own.

A span is `{"begin", "end", "text", attribute: value, ...}`, in code points of the document.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.schemes.conditions import Values
from annotation.schemes.kinds.base import KINDS, NO_WINNER, Field, InvalidValue
from annotation.schemes.tables import Table
from common.translation import tr

Span = dict[str, Any]
Identity = tuple[Any, ...]

PLACE = ("begin", "end", "text")
MAX_SPANS = 5000


@dataclass(frozen=True, kw_only=True)
class SpansField(Field):
    kind = "spans"
    empty_is_answer = True
    marks_text = True
    piecewise = True
    has_own_measures = True
    pooled = True
    layer = "spans"
    own_comparison = True

    repeats: bool

    @classmethod
    def settings(cls, name: str, table: Table, above: Mapping[str, Field]) -> dict[str, Any]:
        listed = table.table("attributes")
        fitting = {name: kind for name, kind in KINDS.items() if kind.fits_a_span}
        attributes = []
        for each in listed.data:
            own = listed.table(each)
            kind = fitting.get(own.get("kind", str))
            if kind is None or each in PLACE:
                kinds = ", ".join(sorted(fitting))
                raise own.error(f"an attribute is one of {kinds}, and not named begin, end or text")
            # Unlike a text field, which is often a note, a span's text is one of its labels.
            voted: dict[str, Any] = {"voted": own.get("voted", bool, True)}
            attributes.append(kind(**kind.settings(each, own, {}) | voted))
        own_settings = {
            "attributes": tuple(attributes),
            "repeats": table.get("repeats", bool, False),
        }
        return super().settings(name, table, above) | own_settings

    def clean(self, value: Any) -> list[Span]:
        if not isinstance(value, list) or len(value) > MAX_SPANS:
            raise InvalidValue(f"{self.name} takes a list of at most {MAX_SPANS:,} spans")
        spans = sorted(map(self._clean_span, value), key=place_of)
        if not self.repeats and len(set(map(place_of, spans))) < len(spans):
            raise InvalidValue(f"{self.name} can have the same stretch only once")
        return spans

    def unset(self) -> list[Span]:
        return []

    def spans_in(self, value: Any) -> list[Span]:
        return list(value)

    def is_answered(self, values: Values) -> bool:
        spans = values.get(self.name)
        if spans is None:
            return not self.required
        return all(each.is_answered(span) for span in spans for each in self.attributes)

    def show(self, value: Any) -> str:
        return "; ".join(
            f"“{span['text']}” {self.describe_span(span)}".strip() for span in value or ()
        )

    def brief(self, value: Any) -> str:
        if value is None:
            return ""
        return tr("%(count)s marked", count=len(value)) if value else tr("none marked")

    def quote(self, span: Span) -> str:
        return f"“{span['text']}”"

    def position(self, span: Span) -> Identity:
        """Unless it `repeats`, a value has one span in each position."""
        return place_of(span)

    def drawn(self, span: Span) -> Span:
        """The span for an adjudicator's page."""
        return span | {"field": self.name}

    def describe_span(self, span: Span) -> str:
        return ", ".join(
            each.label.lower() if each.is_tick else each.show(span[each.name])
            for each in self.attributes
            if span.get(each.name)
        )

    def cell(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if value else ""

    def plain_shape(self) -> Any:
        attributes = {each.name: each.plain_shape() for each in self.attributes}
        return [{"begin": int, "end": int, "text": str} | attributes]

    def records(self, value: Any) -> tuple[tuple[str, ...], str]:
        """An empty cell would not tell "nothing to mark" from "not labelled"."""
        return (*PLACE, *(each.name for each in self.attributes)), self.cell(value) or "[]"

    def from_cell(self, text: str) -> Any:
        return self.from_json_cell(text or "[]", "its spans")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"attributes": [each.describe() for each in self.attributes]}

    @property
    def is_opinion(self) -> bool:
        return super().is_opinion or (self.asked and not all(a.voted for a in self.attributes))

    def identity(self, span: Span) -> Identity:
        """What two spans must share to be one vote: their place and the attributes voted on."""
        return _key(span, [each for each in self.attributes if each.voted])

    def content(self, span: Span) -> Identity:
        """What two spans must share for either to stand for both."""
        return _key(span, self.attributes)

    def vote_key(self, value: Any) -> str:
        return repr(sorted(set(map(self.identity, value)))) if value else ""

    def winner(self, given: Sequence[Any], needed: int) -> Any:
        """Each stretch is voted in or out, and then its labels. Unvoted spans are pooled."""
        if not self.voted:
            return self.merged([value or [] for value in given])
        voters: dict[Any, set[int]] = defaultdict(set)
        markers: dict[Any, set[int]] = defaultdict(set)
        marks = [(voter, span) for voter, value in enumerate(given) for span in value or ()]
        for voter, span in marks:
            voters[self.identity(span)].add(voter)
            markers[self._slot(span, self.identity)].add(voter)
        won = [span for _, span in marks if len(voters[self.identity(span)]) >= needed]
        undecided = markers.keys() - {self._slot(span, self.identity) for span in won}
        voted_out = all(len(given) - len(markers[slot]) >= needed for slot in undecided)
        return self.shared([won]) if voted_out and len(given) >= needed else NO_WINNER

    def shared(self, backers: Sequence[Any]) -> list[Span]:
        def agreed(attribute: Field, given: Sequence[Any]) -> Any:
            same = len(set(map(attribute.vote_key, given))) == 1
            return given[0] if same else attribute.unset()

        return self._joined(backers, agreed)

    def merged(self, given: Sequence[Any]) -> list[Span]:
        """All the readings' spans. A stretch that can be there only once gets all their labels."""
        return self._joined(given, lambda attribute, values: attribute.merged(values))

    def _slot(self, span: Span, key: Callable[[Span], Identity]) -> Identity:
        """A value has one span in each slot."""
        return key(span) if self.repeats else place_of(span)

    def _joined(self, given: Sequence[Any], join: Callable[[Field, list[Any]], Any]) -> list[Span]:
        at: dict[Identity, list[Span]] = defaultdict(list)
        for span in (span for value in given for span in value or ()):
            at[self._slot(span, self.content)].append(span)
        return [
            {key: same[0][key] for key in PLACE}
            | {
                each.name: join(each, values)
                for each in self.attributes
                if (values := [span[each.name] for span in same if each.name in span])
            }
            for _, same in sorted(at.items())
        ]

    def _clean_span(self, span: Any) -> Span:
        if not isinstance(span, dict) or {type(span.get(key)) for key in ("begin", "end")} != {int}:
            raise InvalidValue(f"each span of {self.name} needs whole numbers as begin and end")
        if not 0 <= span["begin"] < span["end"] or not isinstance(span.get("text", ""), str):
            raise InvalidValue(f"{span['begin']} to {span['end']} is not a span of {self.name}")
        if unknown := span.keys() - {*PLACE, *(each.name for each in self.attributes)}:
            raise InvalidValue(f"the spans of {self.name} have no attribute {min(unknown)!r}")
        cleaned = {"begin": span["begin"], "end": span["end"], "text": span.get("text", "")}
        for each in self.attributes:
            if each.name in span or not each.required:
                cleaned[each.name] = each.clean(span.get(each.name, each.unset()))
        return cleaned


def place_of(span: Span) -> tuple[int, int]:
    return span["begin"], span["end"]


def _key(span: Span, attributes: Sequence[Field]) -> Identity:
    return *place_of(span), *(each.cell(span.get(each.name)) for each in attributes)

"""Links between the spans of another field, or between clauses or sentences.

A link is `{"from": end, "to": end, attribute: value, ...}`, and an end is `{"begin", "end",
"text"}` in code points of the document. An undirected link has its earlier end as "from".
`static/js/relations/links.js` has the same rules for the browser.
"""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotation.schemes.conditions import Values
from annotation.schemes.kinds.base import NO_WINNER, Field, InvalidValue
from annotation.schemes.kinds.link_rules import Rule, read_rule
from annotation.schemes.kinds.spans import PLACE, SpansField, place_of
from annotation.schemes.tables import SchemeError, Table
from common.translation import plural, tr

Link = dict[str, Any]
Place = tuple[int, int]
Pair = tuple[Place, Place]
Identity = tuple[Any, ...]

ENDS = ("from", "to")
END = {"begin": int, "end": int, "text": str}
SEGMENTS = ("clause", "sentence")
MAX_LINKS = 5000
QUOTED = 60


@dataclass(frozen=True, kw_only=True)
class RelationsField(Field):
    kind = "relations"
    empty_is_answer = True
    marks_text = True
    piecewise = True
    own_comparison = True
    has_own_measures = True
    key_help = "parts/relations_keys.html"
    one_reading = "Gold is one set of links"

    typed_by: str  # the attribute that gives a linked span its type
    repeats: bool  # whether two ends can have several links, in either direction
    rules: dict[str, Rule]  # by label, and under "" for a link that has none

    @classmethod
    def settings(cls, name: str, table: Table, above: Mapping[str, Field]) -> dict[str, Any]:
        found = SpansField.settings(name, table, above)
        if not found["voted"]:
            raise table.error("links are always voted on", "voted")
        if any(each.name in ENDS for each in found["attributes"]):
            raise table.error("an attribute of links is not named from or to", "attributes")
        linkable = {key: each for key, each in above.items() if isinstance(each, SpansField)}
        between = table.among("between", [*linkable, *SEGMENTS])
        spans = linkable.get(between)
        if spans and found["asked"] and not spans.asked:
            raise table.error(f"{between} is not asked, so nobody could link it", "between")
        types = spans.classifier if spans else None
        rules = {"": read_rule(table, Rule(), types)}
        label = next((each.name for each in found["attributes"] if each.options), None)
        for row in table.walk():
            if row.path[len(table.path) : -1] == ("attributes", label, "values"):
                rules[row.get("name", str)] = read_rule(row, rules[""], types)
        return found | {
            "when": (*(spans.when if spans else ()), *found["when"]),
            "between": between,
            "segments": "" if spans else between,
            "typed_by": types.name if types else "",
            "rules": rules,
        }

    def __hash__(self) -> int:
        return hash(self.name)  # that of a dataclass would fail on `rules`

    def clean(self, value: Any) -> list[Link]:
        if not isinstance(value, list) or len(value) > MAX_LINKS:
            raise InvalidValue(f"{self.name} takes a list of at most {MAX_LINKS:,} links")
        distinct = {self.content(link): link for link in map(self._clean_link, value)}
        links = [distinct[key] for key in sorted(distinct)]
        if not self.repeats and len(set(map(pair_of, links))) < len(links):
            raise InvalidValue(f"{self.name} can link the same two ends only once")
        return links

    def unset(self) -> list[Link]:
        return []

    def spans_in(self, value: Any) -> list[dict[str, Any]]:
        return [link[side] for link in value for side in ENDS]

    def is_answered(self, values: Values) -> bool:
        links = values.get(self.name)
        if links is None:
            return not self.required
        return all(each.is_answered(link) for link in links for each in self.attributes)

    def loose_end(self, values: Values) -> str | None:
        if self.segments:
            return None
        marked = set(map(place_of, values.get(self.between) or ()))
        for end in self.spans_in(values.get(self.name) or ()):
            if place_of(end) not in marked:
                words = _quoted(end) if end["text"] else f"{end['begin']} to {end['end']}"
                return tr("A link ends at %(words)s, where no span is marked.", words=words)
        return None

    def without_loose_ends(self, values: Values) -> list[Link]:
        marked = set(map(place_of, values.get(self.between) or ()))
        links = values[self.name]
        return [link for link in links if self.segments or marked.issuperset(pair_of(link))]

    def conflict(self, values: Values) -> str | None:
        if loose := self.loose_end(values):
            return loose
        types: dict[Place, set[str]] = defaultdict(set)
        for span in values.get(self.between) or () if self.typed_by else ():
            types[place_of(span)].update(span.get(self.typed_by, ()))
        for link in values[self.name]:
            source, target = (types[place_of(link[side])] for side in ENDS)
            if not all(rule.allows(source, target) for rule in self._rules_of(link)):
                label = self._label(link) or self.label
                return tr(
                    "“%(label)s” cannot link %(source)s to %(target)s.",
                    label=label,
                    source=_quoted(link["from"]),
                    target=_quoted(link["to"]),
                )
        return None

    def misreads(self, earlier: Field, values: Values) -> str | None:
        if not isinstance(earlier, RelationsField) or earlier.between != self.between:
            return f"“{self.label}” would link other things than it did."
        for link in values[self.name]:
            if earlier.is_directed(link) != self.is_directed(link):
                return f"“{self._label(link) or self.label}” would gain or lose its direction."
        return None if earlier.conflict(values) else self.conflict(values)

    def with_renamed(self, value: Any, attribute: str, old: str, new: str) -> list[Link]:
        return sorted(super().with_renamed(value, attribute, old, new), key=self.content)

    def settings_of_merged(self, attribute: str, old: str, new: str) -> dict[str, Any]:
        """The label that stays may link whatever either of the two could."""
        if not self.classifier or attribute != self.classifier.name:
            return {}
        gone, kept = self.rules[old], self.rules[new]
        if kept.directed and not gone.directed:
            raise SchemeError(f"links with “{old}” have no direction; merge the other way round")
        limits = {"from": (kept.sources, gone.sources), "to": (kept.targets, gone.targets)}
        return {side: sorted({*a, *b}) if b else [] for side, (a, b) in limits.items() if a}

    def is_directed(self, link: Link) -> bool:
        return any(rule.directed for rule in self._rules_of(link))

    def show(self, value: Any) -> str:
        shown = (f"{self.quote(link)} {self.describe_span(link)}" for link in value or ())
        return "; ".join(map(str.strip, shown))

    def quote(self, link: Link) -> str:
        arrow = "→" if self.is_directed(link) else "↔"
        ends = [_quoted(link["from"]), _quoted(link["to"])]
        if any(unicodedata.bidirectional(each) in ("R", "AL") for each in "".join(ends)):
            # Isolated, or two Arabic ends would change places around the arrow.
            ends = [f"\N{FIRST STRONG ISOLATE}{end}\N{POP DIRECTIONAL ISOLATE}" for end in ends]
        return f" {arrow} ".join(ends)

    def position(self, link: Link) -> Identity:
        """Unless it `repeats`, a value has one link in each position."""
        first, second = pair_of(link)
        return *first, *second

    def drawn(self, link: Link) -> Link:
        """The link for an adjudicator's page."""
        about = {"between": self.between, "segments": self.segments}
        return {side: link[side] for side in ENDS} | about | {"directed": self.is_directed(link)}

    def describe_span(self, link: Link) -> str:
        return ", ".join(
            each.label.lower() if each.is_tick else each.show(link[each.name])
            for each in self.attributes
            if link.get(each.name)
        )

    def brief(self, value: Any) -> str:
        if value is None:
            return ""
        return plural("%(count)s link", "%(count)s links", len(value)) if value else tr("no links")

    def cell(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if value else ""

    def plain_shape(self) -> Any:
        attributes = {each.name: each.plain_shape() for each in self.attributes}
        return [dict.fromkeys(ENDS, END) | attributes]

    def records(self, value: Any) -> tuple[tuple[str, ...], str]:
        return (*ENDS, *(each.name for each in self.attributes)), self.cell(value) or "[]"

    def from_cell(self, text: str) -> Any:
        return self.from_json_cell(text or "[]", "its links")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"attributes": [each.describe() for each in self.attributes]}

    @property
    def is_opinion(self) -> bool:
        return self.asked and len(self._voted) < len(self.attributes)

    def identity(self, link: Link) -> Identity:
        """What two links must share to be one vote: ends, direction and the attributes voted on."""
        return _key(link, self._voted)

    def content(self, link: Link) -> Identity:
        return _key(link, self.attributes)

    def vote_key(self, value: Any) -> str:
        return repr(sorted(set(map(self.identity, value)))) if value else ""

    def winner(self, given: Sequence[Any], needed: int) -> Any:
        """Each link is voted in or out. Ends that most have linked need a link that won."""
        voters: dict[Identity, set[int]] = defaultdict(set)
        linkers: dict[Pair, set[int]] = defaultdict(set)
        drawn = [(voter, link) for voter, value in enumerate(given) for link in value or ()]
        for voter, link in drawn:
            voters[self.identity(link)].add(voter)
            linkers[pair_of(link)].add(voter)
        won = [link for _, link in drawn if len(voters[self.identity(link)]) >= needed]
        lost = [backers for backers in voters.values() if len(backers) < needed]
        lost += [linkers[pair] for pair in linkers.keys() - set(map(pair_of, won))]
        voted_out = all(len(given) - len(backers) >= needed for backers in lost)
        return self.shared([won]) if voted_out and len(given) >= needed else NO_WINNER

    def vote_in_words(self) -> str:
        return f"In “{self.label}”, each link was voted in or out with its direction and label."

    def shared(self, backers: Sequence[Any]) -> list[Link]:
        same: dict[Identity, list[Link]] = defaultdict(list)
        for link in (link for value in backers for link in value or ()):
            same[self.identity(link)].append(link)
        return [self._agreed(same[key]) for key in sorted(same)]

    def _agreed(self, links: Sequence[Link]) -> Link:
        agreed = {side: dict(links[0][side]) for side in ENDS}
        for each in self.attributes:
            if given := [link[each.name] for link in links if each.name in link]:
                is_same = len(set(map(each.vote_key, given))) == 1
                agreed[each.name] = given[0] if is_same else each.unset()
        return agreed

    @cached_property
    def _voted(self) -> list[Field]:
        return [each for each in self.attributes if each.voted]

    def _label(self, link: Link) -> str:
        return self.classifier.show(link.get(self.classifier.name)) if self.classifier else ""

    def _rules_of(self, link: Link) -> list[Rule]:
        """A history may hold a label that is gone since."""
        labels = link.get(self.classifier.name) if self.classifier else None
        return [self.rules.get(label, self.rules[""]) for label in labels or [""]]

    def _clean_link(self, link: Any) -> Link:
        if not isinstance(link, dict):
            raise InvalidValue(f"each link of {self.name} is an object with from and to")
        if unknown := link.keys() - {*ENDS, *(each.name for each in self.attributes)}:
            raise InvalidValue(f"the links of {self.name} have no attribute {min(unknown)!r}")
        ends = [self._clean_end(link.get(side)) for side in ENDS]
        if place_of(ends[0]) == place_of(ends[1]):
            raise InvalidValue(f"a link of {self.name} needs two different ends")
        labels = {
            each.name: each.clean(link.get(each.name, each.unset()))
            for each in self.attributes
            if each.name in link or not each.required
        }
        if not self.is_directed(labels):
            ends.sort(key=place_of)
        return dict(zip(ENDS, ends, strict=True)) | labels

    def _clean_end(self, end: Any) -> dict[str, Any]:
        whole: dict[str, Any] = {"text": ""} | end if isinstance(end, dict) else {}
        if {key: type(each) for key, each in whole.items()} != END:
            raise InvalidValue(
                f"from and to in {self.name} have whole numbers as begin and end, and may have text"
            )
        if not 0 <= whole["begin"] < whole["end"]:
            raise InvalidValue(f"{whole['begin']} to {whole['end']} is not an end of {self.name}")
        return {key: whole[key] for key in PLACE}


def pair_of(link: Link) -> Pair:
    """The two ends in the order of the text, whichever way the link points."""
    first, second = sorted(place_of(link[side]) for side in ENDS)
    return first, second


def _key(link: Link, attributes: Sequence[Field]) -> Identity:
    labels = (each.cell(link.get(each.name)) for each in attributes)
    return place_of(link["from"]), place_of(link["to"]), *labels


def _quoted(end: Mapping[str, Any]) -> str:
    return f"“{end['text'][:QUOTED]}{'…' if end['text'][QUOTED:] else ''}”"

"""Coreference: mentions that are joined into entities (IDENT), and appositives (APPOS).

A value has five lists of flat records, so that an edit is a few records removed and added:

    mentions     {begin, end, text, entity}       the same number means the same entity
    appositives  {begin, end, text, group, role}  a group has one head and some attributes
    names        {entity, name}                   where the annotator has named an entity
    skipped      {begin, end, text}               offered mentions that were passed over
    dismissed    {begin, end, text, check}        guideline warnings that were waved off

Only the first two are labels. The numbers mean nothing outside the one value.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.schemes.conditions import Values
from annotation.schemes.kinds.base import Field, InvalidValue
from annotation.schemes.kinds.spans import place_of
from common.text import storable
from common.translation import plural, tr

Record = dict[str, Any]
Chains = dict[str, list[Record]]
Place = tuple[int, int]

HEAD, ATTRIBUTE = "head", "attribute"
MAX_RECORDS = 20_000
MAX_NAME = 200
PLACED: dict[str, type] = {"begin": int, "end": int, "text": str}
SHAPES: dict[str, dict[str, type]] = {
    "mentions": PLACED | {"entity": int},
    "appositives": PLACED | {"group": int, "role": str},
    "names": {"entity": int, "name": str},
    "skipped": PLACED,
    "dismissed": PLACED | {"check": str},
}


@dataclass(frozen=True, order=True)
class Appositive:
    head: Place
    attributes: tuple[Place, ...]

    @property
    def parts(self) -> list[Place]:
        return sorted([self.head, *self.attributes])

    @property
    def whole(self) -> Place:
        return self.parts[0][0], max(end for _, end in self.parts)


@dataclass(frozen=True, kw_only=True)
class ChainsField(Field):
    kind = "chains"
    required_by_default = True
    empty_is_answer = True
    marks_text = True
    piecewise = True
    has_own_measures = True
    one_reading = "Gold is one set of chains"
    layer = "chains"
    on_tokens = True
    takes_page = True
    key_help = "parts/chains_keys.html"

    def clean(self, value: Any) -> Chains:
        if not isinstance(value, dict) or not value.keys() <= SHAPES.keys():
            raise InvalidValue(f"{self.name} takes an object with the lists {', '.join(SHAPES)}")
        return {part: self._clean_list(part, value.get(part, [])) for part in SHAPES}

    def unset(self) -> Chains:
        return {part: [] for part in SHAPES}

    def spans_in(self, value: Any) -> list[Record]:
        return [each for part in SHAPES if part != "names" for each in value.get(part, ())]

    def is_answered(self, values: Values) -> bool:
        return self.name in values or not self.required

    def flaw(self, value: Any) -> str | None:
        marked = Counter(map(place_of, value["mentions"]))
        for mention in value["mentions"]:
            if marked[place_of(mention)] > 1:
                return tr("“%(text)s” belongs to two entities.", text=mention["text"][:60])
        for parts in _grouped(value["appositives"], "group"):
            roles = Counter(part["role"] for part in parts)
            if roles[HEAD] != 1 or len(set(map(place_of, parts))) < max(len(parts), 2):
                words = parts[0]["text"][:60]
                return tr(
                    "The appositive with “%(words)s” needs one head and an attribute.", words=words
                )
        return None

    def defect(self, value: Any) -> str | None:
        return self.flaw(value)

    def cautions(self, value: Any) -> list[str]:
        return [
            f"“{first['text']}” and “{second['text']}” cross, and are mentions of one entity. "
            "A CoNLL file can hold only the first."
            for first, second in crossing(value)
        ]

    def accepted(self, value: Any) -> Chains:
        """Without what the annotator skipped or dismissed."""
        return self.shared([value])

    def is_same(self, one: Any, other: Any) -> bool:
        """A file numbers entities anew."""
        return self.vote_key(one) == self.vote_key(other)

    def brief(self, value: Any) -> str:
        if not value:
            return ""
        count = len(entities(value))
        return (
            plural("%(count)s entity", "%(count)s entities", count) if count else tr("no entities")
        )

    def show(self, value: Any) -> str:
        if not value:
            return ""
        counts = tr(
            "mentions: %(mentions)s, appositives: %(appositives)s",
            mentions=f"{len(value['mentions']):,}",
            appositives=f"{len(appositives(value)):,}",
        )
        return f"{self.brief(value)} ({counts})"

    def cell(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if value else ""

    def plain_shape(self) -> Any:
        return {part: [shape] for part, shape in SHAPES.items()}

    def records(self, value: Any) -> tuple[tuple[str, ...], str]:
        return (), json.dumps(self.clean(value), ensure_ascii=False, separators=(",", ":"))

    def from_cell(self, text: str) -> Any:
        return self.from_json_cell(text or "{}", "its chains")

    def vote_key(self, value: Any) -> str:
        return repr((entities(value), appositives(value))) if value else ""

    def shared(self, backers: Sequence[Any]) -> Chains:
        """Only whole readings are voted on: links that won one by one need not form chains."""
        first, *others = (value or self.unset() for value in backers)
        agreed = set(_named(first)).intersection(*map(_named, others))
        names = [record for key, record in _named(first).items() if key in agreed]
        return first | {"names": names, "skipped": [], "dismissed": []}

    def _clean_list(self, part: str, records: Any) -> list[Record]:
        if not isinstance(records, list) or len(records) > MAX_RECORDS:
            raise InvalidValue(f"{self.name} takes a list of at most {MAX_RECORDS:,} {part}")
        keys = SHAPES[part]
        rows = {self._clean_row(part, record) for record in records}
        return [dict(zip(keys, row, strict=True)) for row in sorted(rows)]

    def _clean_row(self, part: str, record: Any) -> tuple[Any, ...]:
        shape = SHAPES[part]
        may_lack_text = isinstance(record, dict) and "text" in shape
        whole: Any = {"text": ""} | record if may_lack_text else record
        if not isinstance(whole, dict) or {k: type(v) for k, v in whole.items()} != shape:
            raise InvalidValue(f"each of the {part} of {self.name} has {', '.join(shape)}")
        if "begin" in shape and not 0 <= whole["begin"] < whole["end"]:
            raise InvalidValue(f"{whole['begin']} to {whole['end']} is not a span of {self.name}")
        if whole.get("role", HEAD) not in (HEAD, ATTRIBUTE):
            raise InvalidValue(f"a part of an appositive is a {HEAD} or an {ATTRIBUTE}")
        if not all(0 <= whole[key] < 2**31 for key in whole.keys() & {"entity", "group"}):
            raise InvalidValue(f"the entities and groups of {self.name} are numbered from 0")
        for key in whole.keys() & {"name", "check"}:
            if len(whole[key]) > MAX_NAME:
                raise InvalidValue(f"a {key} has at most {MAX_NAME} characters")
            whole = whole | {key: storable(whole[key])}
        return tuple([whole[key] for key in shape])


def entities(value: Chains) -> list[list[Place]]:
    """Each entity's mentions, in the order of the text."""
    return sorted(sorted(map(place_of, same)) for same in _grouped(value["mentions"], "entity"))


def appositives(value: Chains) -> list[Appositive]:
    """The groups that have a head and an attribute."""
    found = []
    for parts in _grouped(value["appositives"], "group"):
        heads = [place_of(part) for part in parts if part["role"] == HEAD]
        attributes = sorted(place_of(part) for part in parts if part["role"] == ATTRIBUTE)
        if heads and attributes:
            found.append(Appositive(heads[0], tuple(attributes)))
    return sorted(found)


def crossing(value: Chains) -> Iterator[tuple[Record, Record]]:
    """Pairs of one entity's mentions where the second begins in the first and outlasts it."""
    for same in _grouped(value["mentions"], "entity"):
        around: list[Record] = []
        for mention in sorted(same, key=lambda each: (each["begin"], -each["end"])):
            while around and around[-1]["end"] <= mention["begin"]:
                around.pop()
            if around and around[-1]["end"] < mention["end"]:
                yield around[-1], mention
            else:
                around.append(mention)


def value_of(
    text: str, chains: Iterable[Iterable[Place]], groups: Iterable[Appositive] = ()
) -> Chains:
    """The reverse of `entities` and `appositives`."""

    def placed(place: Place) -> Record:
        return {"begin": place[0], "end": place[1], "text": text[place[0] : place[1]]}

    value: Chains = {part: [] for part in SHAPES}
    for number, chain in enumerate(chains, 1):
        value["mentions"] += [placed(place) | {"entity": number} for place in chain]
    for number, group in enumerate(groups, 1):
        value["appositives"] += [
            placed(place) | {"group": number, "role": HEAD if place == group.head else ATTRIBUTE}
            for place in group.parts
        ]
    return {part: sorted(records, key=place_of) for part, records in value.items()}


def _named(value: Chains) -> dict[tuple[Place | None, str], Record]:
    """The names, each by where its entity begins, since the numbers differ between values."""
    begins = {each["entity"]: place_of(each) for each in reversed(value["mentions"])}
    return {(begins.get(each["entity"]), each["name"]): each for each in value["names"]}


def _grouped(records: Iterable[Record], key: str) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record[key]].append(record)
    return list(groups.values())

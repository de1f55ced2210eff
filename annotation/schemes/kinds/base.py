"""What other code may ask of a field, whatever its kind. See docs/reference/adding-a-kind.md."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar

from annotation.schemes.conditions import Condition, Values, parse_condition
from annotation.schemes.tables import Table
from common.translation import tr

NONE = "none"
"""The category of an optional field that was left unset."""

NO_WINNER: Any = object()

KINDS: dict[str, type["Field"]] = {}
"""Each subclass of Field, by the name that a scheme file gives as `kind`."""


class InvalidValue(ValueError):
    """A value that no state of the form could have produced."""


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    colour: int
    key: str = ""
    help: str = ""
    asked: bool = True
    counts_as: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()
    proposes: str = ""
    gold_share: bool = False
    group: str = ""


@dataclass(frozen=True, kw_only=True)
class Field(ABC):
    kind: ClassVar[str]
    required_by_default: ClassVar[bool] = False
    categorical: ClassVar[bool] = False  # it declares `categories`, and kappa applies
    voted_by_default: ClassVar[bool] = True
    empty_is_answer: ClassVar[bool] = False
    marks_text: ClassVar[bool] = False  # its values point into the text, as `spans_in` says
    piecewise: ClassVar[bool] = False  # edits travel as in `annotation.judgments.operations`
    ordered: ClassVar[bool] = False  # near misses between its categories count for something
    has_own_measures: ClassVar[bool] = False  # in the package of its name in `agreement.kinds`
    is_derived: ClassVar[bool] = False  # it follows from its `inputs`, and nobody enters it
    is_tick: ClassVar[bool] = False  # true or false, so a file may give just its name, or nothing
    is_prose: ClassVar[bool] = False  # it takes any words
    refers_to_item: ClassVar[bool] = False  # its value is the id of another item
    fits_a_span: ClassVar[bool] = False  # it can be an attribute of spans
    pooled: ClassVar[bool] = False  # where it is not voted on, gold has what everyone gave
    one_reading: ClassVar[str] = ""  # why its gold has no room for several readings
    layer: ClassVar[str] = "labels"  # where a corpus file keeps it; empty if none has a place
    on_tokens: ClassVar[bool] = False  # it is marked on the tokens of a parse, imported ones too
    own_comparison: ClassVar[bool] = False  # the adjudicator sees it in the text, not in a row
    takes_page: ClassVar[bool] = False  # its widget draws the text and has the keys to itself
    key_help: ClassVar[str] = ""  # a template with its rows for the list of keys

    name: str
    label: str
    help: str
    when: Condition
    required: bool
    enough: bool
    asked: bool
    measured: bool
    voted: bool
    # Settings that only some kinds read.
    options: tuple[Option, ...] = ()
    multiple: bool = False
    by_label: bool = False  # a value is a set of labels, each voted on and counted by itself
    overridable: bool = False
    attributes: tuple["Field", ...] = ()
    suggested_by: str = ""
    between: str = ""  # what its records link: the spans of this field, or else its `segments`
    segments: str = ""  # the kind of segment, such as "clause", at which its records end
    like: str = ""  # the field whose values it takes over
    within: str = ""  # a field of an earlier stage, whose answer this one narrows

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    @classmethod
    def settings(cls, name: str, table: Table, above: Mapping[str, "Field"]) -> dict[str, Any]:
        """The constructor's arguments, read from the field's table."""
        return {
            "name": name,
            "label": table.get("label", str, name.replace("_", " ").capitalize()),
            "help": table.get("help", str, "").strip(),
            "when": parse_condition(table.table("when"), above),
            "required": table.get("required", bool, cls.required_by_default),
            "enough": table.get("enough", bool, False),
            "asked": table.get("asked", bool, True),
            "voted": table.get("voted", bool, cls.voted_by_default),
            "measured": cls.categorical and table.get("measured", bool, True),
        }

    @abstractmethod
    def clean(self, value: Any) -> Any:
        """The value in its one stored form. Raises InvalidValue."""

    @abstractmethod
    def unset(self) -> Any:
        """The value when nothing is entered. Any falsy value, such as 0, is taken for it."""

    @cached_property
    def by_name(self) -> dict[str, Option]:
        return {option.name: option for option in self.options}

    @cached_property
    def classifier(self) -> "Field | None":
        """The attribute that labels a span: the first choice."""
        return next((each for each in self.attributes if each.options), None)

    @property
    def lists_values(self) -> bool:
        """Whether its `options` are written out in its own table, where a lead can edit them."""
        return False

    @property
    def inputs(self) -> list[str]:
        """The fields that its value follows from."""
        return []

    @property
    def rule_count(self) -> int:
        """How many rules its own table writes out."""
        return 0

    def derived_from(self, values: Values, fields: Mapping[str, "Field"]) -> Any:
        """The value that follows from the others, if it `is_derived`."""
        return self.unset()

    def fill(self, values: Values, entered: Values, fields: Mapping[str, "Field"]) -> str | None:
        """Put its `columns` into `values`, if it `is_derived`. Returns any contradiction."""
        values[self.name] = self.derived_from(values, fields)
        return None

    def column_by_rule(self, values: Values) -> str:
        """Which of its `columns` holds what `derived_from` gave."""
        return self.name

    def claim_keys(self, taken: set[str]) -> None:
        """Add the keys that it uses though no `key` setting names them."""
        return

    def pressed(self, keys: str) -> Any:
        """The value that these keys enter."""
        return [each.name for each in self.options if each.key and each.key in keys]

    def is_answered(self, values: Values) -> bool:
        return not self.required or bool(values.get(self.name))

    def flaw(self, value: Any) -> str | None:
        """Why a value can be stored as a draft, but not submitted."""
        return None

    def conflict(self, values: Values) -> str | None:
        """Its value's `flaw`, or why that does not go with the values of the fields above."""
        return self.flaw(values[self.name])

    def loose_end(self, values: Values) -> str | None:
        """A `conflict` that is never stored: its value points at what the others do not have."""
        return None

    def without_loose_ends(self, values: Values) -> Any:
        return values[self.name]

    def defect(self, value: Any) -> str | None:
        """A `flaw` that is refused even in an imported file or from a model."""
        return None

    def cautions(self, value: Any) -> list[str]:
        """What an adjudicator must have seen before the value is gold."""
        return []

    def accepted(self, value: Any) -> Any:
        """One annotator's value as gold."""
        return value

    def is_same(self, one: Any, other: Any) -> bool:
        """Whether an imported value only repeats a stored one."""
        return (one or None) == (other or None)

    def spans_in(self, value: Any) -> list[dict[str, Any]]:
        """The value's own records that have `begin`, `end` and `text`, if it `marks_text`."""
        return []

    def misreads(self, earlier: "Field", values: Values) -> str | None:
        """Why it cannot take the place of a field whose stored value it would accept."""
        return None

    def with_renamed(self, value: Any, attribute: str, old: str, new: str) -> Any:
        """Its records, once a value of one of its `attributes` has another name."""
        return [
            each | {attribute: sorted(new if name == old else name for name in each[attribute])}
            if attribute in each
            else each
            for each in value
        ]

    def settings_of_merged(self, attribute: str, old: str, new: str) -> dict[str, Any]:
        """What the row of an attribute's value needs to stand for `old` too. Raises SchemeError."""
        return {}

    def describe(self) -> dict[str, Any]:
        """The field as plain data for its widget."""
        settings = asdict(self)
        for name in ("options", "attributes"):  # an empty list is true in JavaScript
            if not settings[name]:
                del settings[name]
        traits = ("kind", "piecewise", "is_derived", "is_prose")
        return settings | {name: getattr(self, name) for name in traits} | {"unset": self.unset()}

    def brief(self, value: Any) -> str:
        """The value in a word or two."""
        return self.show(value)

    def show(self, value: Any) -> str:
        """The value in words for a page."""
        return str(value or "")

    def cell(self, value: Any) -> str:
        """The value in a table of data."""
        return str(value or "")

    def plain(self, value: Any) -> Any:
        """The value in an export that has types."""
        return value

    def plain_type(self) -> type:
        return str if self.unset() is None else type(self.unset())

    def plain_shape(self) -> Any:
        """The type of its column in Parquet, as a `corpora.formats.writers.Shape`."""
        kind = self.plain_type()
        return [str] if kind is list else kind if kind in (int, float, bool) else str

    def records(self, value: Any) -> tuple[tuple[str, ...], str] | None:
        """For a value that is exported as JSON: its records' keys, if all alike, and the JSON."""
        return None

    def holding_several(self) -> "Field":
        """The field as it is exported where some item has several readings in it."""
        return self

    def from_cell(self, text: str) -> Any:
        """The value that a table's cell stands for. Raises InvalidValue."""
        return self.clean(text)

    def from_json_cell(self, text: str, takes: str) -> Any:
        """`from_cell` for a kind whose cells are JSON. `takes` words the complaint."""
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InvalidValue(f"{self.name} takes {takes} as JSON") from error
        return self.clean(value)

    def columns(self) -> list["Field"]:
        """This field and any that it stores beside itself."""
        return [self]

    def check_names(self, names: Iterable[str], table: Table) -> None:
        """Refuse a scheme that refers to values this field does not have."""
        if unknown := sorted(set(names) - set(self.categories())):
            raise table.error(f"“{unknown[0]}” is not a value of {self.name}")

    def check_test(self, names: Sequence[str], table: Table) -> None:
        """Refuse a `when` that asks for values by name, which only a choice stores."""
        if names:
            raise table.error(f"{self.name} can only be tested with true or false")

    def categories(self, *, asked_only: bool = False) -> list[str]:
        """The declared categories in order, or only those that the form offers."""
        return []

    def category(self, values: Values) -> str | None:
        """What two judgments must share to agree in this field. None is missing data."""
        if self.name not in values:
            return None
        return self.cell(values[self.name]) or (None if self.required else NONE)

    def labels_in(self, category: str) -> list[str]:
        """The declared categories that a set of values is made of."""
        return [category]

    def value_of(self, category: str) -> Any:
        """The stored value that falls in a category."""
        return self.unset() if category == NONE else self.clean(category)

    def show_category(self, category: str) -> str:
        return tr(NONE) if category == NONE else category

    def colour(self, category: str) -> int:
        """A slot of the palette; 0 is grey."""
        return 0

    def vote_key(self, value: Any) -> str:
        """What two values must share to be one vote."""
        return self.cell(value)

    def is_disputed(self, given: Sequence[Any]) -> bool:
        return self.voted and len(set(map(self.vote_key, given))) > 1

    def winner(self, given: Sequence[Any], needed: int) -> Any:
        """The value with `needed` votes, or NO_WINNER. `given` has None for an absent value."""
        camps: dict[str, list[Any]] = {}
        for value in given:
            camps.setdefault(self.vote_key(value), []).append(value)
        backers = max(camps.values(), key=len)
        return NO_WINNER if len(backers) < needed else self.shared(backers)

    def vote_in_words(self) -> str:
        """For a paper's methods, if `winner` is not simply the majority."""
        return ""

    def shared(self, backers: Sequence[Any]) -> Any:
        """Values that are one vote, as gold: without any part on which they differ."""
        return backers[0] or self.unset()

    def merged(self, given: Sequence[Any]) -> Any:
        """One value for several readings. A kind with room for only one never picks among them."""
        found = {self.vote_key(value): value for value in given if value}
        return found.popitem()[1] if len(found) == 1 else self.unset()

    @property
    def is_opinion(self) -> bool:
        """Whether people can differ in this field, or in a part of it, with no dispute."""
        return self.asked and not self.voted

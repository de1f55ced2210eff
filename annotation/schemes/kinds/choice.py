"""A choice among named values. Stored as a sorted list, since there may be two readings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from annotation.schemes.conditions import Values
from annotation.schemes.kinds.base import NONE, Field, InvalidValue, Option
from annotation.schemes.label_sets import goes_by_label
from annotation.schemes.tables import Table
from common.translation import tr

JOINER = "+"
COLOURS = 8


class Repair(StrEnum):
    """What a value of the scheme's `problem` field can propose to a lead."""

    SPLIT = "split"
    MERGE_PREVIOUS = "merge-previous"
    MERGE_NEXT = "merge-next"
    MERGE_PICKED = "merge-picked"


@dataclass(frozen=True, kw_only=True)
class ChoiceField(Field):
    kind = "choice"
    required_by_default = True
    categorical = True
    fits_a_span = True
    key_help = "parts/choice_keys.html"

    readings: bool
    undecided_key: str

    @classmethod
    def settings(cls, name: str, table: Table, above: Mapping[str, Field]) -> dict[str, Any]:
        return super().settings(name, table, above) | {
            "options": cls.read_options(table, above),
            "multiple": table.get("multiple", bool, False),
            "by_label": goes_by_label(name, table, is_entered=not cls.is_derived),
            "readings": table.get("readings", bool, False),
            "undecided_key": table.get("undecided_key", str, ""),
        }

    @classmethod
    def read_options(cls, table: Table, above: Mapping[str, Field]) -> tuple[Option, ...]:
        options = tuple(_option(row, index) for index, row in enumerate(table.tables("values")))
        names = [option.name for option in options]
        if not names:
            raise table.error("“values” must list at least one value")
        spellings = [*names, *(name for option in options for name in option.formerly)]
        if twice := [name for name, count in Counter(spellings).items() if count > 1]:
            raise table.error(f"the value “{twice[0]}” is listed twice")
        known = set(names)
        for option in options:
            if unknown := set(option.counts_as) - known:
                raise table.error(f"“{option.name}” counts as the unknown value “{min(unknown)}”")
        return options

    @property
    def lists_values(self) -> bool:
        return True

    @cached_property
    def present_names(self) -> dict[str, str]:
        """Earlier names are still understood, since old files and unsent edits hold them."""
        return {name: each.name for each in self.options for name in (each.name, *each.formerly)}

    def clean(self, value: Any) -> list[str]:
        names = [value] if isinstance(value, str) else value
        if not isinstance(names, list):
            raise InvalidValue(f"{self.name} takes a value or a list of values")
        for name in names:
            if not isinstance(name, str) or name not in self.present_names:
                raise InvalidValue(f"{name!r} is not a value of {self.name}")
        return sorted({self.present_names[name] for name in names})

    def flaw(self, value: Any) -> str | None:
        takes_one = not (self.multiple or self.readings)
        return (
            tr("%(label)s takes one value.", label=self.label)
            if takes_one and len(value) > 1
            else None
        )

    def unset(self) -> list[str]:
        return []

    def show(self, value: Any) -> str:
        """A history may hold a label that has since been merged into another."""
        shown = sorted(self._shown[name] for name in set(value or ()) if name in self._shown)
        return " + ".join(text for _, text in shown)

    @cached_property
    def _shown(self) -> dict[str, tuple[int, str]]:
        """By name, its place and its words. Earlier names come last."""
        words = [(option.name, option.label) for option in self.options]
        words += [(name, name) for option in self.options for name in option.formerly]
        return {name: (place, text) for place, (name, text) in enumerate(words)}

    def cell(self, value: Any) -> str:
        return JOINER.join(value or ())

    @cached_property
    def _spellings(self) -> dict[str, str]:
        labels = {_plain(option.label): option.name for option in self.options}
        return labels | {_plain(name): present for name, present in self.present_names.items()}

    def from_cell(self, text: str) -> list[str]:
        written = filter(None, map(str.strip, text.split(JOINER)))
        return self.clean(
            [w if w in self.by_name else self._spellings.get(_plain(w), w) for w in written]
        )

    def is_answered(self, values: Values) -> bool:
        return (bool(self.undecided_key) and self.name in values) or super().is_answered(values)

    def winner(self, given: Sequence[Any], needed: int) -> Any:
        """By label, the empty set wins only if enough gave it, and not because all else lost."""
        votes = Counter(name for value in given for name in value or ()) if self.by_label else {}
        labels = sorted(name for name, count in votes.items() if count >= needed)
        return labels or super().winner(given, needed)

    def vote_in_words(self) -> str:
        if not self.by_label:
            return ""
        return f"In “{self.label}”, each label was decided by itself, and gold has all that won."

    def merged(self, given: Sequence[Any]) -> list[str]:
        return sorted({name for value in given for name in value})

    def check_test(self, names: Sequence[str], table: Table) -> None:
        if NONE in names:
            raise table.error(f"to test that {self.name} is left unset, write {self.name} = false")
        self.check_names(names, table)

    def categories(self, *, asked_only: bool = False) -> list[str]:
        names = [option.name for option in self.options if option.asked or not asked_only]
        return names if self.required else [*names, NONE]

    def labels_in(self, category: str) -> list[str]:
        return category.split(JOINER)

    def value_of(self, category: str) -> list[str]:
        return [] if category == NONE else self.clean(category.split(JOINER))

    def show_category(self, category: str) -> str:
        return self.show(category.split(JOINER)) or super().show_category(category)

    def colour(self, category: str) -> int:
        return self.by_name[category].colour if category in self.by_name else 0


def _option(table: Table, index: int) -> Option:
    name = table.get("name", str)
    if not re.fullmatch(r"[\w.-]+", name) or name == NONE:
        raise table.error(
            f"“{name}” cannot name a value: use letters, digits, _ . and -, and not “{NONE}”"
        )
    proposes = table.get("proposes", str, "")
    if proposes and proposes not in tuple(Repair):
        raise table.error(f"“proposes” is “{proposes}”, and must be one of {', '.join(Repair)}")
    return Option(
        name=name,
        label=table.get("label", str, name.replace("_", " ")),
        colour=table.within("colour", index % COLOURS + 1, range(1, COLOURS + 1)),
        key=table.get("key", str, ""),
        help=table.get("help", str, "").strip(),
        asked=table.get("asked", bool, True),
        counts_as=table.words("counts_as"),
        formerly=table.words("formerly"),
        proposes=proposes,
        gold_share=table.get("gold_share", bool, False),
        group=table.get("group", str, "").strip(),
    )


def _plain(label: str) -> str:
    return re.sub(r"[\s_-]+", " ", label.casefold())

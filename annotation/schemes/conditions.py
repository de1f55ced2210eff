"""The `when` tables of a scheme file: what must hold of a judgment's values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from annotation.schemes.tables import Table

if TYPE_CHECKING:
    from annotation.schemes.kinds import Field

Values = dict[str, Any]


@dataclass(frozen=True)
class Test:
    """A demand on one field: set, unset, any of some values, or exactly those."""

    field: str
    operator: Literal["set", "unset", "any", "exactly"]
    names: tuple[str, ...] = ()

    def passes(self, values: Values, reading: Mapping[str, str]) -> bool:
        value = values.get(self.field) or ()
        if self.operator == "any":
            candidates = [reading[self.field]] if self.field in reading else value
            return any(name in self.names for name in candidates)
        if self.operator == "exactly":
            return set(value) == set(self.names)
        return bool(value) == (self.operator == "set")


Condition = tuple[Test, ...]


def holds(condition: Condition, values: Values, reading: Mapping[str, str] | None = None) -> bool:
    """`reading` narrows fields with several values to one each; only `any` tests look at it."""
    return all(test.passes(values, reading or {}) for test in condition)


def parse_condition(table: Table, fields: Mapping[str, "Field"]) -> Condition:
    tests = tuple(_parse_test(table, name) for name in table.data)
    for test in tests:
        if test.field not in fields:
            raise table.error(f"there is no field “{test.field}” above this place")
        fields[test.field].check_test(test.names, table)
    return tests


def _parse_test(table: Table, name: str) -> Test:
    if isinstance(table.data[name], bool):
        return Test(name, "set" if table.get(name, bool) else "unset")
    if isinstance(table.data[name], dict):
        return Test(name, "exactly", table.table(name).words("exactly"))
    return Test(name, "any", table.words(name))

"""A rating on a scale of whole numbers: a choice whose values have an order and a distance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from annotation.schemes.kinds.base import NO_WINNER, Field, InvalidValue
from annotation.schemes.kinds.choice import COLOURS, ChoiceField, Option
from annotation.schemes.tables import Table

MAX_POINTS = 21


@dataclass(frozen=True, kw_only=True)
class ScaleField(ChoiceField):
    kind = "scale"

    low: str
    high: str
    tolerance: int

    @classmethod
    def settings(cls, name: str, table: Table, above: Mapping[str, Field]) -> dict[str, Any]:
        for several in ("multiple", "readings"):
            if several in table.data:
                raise table.error("a scale takes one rating", several)
        return super().settings(name, table, above) | {
            "low": table.get("low", str, ""),
            "high": table.get("high", str, ""),
            "tolerance": table.within("tolerance", 0, range(MAX_POINTS)),
        }

    @classmethod
    def read_options(cls, table: Table, above: Mapping[str, Field]) -> tuple[Option, ...]:
        first, last = table.get("from", int), table.get("to", int)
        if not 0 < last - first < MAX_POINTS:
            raise table.error(f"a scale has from 2 to {MAX_POINTS} points", "to")
        has_keys = table.get("digit_keys", bool, True)
        return tuple(
            Option(str(n), str(n), index % COLOURS + 1, key=str(n) * (has_keys and 0 <= n <= 9))
            for index, n in enumerate(range(first, last + 1))
        )

    def clean(self, value: Any) -> list[str]:
        rating = super().clean(str(value) if type(value) is int else value)
        if len(rating) > 1:
            raise InvalidValue(f"{self.name} takes one rating")
        return rating

    def merged(self, given: Sequence[Any]) -> Any:
        """Two ratings are not a place on the scale, so their middle stands for them."""
        ratings = [int(value[0]) for value in given if value]
        return [str(median_low(ratings))] if ratings else []

    def is_disputed(self, given: Sequence[Any]) -> bool:
        """Ratings are in dispute only when they lie further apart than the tolerance."""
        ratings = [int(value[0]) for value in given if value]
        if len(ratings) < len(given):
            return super().is_disputed(given)
        return self.voted and bool(ratings) and max(ratings) - min(ratings) > self.tolerance

    def winner(self, given: Sequence[Any], needed: int) -> Any:
        """The lower median, unless the ratings are in dispute."""
        rated = [value for value in given if value]
        if len(rated) < needed:
            return super().winner(given, needed)
        return NO_WINNER if self.is_disputed(rated) else self.merged(rated)

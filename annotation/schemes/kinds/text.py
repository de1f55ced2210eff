"""Free text. It is kept and exported, and never counted in agreement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotation.schemes.kinds.base import Field, InvalidValue
from common.text import storable

MAX_LENGTH = 5000


@dataclass(frozen=True, kw_only=True)
class TextField(Field):
    kind = "text"
    voted_by_default = False
    is_prose = True
    fits_a_span = True

    def clean(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > MAX_LENGTH:
            raise InvalidValue(f"{self.name} takes a text of at most {MAX_LENGTH:,} characters")
        return storable(value.strip())

    def unset(self) -> str:
        return ""

    def merged(self, given: Sequence[Any]) -> str:
        return " + ".join(sorted(set(filter(None, given))))[:MAX_LENGTH].strip()

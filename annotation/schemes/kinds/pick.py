"""One stretch of text out of several that are offered, or none of them.

A value is `{"begin", "end", "text", "type"}` in code points of the document, or "none". The type is
a sentence's distance from the item's own ("-1", "0", "+1"), a constituent's category, or empty for
a stretch that the annotator marked. `annotation.items.picking` finds the options and fills it in.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.schemes.kinds.base import NONE, Field, InvalidValue
from annotation.schemes.tables import Table
from common.text import storable
from common.translation import tr

SENTENCES, CONSTITUENTS = "sentences", "constituents"
MAX_REACH = 20
SHAPE = {"begin": int, "end": int, "text": str, "type": str}


@dataclass(frozen=True, kw_only=True)
class PickField(Field):
    kind = "pick"
    required_by_default = True
    marks_text = True
    has_own_measures = True
    one_reading = "Gold is one stretch of text"
    layer = ""
    key_help = "parts/pick_keys.html"

    among: str
    before: int
    after: int

    @classmethod
    def settings(cls, name: str, table: Table, above: Mapping[str, Field]) -> dict[str, Any]:
        among = table.among("among", (SENTENCES, CONSTITUENTS))
        own: dict[str, Any] = {"among": among, "before": 0, "after": 0, "within": ""}
        if among == SENTENCES:
            own["before"] = table.within("before", 3, range(MAX_REACH + 1))
            own["after"] = table.within("after", 1, range(MAX_REACH + 1))
        elif "within" in table.data:
            own["within"] = table.get("within", str)
            if not isinstance(above.get(own["within"]), PickField):
                raise table.error("“within” must name a pick field above this one", "within")
        return super().settings(name, table, above) | own

    def clean(self, value: Any) -> Any:
        if value is None or value == NONE:
            return value
        whole: dict[str, Any] = {"text": "", "type": ""} | value if isinstance(value, dict) else {}
        if {key: type(part) for key, part in whole.items()} != SHAPE:
            raise InvalidValue(f"{self.name} takes “{NONE}”, or a stretch with begin and end")
        if not 0 <= whole["begin"] < whole["end"]:
            raise InvalidValue(f"{whole['begin']} to {whole['end']} is not a span of {self.name}")
        return {key: whole[key] for key in SHAPE} | {"type": storable(whole["type"][:20])}

    def unset(self) -> None:
        return None

    def spans_in(self, value: Any) -> list[dict[str, Any]]:
        return [value] if isinstance(value, dict) else []

    def show(self, value: Any) -> str:
        if isinstance(value, dict):
            return f"“{' '.join(value['text'].split())}”"
        return tr(NONE) if value else ""

    def brief(self, value: Any) -> str:
        words = self.show(value).split()
        return " ".join(words if len(words) <= 7 else [*words[:4], "…", *words[-2:]])

    def cell(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value or ""

    def plain_shape(self) -> Any:
        return SHAPE

    def records(self, value: Any) -> tuple[tuple[str, ...], str] | None:
        return ((), self.cell(self.clean(value))) if isinstance(value, dict) else None

    def from_cell(self, text: str) -> Any:
        if text in ("", NONE):
            return text or None
        return self.from_json_cell(text, f"“{NONE}”, or its stretch")

    def vote_key(self, value: Any) -> str:
        return f"{value['begin']}:{value['end']}" if isinstance(value, dict) else value or ""

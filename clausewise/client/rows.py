"""Replies as flat rows, with the columns that exports have."""

from collections.abc import Mapping
from typing import Any

from common import notebook

Row = dict[str, Any]
PLACE = ("document", "number", "stage", "text")


class Rows(list[Row]):
    """A list of dictionaries, which `pandas.DataFrame` takes and a notebook shows as a table."""

    def _repr_html_(self) -> str:
        return notebook.table(self)


def judgment(
    given: Row, items: Mapping[int, Row], fields: Mapping[str, Row], models: set[int] | None
) -> Row:
    kind = "model" if given["member"] in (models or ()) else "person"
    return {
        **_place(given["item"], items),
        "annotator": given["annotator"],
        "annotator_kind": None if models is None else kind,
        "round": given["round"],
        "submitted": given["submitted_at"] is not None,
        **_cells(given["values"], fields),
        **{key: given[key] for key in ("flagged", "comment", "seconds", "confidence")},
    }


def gold(given: Row, items: Mapping[int, Row], fields: Mapping[str, Row]) -> Row:
    ruling = given["ruling"] or {}
    return {
        **_place(given["item"], items),
        **_cells(given["values"], fields),
        "source": given["source"],
        "adjudicator": ruling.get("adjudicator"),
        "reason": ruling.get("reason"),
        "ambiguous": bool(ruling.get("readings")),
        "confidence": given["confidence"],
    }


def figure(given: Row) -> Row:
    return given | {"annotators": ", ".join(given["annotators"])}


def _place(item: int, items: Mapping[int, Row]) -> Row:
    return {"item": item} | {key: items.get(item, {}).get(key) for key in PLACE}


def _cells(values: Row, fields: Mapping[str, Row]) -> Row:
    return {name: _cell(values.get(name), fields.get(name, {})) for name in {**fields, **values}}


def _cell(value: Any, field: Row) -> Any:
    """Labels are joined as in CSV, since pandas cannot group or count lists."""
    is_labels = isinstance(value, list) and (field.get("categories") or not field)
    if not is_labels:
        return value
    if field.get("kind") == "scale" and len(value) < 2:
        return int(value[0]) if value else None
    return "+".join(value)

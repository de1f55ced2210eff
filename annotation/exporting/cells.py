"""Stored values in the forms that files have."""

import json
from typing import Any

from annotation.schemes.kinds import Field, PickField, ReferenceField, ScaleField, SpansField
from annotation.schemes.kinds.chains import ChainsField
from annotation.schemes.kinds.spans import PLACE
from corpora.formats.writers import Records


def plain(field: Field, value: Any) -> Any:
    """A rating is stored as a choice is, and goes out as a number."""
    if isinstance(field, ScaleField):
        return int(value[0]) if value else None
    return value


def cell(field: Field, value: Any) -> Any:
    if isinstance(field, SpansField) and value is not None:
        keys = (*PLACE, *(each.name for each in field.attributes))
        # An empty cell would not tell "nothing to mark" from "not labelled".
        return Records(keys, field.cell(value) or "[]")
    if isinstance(field, ChainsField) and value is not None:
        return Records(
            (), json.dumps(field.clean(value), ensure_ascii=False, separators=(",", ":"))
        )
    if isinstance(field, PickField) and isinstance(value, dict):
        return Records((), field.cell(field.clean(value)))
    value = plain(field, value)
    return tuple(value) if isinstance(value, list) else value


def type_of(field: Field) -> type:
    if isinstance(field, ScaleField | ReferenceField):
        return int
    return str if field.unset() is None else type(field.unset())

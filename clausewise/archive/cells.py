"""Turn an archive's cells into this server's: check each, and give references their new ids."""

import json
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, models

from annotation.models import DismissedProposal, Edit, Item, Ruling
from annotation.repair import proposals
from annotation.schemes import Scheme, Values
from clausewise.archive.ids import NewIds
from clausewise.archive.tables import Column

Ids = dict[type[models.Model], NewIds]
Convert = Callable[[Any], Any]


def converter(column: Column, ids: Ids, scheme: Scheme) -> Convert:
    """A function that raises ValueError for a cell that does not fit the column."""
    if isinstance(column, models.ForeignKey):
        convert = _reference(ids.setdefault(column.related_model, NewIds()))  # type: ignore[arg-type]
    elif column.model is DismissedProposal and column.name == "mark":
        convert = partial(proposals.mark_with_new_id, new_ids=ids.setdefault(Item, NewIds()))
    elif isinstance(column, models.JSONField):
        convert = lru_cache(10_000)(_json(column, ids, scheme))
    elif isinstance(column, models.DateTimeField):
        convert = lru_cache(1000)(_moment)
    else:
        convert = lru_cache(1000 if column.max_length or not _is_text(column) else 0)(
            _plain(column)
        )

    def checked(cell: Any) -> Any:
        if cell is None and column.null:
            return None
        try:
            return convert(cell)
        except (AttributeError, KeyError, TypeError, ValueError, ValidationError) as error:
            raise ValueError(f"“{column.name}” has a value that does not fit ({error})") from error

    return checked


def _reference(known: NewIds) -> Convert:
    # Only ids of this archive resolve, so no row can reach into another project.
    return known.__getitem__


def _is_text(column: Column) -> bool:
    return isinstance(column, models.CharField | models.TextField)


def _plain(column: Column) -> Convert:
    is_written_as_text = _is_text(column) or isinstance(column, models.DecimalField)

    def convert(cell: Any) -> Any:
        if cell is None or isinstance(cell, str) != is_written_as_text:
            raise TypeError("the wrong type")
        value = column.to_python(cell)
        column.run_validators(value)
        if value and column.choices:
            column.validate(value, None)
        return value

    return convert


def _moment(cell: str) -> Any:
    return connection.ops.adapt_datetimefield_value(datetime.fromisoformat(cell))


def _json(column: Column, ids: Ids, scheme: Scheme) -> Convert:
    def labels(values: Values) -> Values:
        cleaned = scheme.clean(values)
        if column.model is Edit:  # A history keeps labels that have since been merged.
            cleaned = values
        referring = [name for name in scheme.references if cleaned.get(name)]
        return cleaned | {name: ids[Item][cleaned[name]] for name in referring}

    def convert(cell: str) -> str:
        content = json.loads(cell)
        if column.name in ("values", "given"):
            content = labels(content)
        elif column.name == "readings":
            content = [labels(reading) for reading in content]
        elif column.name == "replaced" and content:
            earlier = content["ruling_id"] and ids[Ruling][content["ruling_id"]]
            content |= {"values": labels(content["values"]), "ruling_id": earlier}
        elif column.has_default() and type(content) is not type(column.get_default()):
            raise TypeError("the wrong type")
        return json.dumps(content, separators=(",", ":"), allow_nan=False)

    return convert

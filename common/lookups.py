"""Fetch whole objects by SQL that is written out, for the few lookups that begin every save.

Django works out a query's columns, and how to convert each, anew for every query, even a raw one.
For a row or two, that takes longer than the database does.
"""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import Model


def first(
    models: tuple[type[Model], ...], source: str, values: Sequence[Any], *texts: str
) -> list[Any]:
    """An object of each model from the first row of `source`, then the columns `texts`; or none.

    `source` is what follows FROM. It calls each table by its model's name in lower case.
    """
    columns, converters = _layout(models, connection.vendor)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join([columns, *texts])} FROM {source}", values)
        if not (row := list(cursor.fetchone() or ())):
            return []
    own = cursor.db
    for place, convert, column in converters:
        row[place] = convert(row[place], column, own)
    cells = iter(row)
    objects = [
        model.from_db(own.alias, (), list(islice(cells, len(model._meta.concrete_fields))))
        for model in models
    ]
    return [*objects, *cells]


@cache
def _layout(models: tuple[type[Model], ...], vendor: str) -> tuple[str, list[Any]]:
    columns = [
        field.get_col(model.__name__.lower())
        for model in models
        for field in model._meta.concrete_fields
    ]
    converters = [
        (place, convert, column)
        for place, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    return ", ".join(f'"{each.alias}"."{each.target.column}"' for each in columns), converters

"""Write many rows quickly."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import chain
from typing import Any

from django.db import connection, models

Row = Sequence[Any]

SQLITE_ROWS = 50


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Row], **same: Any
) -> None:
    """Insert `rows`, which hold ids, numbers and strings for `fields`; JSON comes as its text.

    Every other column takes its value from `same`, or else its default. Building a model
    instance for each row would take ten times as long.
    """
    columns = {field.attname: field for field in model._meta.concrete_fields}
    rest = [field for name, field in columns.items() if name not in fields and name != "id"]
    constants = [_stored(field, same.get(field.attname, field.get_default())) for field in rest]
    quote = connection.ops.quote_name
    names = [quote(str(field.column)) for field in [*(columns[name] for name in fields), *rest]]
    target = f"{quote(model._meta.db_table)} ({', '.join(names)})"
    if connection.vendor == "postgresql":
        _insert_on_postgresql(target, rows, constants)
    else:
        _insert_on_sqlite(target, list(rows), constants)


def _stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    """Django wraps JSON in an adapter for PostgreSQL's statements, which COPY cannot read."""
    if isinstance(field, models.JSONField) and value is not None:
        return json.dumps(value)
    return field.get_db_prep_save(value, connection)


def _insert_on_postgresql(target: str, rows: Iterable[Row], constants: Row) -> None:
    """COPY spares the server the parsing of a statement as long as the data."""
    ending = "".join(f"\t{_copy_cell(value)}" for value in constants) + "\n"
    cells = zip(*map(_copy_column, zip(*rows, strict=True)), strict=True)
    if lines := "".join(["\t".join(row) + ending for row in cells]):
        data = lines.encode()
        with connection.cursor() as cursor, connection.wrap_database_errors:
            # In one piece, since each would wait for the interpreter behind any busy thread.
            cursor.cursor.copy_expert(f"COPY {target} FROM STDIN", BytesIO(data), len(data))


def _copy_column(values: Row) -> Iterable[str]:
    """Most columns are ids, or repeat a few texts."""
    kinds = set(map(type, values))
    if kinds == {int}:
        return map(str, values)
    return map(cache(_copy_cell) if kinds == {str} else _copy_cell, values)


def _copy_cell(value: Any) -> str:
    if isinstance(value, int):
        return str(value)
    if value is None:
        return r"\N"
    text = rf"\x{value.hex()}" if isinstance(value, bytes) else str(value)
    return text.replace("\\", r"\\").replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")


def _insert_on_sqlite(target: str, rows: Sequence[Row], constants: Row) -> None:
    """Many rows to a statement, with the constants bound once: twice as fast as `executemany`."""
    selected = ", ".join(["*", *["%s"] * len(constants)])
    with connection.cursor() as cursor:
        for first in range(0, len(rows), SQLITE_ROWS):
            page = rows[first : first + SQLITE_ROWS]
            values = ", ".join([f"({', '.join(['%s'] * len(page[0]))})"] * len(page))
            statement = f"INSERT INTO {target} SELECT {selected} FROM (VALUES {values})"
            cursor.execute(statement, [*constants, *chain.from_iterable(page)])


def delete_rows(rows: models.QuerySet[Any]) -> None:
    """With all that cascades from them, a statement for each table. Django would load every row.

    What chooses `rows` must not depend on those others.
    """
    if not rows.exists():
        return
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.CASCADE:
            referring = link.field.model._base_manager
            delete_rows(referring.filter(**{f"{link.field.name}__in": rows.values("pk")}))
    ids, values = rows.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        table, key = rows.model._meta.db_table, rows.model._meta.pk.column
        cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({ids})", values)


@contextmanager
def consistent_reads() -> Iterator[None]:
    """Read the database as it stands at one moment, while others go on writing."""
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic`, which on SQLite would take the write lock.
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    connection.cursor().execute(begin)
    try:
        yield
    finally:
        connection.cursor().execute("ROLLBACK")


@contextmanager
def sorting_on_disk() -> Iterator[None]:
    """SQLite is set to sort in memory, where a whole table may not fit."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.cursor().execute("PRAGMA temp_store=FILE")
    try:
        yield
    finally:
        connection.cursor().execute("PRAGMA temp_store=MEMORY")


def update_statistics() -> None:
    """Tell PostgreSQL's planner about a large write now, and not in a minute.

    While it takes the tables for empty, a join of two of them can run for many minutes. A tenth
    of the usual sample is enough for that, and saves a quarter of the server's work on an import.
    """
    if connection.vendor == "postgresql":
        quote = connection.ops.quote_name
        tables = connection.introspection.django_table_names(only_existing=True)
        analysis = f"ANALYZE {', '.join(map(quote, sorted(tables)))}"
        connection.cursor().execute(f"SET LOCAL default_statistics_target = 10; {analysis}")

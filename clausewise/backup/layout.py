"""What a backup holds: a zip with a manifest, the secret key, and JSON Lines for each table.

A cell is written as the database gives it, and read by the type of its column. So the writer
needs no models, and one reader serves both databases.
"""

import base64
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any, TypedDict
from uuid import UUID

from django.db import connection, models

FORMAT = "clausewise-backup"
VERSION = 1
MANIFEST = "backup.json"
SECRET_KEY = "secret-key"


class Table(TypedDict):
    columns: list[str]
    rows: int
    last_id: int


class Manifest(TypedDict):
    format: str
    version: int
    written_by: str
    made_at: str
    migrations: list[list[str]]
    tables: dict[str, Table]
    sha256: dict[str, str]


def entry_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def as_text(cell: object) -> str:
    """For the cells that JSON has no type for."""
    if isinstance(cell, bytes | memoryview):
        return base64.b64encode(cell).decode()
    if isinstance(cell, date | time | Decimal | UUID):
        return str(cell)
    raise TypeError(f"A backup cannot hold a {type(cell).__name__}.")


def reader(column: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    """What turns a cell into this database's value, unless it can be stored as it is."""
    if isinstance(column, models.ForeignKey):
        return reader(column.target_field)
    if isinstance(column, models.BinaryField):
        return base64.b64decode
    if isinstance(column, models.DateTimeField):
        return _moment
    if isinstance(column, models.UUIDField | models.DecimalField | models.BooleanField):
        return lambda cell: column.get_db_prep_save(column.to_python(cell), connection)
    return None


def _moment(cell: str) -> str:
    """UTC with no offset: SQLite keeps it so, and Django has PostgreSQL read it so."""
    moment = datetime.fromisoformat(cell)
    return str(moment.astimezone(UTC).replace(tzinfo=None)) if moment.tzinfo else cell

"""What SQLite and PostgreSQL each need, to be read and emptied without the help of models."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

MIGRATIONS_TABLE = "django_migrations"
BYTES_AT_ONCE = 4 * 2**20
ROWS_AT_ONCE = 2000
ADVISORY_LOCK = int.from_bytes(b"clausewi")


def quote(name: str) -> str:
    return connection.ops.quote_name(name)


def query(statement: str, parameters: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def size() -> int:
    """In bytes."""
    if sqlite_file():
        return int(query("PRAGMA page_count")[0][0] * query("PRAGMA page_size")[0][0])
    return int(query("SELECT pg_database_size(current_database())")[0][0])


def applied_migrations() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


def tables() -> list[str]:
    """Those of whichever release made the database. Another program's tables are left alone."""
    labels = {app for app, _ in applied_migrations()} | set(apps.app_configs) | {"django"}
    prefixes = tuple(f"{label}_" for label in labels)
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def holds_data() -> bool:
    """A server that was only started, and has no account or project yet, holds none."""
    present = {"accounts_user", "annotation_project"}.intersection(tables())
    return any(query(f"SELECT 1 FROM {quote(table)} LIMIT 1") for table in present)


def columns_of(table: str) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {quote(table)} LIMIT 0")
        return [column[0] for column in cursor.description]


def rows_of(table: str) -> Iterator[tuple[Any, ...]]:
    at_once = 1  # costs nothing where the database is in this process
    if connection.vendor == "postgresql":
        [(widest,)] = query(f"SELECT max(pg_column_size(t.*)) FROM {quote(table)} t")
        at_once = min(1 + BYTES_AT_ONCE // (widest or 1), ROWS_AT_ONCE)
    with connection.chunked_cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"SELECT * FROM {quote(table)}")
        while rows := cursor.cursor.fetchmany(at_once):
            yield from rows


def last_ids() -> dict[str, int]:
    """The highest id that each table has given out, even if that row is gone."""
    if not (names := tables()):
        return {}
    if connection.vendor == "sqlite":
        return dict(query("SELECT name, seq FROM sqlite_sequence"))
    counters = """
        SELECT table_name, pg_sequence_last_value(pg_get_serial_sequence(table_name, column_name))
        FROM information_schema.columns
        WHERE table_schema = current_schema() AND is_identity = 'YES' AND table_name = ANY(%s)
    """
    return {table: last for table, last in query(counters, [names]) if last}


def continue_ids_after(table: str, column: str, last: int) -> None:
    if connection.vendor == "sqlite":
        query("DELETE FROM sqlite_sequence WHERE name = %s", [table])
        query("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
    else:
        query("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, last])


def is_in_use() -> bool:
    """Whether another Clausewise process, such as the site or a worker, is connected."""
    if (file := sqlite_file()) is None:
        others = """
            SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
            AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()
        """
        return bool(query(others))
    connection.close()
    with closing(sqlite3.connect(file, timeout=1)) as probe:
        try:  # Every connection to a database with a log holds a shared lock on it.
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


@contextmanager
def one_transaction() -> Iterator[None]:
    # SQLite changes a schema only with foreign keys off, and that cannot be set once begun.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def drop_tables() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    for table in tables():
        query(f"DROP TABLE {quote(table)}{cascade}")


def is_damage(error: DatabaseError) -> bool:
    code = getattr(error.__cause__, "sqlite_errorname", "")
    return code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


@contextmanager
def schema_lock() -> Iterator[None]:
    """Migrations, backups and restores take turns. The lock ends with its process at the latest."""
    if file := sqlite_file():
        # An empty database of its own is a file lock that works on every system.
        with closing(sqlite3.connect(f"{file}.lock", timeout=0.2)) as lock:
            while not _acquired(lock):
                pass
            yield
        return
    query("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        query("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _acquired(lock: sqlite3.Connection) -> bool:
    """Waits only briefly, because Ctrl-C is not heard meanwhile."""
    try:
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True

"""Replace the database with a backup, in one transaction."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import DatabaseError, DataError, IntegrityError, connection, models
from django.utils import timezone

from clausewise.backup import database, layout, upgrading, writing
from clausewise.backup.checking import Backup
from clausewise.backup.upgrading import Tell
from clausewise.files import written_whole
from common.bulk import insert_rows, update_statistics
from common.errors import Refused

# Outboxes, links and scripts still hold ids that were given out after the backup was made.
# Those must find nothing, rather than whatever is created next.
ID_GAP = 1_000_000


def restore(
    backup: Backup, tell: Tell, *, overwrite: bool = False, progress: writing.Progress = None
) -> None:
    """Build the schema that the backup was made in, fill it, and migrate from there."""
    with database.schema_lock():
        _make_way(overwrite, tell)
        with _key_adopted(backup, tell), database.one_transaction():
            given_out = database.last_ids()
            database.drop_tables()
            tables = _create_tables(backup)
            for done, (table, model) in enumerate(tables.items(), start=1):
                _load(backup, table, model)
                _leave_gap(model, backup.manifest["tables"][table], given_out.get(table, 0))
                if progress:
                    progress(done, len(tables))
            with _misfit_explained(backup.name):
                connection.check_constraints()
            upgrading.migrate()
        ContentType.objects.clear_cache()
        update_statistics()


def _make_way(overwrite: bool, tell: Tell) -> None:
    """Whatever is overwritten is kept, in case it was the wrong server or the wrong backup."""
    name = f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S}"
    try:
        if not (database.holds_data() or upgrading.is_unknown(database.applied_migrations())):
            return
        if not overwrite:
            raise Refused("This server already has data. Add --overwrite to replace all of it.")
        tell(f"The data that was here is kept in {writing.keep(name)}")
        if database.sqlite_file() and database.query("PRAGMA quick_check(1)") != [("ok",)]:
            _set_aside_damaged(name, tell)
    except DatabaseError as error:
        if not (overwrite and database.is_damage(error)):
            raise
        _set_aside_damaged(name, tell)


def _set_aside_damaged(name: str, tell: Tell) -> None:
    connection.close()
    file = Path(connection.settings_dict["NAME"])
    aside = file.with_name(f"{name}-damaged.sqlite3")
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{file}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    tell(f"The damaged database was moved to {aside}")


@contextmanager
def _key_adopted(backup: Backup, tell: Tell) -> Iterator[None]:
    """Sign-ins, resume codes and pseudonyms hang on the key, so it changes with the data."""
    if not os.environ.get("CLAUSEWISE_SECRET_KEY"):
        with written_whole(settings.CLAUSEWISE_HOME / "secret-key", private=True) as file:
            file.write(backup.secret_key.encode())
            file.flush()  # a full disk should show before the data changes
            yield
        return
    yield
    if backup.secret_key != settings.SECRET_KEY:
        tell(
            "CLAUSEWISE_SECRET_KEY is not the key of this backup. To keep sign-ins, resume codes "
            f"and pseudonyms, set it to the content of “{layout.SECRET_KEY}” in the zip."
        )


def _create_tables(backup: Backup) -> dict[str, type[models.Model]]:
    """Returns the models as they were when the backup was made, by table."""
    executor = upgrading.new_executor()
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in backup.migrations]
    then = executor.migrate(None, plan).apps.get_models(include_auto_created=True)
    tables = {model._meta.db_table: model for model in then if not model._meta.proxy}
    for table, model in tables.items():
        columns = {field.column for field in model._meta.local_concrete_fields}
        stored = backup.manifest["tables"].get(table)
        if stored is None or set(stored["columns"]) != columns:
            raise Refused(f"{backup.name}: the table {table} is not as its migrations describe it.")
        database.query(f"DELETE FROM {database.quote(table)}")  # what a migration put there
    if unknown := [
        t for t, s in backup.manifest["tables"].items() if s["rows"] and t not in tables
    ]:
        raise Refused(f"{backup.name}: no migration describes the table {unknown[0]}.")
    return tables


def _load(backup: Backup, table: str, model: type[models.Model]) -> None:
    stored = backup.manifest["tables"][table]
    by_column = {field.column: field for field in model._meta.local_concrete_fields}
    fields = [by_column[column] for column in stored["columns"]]
    readers = [(place, read) for place, f in enumerate(fields) if (read := layout.reader(f))]
    count = 0
    with _misfit_explained(f"{backup.name}, table {table}"):
        for rows in _pieces(backup.lines(table)):
            for row in rows:
                for place, read in readers:
                    if row[place] is not None:
                        row[place] = read(row[place])
            insert_rows(model, [field.attname for field in fields], rows)
            count += len(rows)
    if count != stored["rows"]:
        raise Refused(f"{backup.name} is damaged: {table} has {count} of {stored['rows']} rows.")


def _pieces(lines: Iterator[bytes]) -> Iterator[list[list[Any]]]:
    rows, size = [], 0
    for line in lines:
        rows.append(json.loads(line))
        size += len(line)
        if size >= database.BYTES_AT_ONCE or len(rows) >= database.ROWS_AT_ONCE:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


def _leave_gap(model: type[models.Model], stored: layout.Table, given_out: int) -> None:
    if key := model._meta.auto_field:
        last = max(stored["last_id"], given_out) + ID_GAP
        database.continue_ids_after(model._meta.db_table, str(key.column), last)


@contextmanager
def _misfit_explained(place: str) -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError, LookupError, TypeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise Refused(f"{place}: a row does not fit, so nothing was restored ({cause}).") from error

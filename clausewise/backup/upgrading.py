"""Bring the database up to date: once, after a backup, and never one of a newer release."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from clausewise.backup import database, writing
from common.errors import Refused

Tell = Callable[[str], None]


def upgrade(tell: Tell) -> None:
    """With nothing to migrate, this takes no lock and waits for nobody."""
    if not _is_new_file() and not is_behind():
        return
    with database.schema_lock():
        if is_behind():  # unless whoever held the lock has done it
            _back_up(tell)
            # Django notes some migrations only after their commit. Killed in between, a server
            # would never start again.
            with database.one_transaction():
                migrate()


@contextmanager
def migrating_by_hand(tell: Tell) -> Iterator[None]:
    """The same care for Django's own `migrate`, which can also go backwards."""
    with database.schema_lock():
        refuse_newer_database()
        _back_up(tell)
        yield


def migrate() -> None:
    executor = new_executor()
    if plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if database.tables():
            executor.migrate(None, plan)
        else:
            _create_from_models()
            for migration, _ in plan:
                executor.record_migration(migration)
        # Nothing is left but Django's bookkeeping for new models.
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _create_from_models() -> None:
    """Going through the whole history of the tables would make a first start thrice as long."""
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)


def new_executor() -> MigrationExecutor:
    return MigrationExecutor(connection, _settle)


def _settle(action: str, *_: object) -> None:
    """PostgreSQL alters no table whose deferred checks are waiting, as after a data migration."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def refuse_newer_database() -> None:
    if is_unknown(database.applied_migrations()):
        raise Refused(
            "The database was upgraded by a newer Clausewise, so install that release again "
            "or restore a backup from before the upgrade."
        )


def is_unknown(migrations: set[tuple[str, str]]) -> bool:
    """Whether this release lacks any of them."""
    ours = MigrationLoader(None).disk_migrations
    squashed = (key for migration in ours.values() for key in migration.replaces)
    return not migrations.issubset([*ours, *squashed])


def is_behind() -> bool:
    refuse_newer_database()
    return not database.applied_migrations().issuperset(MigrationLoader(None).graph.nodes)


def _is_new_file() -> bool:
    """SQLite fails one of two processes that put a new file into WAL mode at the same moment."""
    file = database.sqlite_file()
    return file is not None and not (file.exists() and file.stat().st_size)


def _back_up(tell: Tell) -> None:
    if database.holds_data():
        # Named for the schema, so that a server that fails and restarts does not fill the disk.
        schema = len(database.applied_migrations())
        tell("Backing up the database before it is upgraded…")
        path = writing.keep(f"before-upgrade-{timezone.now():%Y-%m-%d}-schema-{schema}")
        tell(f"The backup is {path}")

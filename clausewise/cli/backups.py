"""Commands that copy the whole server to a file and back, and upgrade its database."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from clausewise.cli.console import output_file, progress_bar, tell
from clausewise.cli.startup import django_ready

if TYPE_CHECKING:
    from clausewise.backup.layout import Manifest

COUNTED = {
    "Accounts": "accounts_user",
    "Projects": "annotation_project",
    "Judgments": "annotation_judgment",
}


@click.command()
@click.argument("name", metavar="FILE")
def backup(name: str) -> None:
    """Copy all accounts and projects to a file, also while people work.

    In a folder, the file is named for the time. `-` is standard output.
    """
    with django_ready(migrate=False):
        from django.conf import settings

        from clausewise.backup import database, upgrading, writing

        name = _destination(name)
        with database.schema_lock():
            upgrading.refuse_newer_database()
            # A scheduled backup with the wrong settings must not replace a good one.
            if not database.holds_data():
                place = settings.CLAUSEWISE_HOME if database.sqlite_file() else "DATABASE_URL"
                raise click.ClickException(f"There is no account or project to back up in {place}.")
            with output_file(name, private=True) as file, progress_bar("Backing up") as progress:
                manifest = writing.write(file, progress)
        tell(f"Backed up to {'standard output' if name == '-' else name}. {_counts(manifest)}")


@click.command()
@click.argument("name", metavar="FILE")
@click.option("--overwrite", is_flag=True, help="Replace the accounts and projects that are here.")
@click.option("--check", is_flag=True, help="Only check the file, and change nothing.")
def restore(name: str, overwrite: bool, check: bool) -> None:
    """Check a backup, and make this server what it holds. Stop the site first."""
    with django_ready(migrate=False), _input_file(name) as file:
        from clausewise.backup import checking, database, restoring

        found = checking.checked(file, "Standard input" if name == "-" else name)
        title = f"backup of {found.made_at:%Y-%m-%d %H:%M} UTC"
        if check:
            tell(f"The {title} is whole. {_counts(found.manifest)}")
            return
        if database.is_in_use():
            raise click.ClickException("The site or a worker is running. Stop them, then restore.")
        with progress_bar("Restoring") as progress:
            restoring.restore(found, tell, overwrite=overwrite, progress=progress)
        tell(f"Restored the {title}. {_counts(found.manifest)}")


@click.command()
def migrate() -> None:
    """Bring the database up to date, for a site that another web server runs."""
    with django_ready():
        tell("The database is up to date.")


def _destination(name: str) -> str:
    from clausewise.backup import checking

    if name == "-":
        if sys.stdout.isatty():
            raise click.UsageError("A backup cannot be shown in a terminal; send it to a file.")
        return name
    path = Path(name)
    if path.is_dir() or name.endswith(("/", os.sep)):
        return str(path / f"clausewise-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip")
    if path.exists():
        is_replaceable = path.is_file() and (not path.stat().st_size or checking.is_backup(path))
        if not is_replaceable:
            raise click.ClickException(f"{name} exists and is not a backup; choose another name.")
    return name


@contextmanager
def _input_file(name: str) -> Iterator[IO[bytes]]:
    if name != "-":
        with Path(name).open("rb") as file:
            yield file
        return
    with tempfile.TemporaryFile() as copy:  # a zip is read from its end
        shutil.copyfileobj(sys.stdin.buffer, copy)
        yield copy


def _counts(manifest: "Manifest") -> str:
    tables = manifest["tables"]
    return " ".join(f"{word}: {tables[t]['rows']:,}." for word, t in COUNTED.items() if t in tables)

"""A second installation, with the first release's data, that is upgraded when a fault strikes."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.faults.moments import Work
from benchmarks.faults.rig import Rig, Violated, sql, wait_for
from benchmarks.site import call
from tests.servers import Installation

BACKUP = Path(__file__).parents[2] / "tests" / "releases" / "0.1.0" / "backup.zip"
LONGEST_DELAY = 0.5  # seconds into the migrations, which take longer than that
KEPT = (
    "SELECT app, name FROM django_migrations",
    'SELECT id, item_id, member_id, CAST("values" AS text) FROM annotation_judgment',
    "SELECT id, key FROM annotation_edit",
    'SELECT item_id, source, CAST("values" AS text) FROM annotation_gold',
)


@contextmanager
def migration(rig: Rig, chance: Random) -> Iterator[Work]:
    expected = _undisturbed(rig)
    with _installation(rig, "new", copy_of="old") as new:
        process = rig.launch(new.command("migrate"), new)
        wait_for("the backup before the upgrade", lambda: any(new.home.glob("backups/*.zip")), 0.01)
        time.sleep(chance.uniform(0, LONGEST_DELAY))
        try:
            yield Work(process=process.pid)
        finally:
            process.wait()
        again = new.run("migrate", check=False)
        if again.returncode or _labels(new) != expected:
            raise Violated(f"The upgrade did not end as an undisturbed one: {again.stderr[-300:]}")


@cache
def _undisturbed(rig: Rig) -> list[list[Any]]:
    old = _make(rig, "old", copy_of="template1")
    call(old, "fault_scene", "restore_without_upgrading", str(BACKUP))
    with _installation(rig, "new", copy_of="old") as new:
        new.run("migrate")
        return _labels(new)


@contextmanager
def _installation(rig: Rig, name: str, copy_of: str) -> Iterator[Any]:
    made = _make(rig, name, copy_of)
    yield made
    shutil.rmtree(made.home)
    if rig.postgresql:
        rig.sql(f"DROP DATABASE {name} WITH (FORCE)")


def _make(rig: Rig, name: str, copy_of: str) -> Any:
    if (rig.disk / copy_of).exists():
        shutil.copytree(rig.disk / copy_of, rig.disk / name)
    if not rig.postgresql:
        return Installation(rig.disk / name, {})
    rig.sql(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
    url = rig.postgresql.url.removesuffix("postgres") + name
    return Installation(rig.disk / name, {"DATABASE_URL": url})


def _labels(installation: Any) -> list[list[Any]]:
    place = installation.settings.get("DATABASE_URL") or installation.home / "clausewise.sqlite3"
    return [sorted(sql(place, statement)) for statement in KEPT]

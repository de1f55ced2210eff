"""A second installation, with the first release's data, that is upgraded when a fault strikes."""

import lzma
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.faults.annotators import resting
from benchmarks.faults.moments import Work
from benchmarks.faults.rig import Database, Rig, Violated, wait_for
from benchmarks.site import call
from tests.servers import Installation

RELEASE = Path(__file__).parents[2] / "tests" / "releases" / "0.1.0"
LONGEST_DELAY = 0.5  # seconds into the migrations, which take longer than that
KEPT = (
    'SELECT id, item_id, member_id, CAST("values" AS text) FROM annotation_judgment',
    "SELECT id, key FROM annotation_edit",
    'SELECT id, item_id, CAST("values" AS text) FROM annotation_ruling',
)


@contextmanager
def migration(rig: Rig, chance: Random) -> Iterator[Work]:
    with resting(rig.annotators):
        old = _old_installation(rig)
        before, process = _labels(old), rig.launch(old.command("migrate"), old)
        wait_for("the backup before the upgrade", lambda: any(old.home.glob("backups/*.zip")), 0.02)
    time.sleep(chance.uniform(0, LONGEST_DELAY))
    try:
        yield Work(process=process.pid)
    finally:
        process.wait()
    again = old.run("migrate", check=False)
    if again.returncode or _labels(old) != before:
        raise Violated(f"The upgrade failed or changed labels: {again.stderr[-300:]}")
    shutil.rmtree(old.home)


def _old_installation(rig: Rig) -> Any:
    home = rig.disk / "old"
    home.mkdir()
    if not rig.postgresql:
        database = lzma.decompress((RELEASE / "clausewise.sqlite3.xz").read_bytes())
        (home / "clausewise.sqlite3").write_bytes(database)
        return Installation(home, {})
    server = rig.postgresql.url.removesuffix("postgres")
    if not rig.sql("SELECT 1 FROM pg_database WHERE datname = 'released'"):
        rig.sql("CREATE DATABASE released TEMPLATE template0")
        released = Installation(home, {"DATABASE_URL": f"{server}released"})
        call(released, "fault_scene", "restore_without_upgrading", str(RELEASE / "backup.zip"))
    rig.sql("DROP DATABASE IF EXISTS old WITH (FORCE)")
    rig.sql("CREATE DATABASE old TEMPLATE released")
    return Installation(home, {"DATABASE_URL": f"{server}old"})


def _labels(installation: Any) -> list[list[Any]]:
    place = installation.settings.get("DATABASE_URL") or installation.home / "clausewise.sqlite3"
    with closing(Database(place)) as database:
        return [sorted(database.sql(statement)) for statement in KEPT]

"""One installation with its processes, its people, and a view of its database from outside."""

import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psycopg2

from benchmarks.client import Client
from benchmarks.faults import disks
from benchmarks.faults.annotators import Annotator
from benchmarks.site import call
from tests import servers

SQLITE, POSTGRESQL = DATABASES = ("SQLite", "PostgreSQL")
STUDY, SHELF = "study", "shelf"
NAMES = ["ann", "ben", "cleo"]
PATIENCE_SECONDS = 90  # only keeps a broken site from hanging the run

Found = TypeVar("Found")


class Stuck(Exception):
    """Something that should have happened by itself did not."""


def wait_for(what: str, look: Callable[[], Found | None], pause: float = 0.05) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise Stuck(f"Waited in vain for {what}.")
        time.sleep(pause)
    return found


class Rig:
    """`clausewise serve` on SQLite with its local worker, or on PostgreSQL with Celery."""

    def __init__(
        self, home: Path, log: Path, lease: float, postgresql: Any = None, redis: Any = None
    ) -> None:
        self.home, self.log, self.postgresql, self.redis = home, log, postgresql, redis
        settings = {"CLAUSEWISE_JOB_LEASE": str(lease)}
        if postgresql:
            settings |= {"DATABASE_URL": postgresql.url, "REDIS_URL": redis.url}
        self.installation = servers.Installation(home, settings)
        self.file = home / "clausewise.sqlite3"
        self.port = servers.free_port()
        self.lead = self._client()
        self.annotators: list[Annotator] = []
        self.uploads: list[tuple[int, int, int]] = []  # each one's id, texts and clauses

    def start(self) -> None:
        command = self.installation.command("serve", "--port", self.port)
        with self.log.open("a") as log:
            environment = self.installation.environment
            self.web = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        wait_for("the site to start", lambda: servers.listens(self.port))

    def stop(self) -> None:
        workers = self._workers()
        self.web.kill()
        self.web.wait()
        for worker in workers:
            with suppress(ProcessLookupError):
                os.killpg(worker, signal.SIGKILL)

    def admit(self, links: dict[str, str], seed: int) -> None:
        self.lead.join(links["lead"], "lead")
        for name in NAMES:
            client = self._client()
            client.join(links[name], name)
            self.annotators.append(Annotator(client, f"{seed} {name}"))

    def worker(self) -> int:
        """The child that `serve` keeps running. It leads a process group, with Celery's pool."""
        return wait_for("a worker", self._workers)[0]

    def upload(self, texts: int, clauses_each: int) -> int:
        """Have the lead send new texts. Returns the import's id."""
        names = [f"{len(self.uploads)}-{number}" for number in range(texts)]
        lines = range(clauses_each)
        files = {
            f"{name}.txt": "\n".join(f"Lion {n} of {name} hunts." for n in lines) for name in names
        }
        self.lead.upload(SHELF, files)
        [(upload,)] = self.sql("SELECT max(id) FROM annotation_import")
        self.uploads.append((upload, texts, texts * clauses_each))
        return int(upload)

    def take_waits(self) -> list[float]:
        """How many seconds each answered save has taken since this was last asked."""
        waits = [wait for annotator in self.annotators for wait in annotator.waits]
        for annotator in self.annotators:
            annotator.waits.clear()
        return waits

    def sql(self, statement: str) -> list[Any]:
        """On a connection of its own, so that none is open while the site recovers."""
        connection: Any
        if self.postgresql:
            connection = psycopg2.connect(self.postgresql.url)
        else:
            connection = sqlite3.connect(self.file, timeout=30)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    def _client(self) -> Client:
        return Client(f"http://127.0.0.1:{self.port}", STUDY)

    def _workers(self) -> list[int]:
        children = []
        for listing in Path(f"/proc/{self.web.pid}/task").glob("*/children"):
            with suppress(OSError):
                children += [int(child) for child in listing.read_text().split()]
        return children


@contextmanager
def rigged(
    database: str, log: Path, *, clauses: int, seed: int = 0, lease: float = 3, disk: int = 0
) -> Iterator[Rig]:
    """A running site with `clauses` to label. `disk` asks for a tmpfs of that many megabytes."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if database == POSTGRESQL:
            services = [stack.enter_context(each()) for each in (servers.PostgreSQL, servers.Redis)]
            rig = Rig(home, log, lease, *services)
        else:
            rig = Rig(home, log, lease)
            if disk:
                stack.enter_context(disks.small_disk(home, disk))
        links = call(rig.installation, "fault_scene", "set_up", STUDY, SHELF, NAMES, clauses)
        rig.start()
        stack.callback(rig.stop)
        rig.admit(links, seed)
        yield rig

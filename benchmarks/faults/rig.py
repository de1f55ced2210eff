"""One installation with its processes, its people, and a view of its database from outside."""

import os
import signal
import sqlite3
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg2

from benchmarks.client import Client, Unanswered
from benchmarks.faults import disks
from benchmarks.faults.annotators import Annotator
from benchmarks.site import call
from benchmarks.team_stack import command_of
from tests import servers
from tests.chat_server import chat_server

SQLITE, POSTGRESQL = DATABASES = ("SQLite", "PostgreSQL")
STUDY, SHELF, ASKED = "study", "shelf", "asked"
NAMES = ["ann", "ben", "cleo"]
PATIENCE_SECONDS = 180  # only keeps a broken site from hanging the run
DISK_MEGABYTES = {SQLITE: 128, POSTGRESQL: 512}

Found = TypeVar("Found")


class Stuck(Exception):
    """Something that should have happened by itself did not."""


class Violated(Exception):
    """A promise was broken."""


def wait_for(what: str, look: Callable[[], Found | None], pause: float = 0.05) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise Stuck(f"Waited in vain for {what}.")
        time.sleep(pause)
    return found


class Database:
    """A connection that is made when it is needed, also after the server has been away."""

    def __init__(self, place: str | Path) -> None:
        self._place = place
        self._connection: Any = None

    def sql(self, statement: str) -> list[Any]:
        if self._connection:
            with suppress(psycopg2.OperationalError, psycopg2.InterfaceError):
                return self._run(statement)
        if isinstance(self._place, str):
            self._connection = psycopg2.connect(self._place)
            self._connection.autocommit = True
        else:
            self._connection = sqlite3.connect(self._place, timeout=60, isolation_level=None)
        return self._run(statement)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _run(self, statement: str) -> list[Any]:
        cursor = self._connection.cursor()
        cursor.execute(statement)
        return list(cursor.fetchall()) if cursor.description else []


class Line(Client):
    """While `is_cut` is set, requests arrive and their replies do not."""

    def __init__(self, port: int, is_cut: threading.Event) -> None:
        super().__init__(f"http://127.0.0.1:{port}", STUDY)
        self._is_cut = is_cut

    def _request(self, *arguments: Any, **options: Any) -> str:
        reply = super()._request(*arguments, **options)
        if self._is_cut.is_set():
            raise Unanswered("The reply was lost.")
        return reply


class Rig:
    """`clausewise serve` on SQLite, or the services of docker-compose.yml as plain processes."""

    def __init__(
        self, disk: Path, log: Path, model: Any, postgresql: Any = None, redis: Any = None
    ) -> None:
        self.disk, self.log, self.model = disk, log, model
        self.postgresql, self.redis = postgresql, redis
        settings = model.environment()
        if postgresql:
            settings |= {"DATABASE_URL": postgresql.url, "REDIS_URL": redis.url}
        self.installation = servers.Installation(disk / "home", settings)
        self.file = disk / "home" / "clausewise.sqlite3"
        self._database = self.new_database()
        self.port = servers.free_port()
        self.is_cut = threading.Event()
        self.lead, self.owner = Line(self.port, self.is_cut), Line(self.port, self.is_cut)
        self.annotators: list[Annotator] = []
        self.uploads: list[tuple[int, int, int]] = []  # each one's id, texts and clauses
        self.rulings: list[tuple[int, str]] = []  # each one's item and reason
        self.splits: list[int] = []
        self._services: dict[str, subprocess.Popen[bytes]] = {}

    @property
    def web(self) -> int:
        """Like the worker, it leads a group of processes."""
        return self._services["web"].pid

    def new_database(self) -> Database:
        """Each thread needs its own."""
        return Database(self.postgresql.url if self.postgresql else self.file)

    def worker(self) -> int:
        if self.postgresql:
            return self._services["worker"].pid
        return wait_for("a worker", lambda: children_of(self.web))[0]

    def start(self) -> None:
        """Whatever is not running, as Docker or the user would."""
        commands = {"web": self.installation.command("serve", "--port", self.port)}
        if self.postgresql:
            commands = {name: command_of(name, self.port) for name in ("web", "worker")}
        for name, command in commands.items():
            if name not in self._services or self._services[name].poll() is not None:
                self._services[name] = self.launch(command, self.installation)
        wait_for("the site to start", lambda: servers.listens(self.port))

    def stopped(self) -> list[str]:
        return [name for name, process in self._services.items() if process.poll() is not None]

    def launch(self, command: list[str], installation: Any) -> "subprocess.Popen[bytes]":
        with self.log.open("ab") as log:
            options = {"env": installation.environment, "start_new_session": True}
            return subprocess.Popen(command, stdout=log, stderr=log, **options)

    def kill(self, group: int) -> None:
        self._database.close()  # or SQLite would have nothing to recover from
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
        for process in self._services.values():
            if process.pid == group:
                process.wait()

    def stop(self) -> None:
        for group in [*children_of(self.web), *(each.pid for each in self._services.values())]:
            self.kill(group)

    def admit(self, links: dict[str, str], seed: int) -> None:
        self.owner.token = links["token"]
        self.lead.join(links["lead"], "lead")
        for name in NAMES:
            client = Line(self.port, self.is_cut)
            client.join(links[name], name)
            self.annotators.append(Annotator(client, f"{seed} {name}"))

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
        return self._database.sql(statement)


def children_of(process: int) -> list[int]:
    with suppress(psutil.NoSuchProcess):
        return [child.pid for child in psutil.Process(process).children()]
    return []


@contextmanager
def rigged(
    database: str,
    log: Path,
    *,
    clauses: int,
    seed: int = 0,
    lease: float = 3,
    small_disk: bool = False,
    settings_module: str = "clausewise.settings",
) -> Iterator[Rig]:
    """A running site with `clauses` to label."""
    with ExitStack() as stack:
        disk = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        disk.chmod(0o755)  # PostgreSQL may run as another user
        if small_disk:
            stack.enter_context(disks.small_disk(disk, DISK_MEGABYTES[database]))
        services = [chat_server()]
        if database == POSTGRESQL:
            services += [servers.PostgreSQL(within=disk), servers.Redis()]
        rig = Rig(disk, log, *map(stack.enter_context, services))
        rig.installation.settings |= {
            "CLAUSEWISE_JOB_LEASE": str(lease),
            "CLAUSEWISE_BACKUP_HOURS": "0",  # A small disk has no room for them.
            "DJANGO_SETTINGS_MODULE": settings_module,
        }
        scene = STUDY, SHELF, ASKED, NAMES, clauses
        links = call(rig.installation, "fault_scene", "set_up", *scene)
        rig.start()
        stack.callback(rig.stop)
        rig.admit(links, seed)
        yield rig

"""Real servers on free loopback ports, started and stopped by the tests that need them."""

import atexit
import functools
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.prerequisites import missing

SETTINGS = (
    "CLAUSEWISE_HOME",
    "CLAUSEWISE_URL",
    "DATABASE_URL",
    "REDIS_URL",
    "DJANGO_ALLOW_ASYNC_UNSAFE",
    "DJANGO_SETTINGS_MODULE",
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """The first true result of `check`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


class PostgreSQL:
    """A new server, where the user `postgres` needs no password. It runs inside `with`."""

    def __init__(self, *, as_in_production=False, within=None):
        self._within = within
        # Autovacuum cannot see a test's uncommitted rows, and would mislead the planner.
        self._settings = "" if as_in_production else "-c fsync=off -c autovacuum=off"
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        self._initdb = next(filter(None, found), None) or missing("PostgreSQL is not installed")
        # PostgreSQL refuses to run as root.
        self._owner = {"user": "nobody"} if os.geteuid() == 0 else {}
        self.port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(dir=self._within)
        if self._owner:
            shutil.chown(self._folder.name, **self._owner)
        options = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        self._run(self._initdb, "-D", "data", *options)
        self.start()
        return self

    def __exit__(self, *error):
        with self._folder:
            if listens(self.port):
                self.stop()

    def start(self):
        options = f"{self._settings} -p {self.port} -h 127.0.0.1"
        self._control("-o", f"{options} -k {self._folder.name}", "start")

    def stop(self):
        """Like a crash: the next start has to recover from the write-ahead log."""
        self._control("-m", "immediate", "stop")

    def _control(self, *arguments):
        self._run(Path(self._initdb).with_name("pg_ctl"), "-D", "data", "-l", "log", *arguments)

    def _run(self, *command):
        folder = self._folder.name
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, **self._owner)


class Redis:
    """A new server that keeps nothing when it stops. It runs inside `with`."""

    def __init__(self):
        self._program = shutil.which("redis-server") or missing("Redis is not installed")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        command = [self._program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: listens(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()


@contextmanager
def postgresql():
    """Yields the port of a new server."""
    with PostgreSQL() as server:
        yield server.port


@contextmanager
def redis():
    """Yields the URL of a new server."""
    with Redis() as server:
        yield server.url


@dataclass
class Installation:
    """Clausewise as a user runs it: a data folder, settings, and the console command."""

    home: Path
    settings: dict

    @property
    def environment(self):
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        return inherited | {"CLAUSEWISE_HOME": str(self.home)} | self.settings

    def command(self, *arguments):
        return [sys.executable, "-m", "clausewise", *map(str, arguments)]

    def run(self, *arguments, check=True, from_nothing=False):
        """Making the tables takes seconds, so a first import usually starts from a copy."""
        is_first_import = arguments[:1] == ("import",) and not self.home.exists()
        if is_first_import and not from_nothing and "DATABASE_URL" not in self.settings:
            shutil.copytree(_empty_home(), self.home)
        done = subprocess.run(
            self.command(*arguments), env=self.environment, capture_output=True, encoding="utf-8"
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    @contextmanager
    def serving(self, patience=60):
        """Yields the site's address, and the administrator's link if one was printed."""
        port = free_port()
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            command = self.command("serve", "--port", port)
            with running(command, env=self.environment, stdout=output) as process:
                url = f"http://127.0.0.1:{port}"
                eventually(lambda: process.poll() is not None or _answers(port), patience)
                assert process.poll() is None, "the server stopped at once"
                output.seek(0)
                link = re.search(r"http\S+", output.read())
                yield url, link and link[0]


@functools.cache
def _empty_home():
    folder = Path(tempfile.mkdtemp(prefix="clausewise-test-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    Installation(folder / "home", {}).run("migrate")
    return folder / "home"


def _answers(port):
    """The port opens before the link is printed, and requests are answered only after."""
    if not listens(port):
        return False
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"GET /sign-in/ HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        return bool(connection.recv(1))

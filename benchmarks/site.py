"""The running site that measurements share."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.client import Client
from benchmarks.team_stack import command_of
from tests.servers import Installation, eventually, free_port, listens, running

PROJECT = "se"
SCHEME = "situation-entities"
PATIENCE_SECONDS = 20  # as long as the page's outbox waits for an answer


def call(installation: Installation, module: str, function: str, *arguments: object) -> Any:
    """Call a function of this package where Django is set up, and return its result."""
    code = (
        f"import json; from benchmarks import {module}; "
        f"print(json.dumps({module}.{function}(*{arguments!r})))"
    )
    return json.loads(
        installation.run("manage", "shell", "--verbosity=0", "--command", code).stdout
    )


class Site:
    """`clausewise serve` or, with Redis, the team stack; and the corpus that it is measured on."""

    def __init__(self, installation: Installation, corpus: Path) -> None:
        self.installation = installation
        self.corpus = corpus
        self._port = free_port()
        self._server = ExitStack()

    @contextmanager
    def serving(self) -> Iterator[None]:
        with self._server:
            self._start()
            yield

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self._server.close()
        try:
            yield
        finally:
            self._start()

    def _start(self) -> None:
        """Returns once the port is open."""
        commands = [self.installation.command("serve", "--port", self._port)]
        if "REDIS_URL" in self.installation.settings:
            commands = [command_of("web", self._port), command_of("worker")]
        # Under load the server logs a line for each request that waits for a thread.
        environment = self.installation.environment | {"CLAUSEWISE_LOG_LEVEL": "ERROR"}
        processes = [
            self._server.enter_context(running(each, env=environment, stdout=subprocess.DEVNULL))
            for each in commands
        ]
        self.pids: list[int] = [each.pid for each in processes]
        eventually(lambda: processes[0].poll() is not None or listens(self._port))

    def arrange(self, function: str, *arguments: object, project: str = PROJECT) -> Any:
        """Call a function of `benchmarks.arranging` on a project, and return its result."""
        return call(self.installation, "arranging", function, project, *arguments)

    def join(
        self, *names: str, role: str = "annotator", batches: int = 0, project: str = PROJECT
    ) -> list[Client]:
        """Signed-in clients with room for so many `batches` in all, once the worker is idle.

        A name is that of a new member, or of one who is there already.
        """
        sessions = self.arrange("enrol", names, role, batches, project=project)
        url = f"http://127.0.0.1:{self._port}"
        clients = [Client(url, project, PATIENCE_SECONDS) for _ in sessions]
        for client, session in zip(clients, sessions, strict=True):
            client.resume(*session)
        return clients

    def join_longest_document(self, name: str) -> Client:
        """An annotator in a project of their own, whose one batch is the longest document."""
        longest = self.arrange("longest_document")
        files = [path for path in self.corpus.rglob("*") if path.stem == longest]
        self.installation.run("import", name, *files, "--scheme", SCHEME)
        self.arrange("hand_out_whole_documents", project=name)
        return self.join(name, project=name)[0]

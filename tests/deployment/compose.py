"""docker-compose.yml as Compose reads it, and its services as plain processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests import servers
from tests.prerequisites import ROOT, missing


def read(folder, settings):
    """Run `config` on a copy of the file, with these settings as its `.env`."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    return subprocess.run(
        [*_program(), "config", "--format", "json"],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(Path.home())},
        capture_output=True,
        text=True,
    )


def services(folder, settings):
    done = read(folder, settings)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def _program():
    if shutil.which("docker"):
        plugin = ["docker", "compose"]
        if subprocess.run([*plugin, "version"], capture_output=True).returncode == 0:
            return plugin
    return [shutil.which("docker-compose") or missing("Docker Compose is not installed")]


@dataclass
class Container:
    """A service's own commands and settings. Only the addresses differ from the file's."""

    service: dict
    folder: Path
    addresses: dict

    def __post_init__(self):
        self.folder.mkdir()
        self.log.touch()

    @property
    def log(self):
        return self.folder / "log"

    @contextmanager
    def up(self):
        with self.log.open("a") as log:
            options = self._options() | {"stdout": log, "stderr": log}
            with servers.running(self._local(self.service["command"]), **options) as process:
                yield process

    def execute(self, *command):
        return subprocess.run(
            self._local(command), **self._options(), capture_output=True, text=True
        )

    def is_healthy(self):
        how, *command = self.service["healthcheck"]["test"]
        if how == "CMD-SHELL":
            command = ["sh", "-c", command[0].replace("$$", "$")]
        return self.execute(*command).returncode == 0

    def _options(self):
        settings = self.service.get("environment", {})
        environment = dict(zip(settings, self._local(settings.values()), strict=True))
        environment["PATH"] = os.pathsep.join(
            [str(Path(sys.executable).parent), os.environ["PATH"]]
        )
        # Not even root can make a folder below a file, so this home is as read-only as theirs.
        environment["HOME"] = str(self.log / "home")
        return {"env": environment, "cwd": self.folder}

    def _local(self, words):
        # In one pass, because one of our ports may contain one of theirs.
        theirs = re.compile("|".join(map(re.escape, self.addresses)))
        return [theirs.sub(lambda found: self.addresses[found[0]], word) for word in words]

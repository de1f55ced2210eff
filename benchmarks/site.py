"""The running site that measurements share."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.client import Client
from tests.servers import Installation

PROJECT = "se"
SCHEME = "situation-entities"


def call(installation: Installation, module: str, function: str, *arguments: object) -> Any:
    """Call a function of this package where Django is set up, and return its result."""
    code = (
        f"import json; from benchmarks import {module}; "
        f"print(json.dumps({module}.{function}(*{arguments!r})))"
    )
    return json.loads(
        installation.run("manage", "shell", "--verbosity=0", "--command", code).stdout
    )


@dataclass(frozen=True)
class Site:
    installation: Installation
    url: str
    corpus: Path

    def arrange(self, function: str, *arguments: str) -> Any:
        """Call a function of `benchmarks.arranging` in the installation, and return its result."""
        return call(self.installation, "arranging", function, *arguments)

    def join(self, name: str, role: str = "annotator", project: str = PROJECT) -> Client:
        """A signed-in client for a new member, or for an imported one of that name."""
        client = Client(self.url, project)
        client.join(self.arrange("invite", project, name, role), name)
        return client

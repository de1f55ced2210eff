"""A stack and a size of corpus to measure on."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.site import Site
from tests.servers import Installation, PostgreSQL, Redis

NAMES = {"sqlite": "Default", "postgresql": "Team stack"}
DATABASES = list(NAMES)


@dataclass(frozen=True)
class Setting:
    database: str
    size: int

    def __str__(self) -> str:
        return f"{NAMES[self.database]} ×{self.size}"


@contextmanager
def installed(corpus: Path, setting: Setting) -> Iterator[Site]:
    """A site that is still empty and not yet served. Nothing of it is left afterwards."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        variables = {"CLAUSEWISE_BACKUP_HOURS": "0"}  # or one would fall into some measurement
        if setting.database == "postgresql":
            variables["DATABASE_URL"] = stack.enter_context(PostgreSQL(as_in_production=True)).url
            variables["REDIS_URL"] = stack.enter_context(Redis()).url
        _multiply(corpus, setting.size, folder / "corpus")
        yield Site(Installation(folder / "home", variables), folder / "corpus")


def _multiply(corpus: Path, size: int, target: Path) -> None:
    """Copy each document under `size` names. Genres and annotators stay the same."""
    prefixes = [f"copy{number}_" for number in range(size)]
    for file in filter(Path.is_file, corpus.rglob("*")):
        folder = target / file.parent.relative_to(corpus)
        folder.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".csv":  # the table of genres, whose rows begin with a file's name
            head, *rows = file.read_text("utf-8").splitlines()
            copied = [prefix + row for prefix in prefixes for row in rows]
            (folder / file.name).write_text("\n".join([head, *copied]), "utf-8")
        else:
            for prefix in prefixes:
                shutil.copyfile(file, folder / (prefix + file.name))

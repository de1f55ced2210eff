"""The whole export command, writing every judgment as CSV."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import commands
from benchmarks.results import Result
from benchmarks.site import PROJECT, Site

TARGET_SECONDS = 2


def measure(site: Site) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["export", PROJECT, "--format", "csv", "--output", Path(folder, "all.csv")]
        yield from commands.measure(site.installation, "CSV export", arguments, TARGET_SECONDS)

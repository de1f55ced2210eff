"""The whole import command into an empty database: start-up, migration and first figures."""

from collections.abc import Iterator

from benchmarks import commands
from benchmarks.results import Result
from benchmarks.site import PROJECT, SCHEME, Site

TARGET_SECONDS = 8


def measure(site: Site) -> Iterator[Result]:
    arguments = ["import", PROJECT, site.corpus, "--scheme", SCHEME]
    yield from commands.measure(site.installation, "Import", arguments, TARGET_SECONDS)

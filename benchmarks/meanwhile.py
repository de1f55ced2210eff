"""python -m benchmarks.meanwhile: the slowest save during a large import and a large export."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import click

from benchmarks.faults import checks
from benchmarks.faults.annotators import at_work
from benchmarks.faults.rig import DATABASES, SHELF, Rig, rigged
from benchmarks.results import Result, table
from benchmarks.site import call

TARGET_MS = 1000


@click.command()
@click.option("--texts", default=100, show_default=True)
@click.option("--clauses", default=50_000, show_default=True)
def main(texts: int, clauses: int) -> None:
    """Exits with 1 if a save is lost, or waits for more than a second."""
    results = [each for database in DATABASES for each in _measure(database, texts, clauses)]
    click.echo(table(results))
    sys.exit(any(result.missed for result in results))


def _measure(database: str, texts: int, clauses: int) -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        rigged(database, Path(folder, "log"), clauses=1200, lease=30) as rig,
    ):
        checks.wait_for_jobs(rig)
        yield from _during(f"{database}, import", rig, lambda: rig.upload(texts, clauses // texts))
        call(rig.installation, "fault_scene", "label_everything", SHELF)
        checks.wait_for_jobs(rig)
        yield from _during(f"{database}, export", rig, lambda: rig.lead.ask_for_export(SHELF))
        broken = [*checks.of_saves(rig), *checks.of_imports(rig), *checks.of_jobs(rig)]
        yield Result(f"{database}, broken promises", len(broken), "", 0)


def _during(title: str, rig: Rig, begin: Callable[[], object]) -> Iterator[Result]:
    [(earlier,)] = rig.sql("SELECT max(id) FROM jobs_job")
    with at_work(rig.annotators):
        began = time.monotonic()
        begin()
        checks.wait_for_jobs(rig, f"id > {earlier} AND NOT ({checks.RECOUNT})")
        seconds = time.monotonic() - began
    waits = [1000 * wait for wait in rig.take_waits()]
    yield Result(f"{title}: duration", seconds, "s")
    yield Result(f"{title}: saves meanwhile", len(waits), "")
    yield Result(f"{title}: median save", median(waits), "ms")
    yield Result(f"{title}: slowest save", max(waits), "ms", TARGET_MS)


if __name__ == "__main__":
    main()

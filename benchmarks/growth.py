"""python -m benchmarks.growth: from a submit to new values, in a project and one ten times as big.

It counts CPU time, on SQLite, so it leaves out the worker's and the dashboard's polls.
"""

import sys
import tempfile
from pathlib import Path

import click

from annotation import schemes
from benchmarks.site import call
from tests.servers import Installation

FACTOR, MOST_GROWTH, MOST_SECONDS = 10, 1.5, 1


@click.command()
@click.option("--documents", default=40, show_default=True, type=click.IntRange(31))
@click.option("--scheme", "chosen", multiple=True, type=click.Choice(schemes.builtin_names()))
def main(documents: int, chosen: tuple[str, ...]) -> None:
    """Exits with 1 if a scheme takes over a second, or grows by more than half."""
    click.echo(f"| Scheme | {documents} texts, ms | {FACTOR * documents} texts, ms | Ratio |")
    click.echo("|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as home:
        installation = Installation(Path(home), {"CLAUSEWISE_LOG_LEVEL": "ERROR"})
        installation.run("manage", "migrate", "--verbosity=0")
        for scheme in chosen or schemes.builtin_names():
            sizes = [documents, FACTOR * documents]
            both = call(installation, "growth_scene", "measure", scheme, sizes)
            small, large = (sum(steps.values()) for steps in both)
            cells = " | ".join(map(_cell, both))
            click.echo(f"| {scheme} | {cells} | {large / small:.2f} |")
            missed |= large > min(MOST_GROWTH * small, MOST_SECONDS)
    sys.exit(missed)


def _cell(steps: dict[str, float]) -> str:
    parts = ", ".join(f"{name} {1000 * seconds:.0f}" for name, seconds in steps.items())
    return f"{1000 * sum(steps.values()):.0f} ({parts})"


if __name__ == "__main__":
    main()

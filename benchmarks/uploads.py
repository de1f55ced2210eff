"""python -m benchmarks.uploads

How long a hostile file takes to be refused, in a process that has 1 GB of memory.
"""

import os
import sys

import click

from benchmarks.results import Result, table
from tests import hostile_uploads

TARGET_SECONDS = 2


@click.command()
def main() -> None:
    """Time each file by its slowest way in. Exits with 1 if one is slow or is not refused."""
    outcomes = sorted(hostile_uploads.outcomes(), key=lambda each: each["seconds"])
    slowest = {each["file"]: each["seconds"] for each in outcomes}
    results = [
        Result(name, seconds, "s", TARGET_SECONDS) for name, seconds in sorted(slowest.items())
    ]
    let_in = [each for each in outcomes if each["stored"] or not each["refused"]]
    results.append(Result(f"Not refused, of {len(outcomes)}", len(let_in), "tries", 0))
    click.echo(table(results))
    click.echo(f"\nLoad average: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")
    sys.exit(any(result.missed for result in results))


if __name__ == "__main__":
    main()

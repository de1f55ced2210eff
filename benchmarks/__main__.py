"""python -m benchmarks PATH_TO_SITENT"""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks import (
    dashboard,
    exporting,
    importing,
    key_count,
    key_delay,
    pages,
    recounting,
    restarting,
    saving,
    script,
    team,
    throughput,
)
from benchmarks.comparison import Comparison
from benchmarks.results import Result
from benchmarks.settings import DATABASES, Setting, installed
from benchmarks.site import Site


@dataclass(frozen=True)
class Measurement:
    """`applies` says in which of a run's settings it is taken."""

    measure: Callable[[Site], Iterable[Result]]
    applies: Callable[[Setting, Sequence[Setting]], bool] = lambda setting, run: True


def once(setting: Setting, run: Sequence[Setting]) -> bool:
    return setting == run[0]


def at_smallest_size(setting: Setting, run: Sequence[Setting]) -> bool:
    return setting.size == min(each.size for each in run)


# They share the imported project, in this order: those that add most annotators to it come last.
MEASUREMENTS = {
    "export": Measurement(exporting.measure),
    "agreement": Measurement(recounting.from_scratch, at_smallest_size),
    "values": Measurement(recounting.after_a_batch),
    "restart": Measurement(restarting.measure),
    "key-count": Measurement(key_count.measure, once),
    "key-delay": Measurement(key_delay.measure, once),
    "script": Measurement(script.measure, once),
    "submit": Measurement(dashboard.measure),
    "pages": Measurement(pages.measure),
    "save": Measurement(saving.measure),
    "throughput": Measurement(throughput.measure),
    "team": Measurement(team.measure, at_smallest_size),
}


@click.command(context_settings={"show_default": True})
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--size",
    "sizes",
    multiple=True,
    type=click.IntRange(1),
    default=[1, 10],
    help="Copies of the corpus.",
)
@click.option(
    "--database", "databases", multiple=True, type=click.Choice(DATABASES), default=DATABASES
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(["import", *MEASUREMENTS]),
    help="Skip the other measurements. The import always runs, since they all need it.",
)
def main(corpus: Path, sizes: Sequence[int], databases: Sequence[str], only: Sequence[str]) -> None:
    """Measure Clausewise on the Situation Entities corpus. Each option can be repeated.

    Exits with 1 if a target is missed or a measurement fails.
    """
    run = [Setting(name, size) for name in dict.fromkeys(databases) for size in sorted({*sizes})]
    chosen = {name: each for name, each in MEASUREMENTS.items() if not only or name in only}
    comparison = Comparison(run)
    for setting in run:
        names = [name for name, each in chosen.items() if each.applies(setting, run)]
        try:
            _measure_setting(corpus, setting, names, comparison)
        except Exception:
            _report_failure(comparison, f"the site, {setting}")
    click.echo(f"\n{comparison.table()}\n")
    for failure in comparison.failures:
        click.echo(f"Not measured, because of an error: {failure}.")
    click.echo(f"Load average over 5 minutes: {os.getloadavg()[1]:.1f}, on {os.cpu_count()} cores.")
    sys.exit(not comparison.is_good)


def _measure_setting(
    corpus: Path, setting: Setting, names: Sequence[str], comparison: Comparison
) -> None:
    with installed(corpus, setting) as site:
        _record(comparison, setting, "import", importing.measure(site))
        with site.serving():
            site.arrange("settle_after_import")
            for name in names:
                try:
                    _record(comparison, setting, name, MEASUREMENTS[name].measure(site))
                except Exception:
                    _report_failure(comparison, f"{name}, {setting}")


def _record(comparison: Comparison, setting: Setting, name: str, results: Iterable[Result]) -> None:
    click.echo(f"{time.strftime('%X')} {setting}: {name}", err=True)
    for result in results:
        comparison.add(setting, result)
        click.echo(f"    {result.name}: {result.shown}", err=True)


def _report_failure(comparison: Comparison, what: str) -> None:
    traceback.print_exc()
    comparison.failures.append(what)


if __name__ == "__main__":
    main()

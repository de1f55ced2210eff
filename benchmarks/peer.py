"""python -m benchmarks.peer PATH_TO_SITENT: Clausewise and Potato, in turns, on one corpus."""

import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from benchmarks import exporting, importing, potato, recounting, saving, throughput
from benchmarks.results import markdown
from benchmarks.settings import NAMES, Setting, installed

PEER = "Potato"


class Contest(NamedTuple):
    title: str
    ours: str  # how the name of our result begins
    target: float  # times better
    scale: float = 1  # from Potato's unit to ours
    more_is_better: bool = False


CONTESTS = {
    "save": Contest("Save by the busiest annotator, ms", "Save, veteran, median", 300, scale=1000),
    "throughput": Contest("Saves a second, 8 clients", "Saves a second", 3, more_is_better=True),
    "agreement": Contest("Agreement from scratch, s", "Agreement from scratch", 10),
    "import": Contest("Import, s", "Import, wall time", 3),
    "export": Contest("CSV export, s", "CSV export, wall time", 5),
}
Figures = dict[str, float]


@click.command(context_settings={"show_default": True})
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=3, type=click.IntRange(1))
@click.option("--keep-in", type=click.Path(path_type=Path), help="A folder to keep Potato in.")
def main(corpus: Path, rounds: int, keep_in: Path | None) -> None:
    """Each ratio is taken within one round. Exits with 1 if a median misses its target."""
    runs: dict[str, list[Figures]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        command = potato.install((keep_in or Path(scratch)).resolve())
        first, *others = [(name, partial(_ours, corpus, key)) for key, name in NAMES.items()]
        # Between ours, since the machine's speed drifts.
        turns = [first, (PEER, partial(_theirs, command, corpus)), *others]
        for _ in range(rounds):
            for name, measure in turns:
                runs[name].append(measure())
                click.echo(f"{name}: {runs[name][-1]}", err=True)
            turns.reverse()
    rows, is_missed = [["Measurement", PEER, *NAMES.values(), "Target"]], False
    for key, contest in CONTESTS.items():
        row = [contest.title, f"{median(each[key] for each in runs[PEER]):,.1f}"]
        for name in NAMES.values():
            pairs = [(a[key], b[key]) for a, b in zip(runs[name], runs[PEER], strict=True)]
            ratios = [a / b if contest.more_is_better else b / a for a, b in pairs]
            missed = median(ratios) < contest.target
            row.append(
                f"{median(a for a, _ in pairs):,.1f}: {median(ratios):.1f}× "
                f"({min(ratios):.1f}–{max(ratios):.1f}){' MISSED' * missed}"
            )
            is_missed |= missed
        rows.append([*row, f"{contest.target:g}×"])
    click.echo(markdown(rows))
    sys.exit(is_missed)


def _theirs(command: Path, corpus: Path) -> Figures:
    return {key: CONTESTS[key].scale * n for key, n in potato.measure(command, corpus).items()}


def _ours(corpus: Path, database: str) -> Figures:
    with installed(corpus, Setting(database, 1)) as site:
        results = list(importing.measure(site))
        with site.serving():
            site.arrange("settle_after_import")
            for measure in (exporting.measure, recounting.from_scratch, saving.measure):
                results += measure(site)
            results += throughput.measure(site)
    if any(each.name.startswith("Saves lost") and each.value for each in results):
        raise click.ClickException("A confirmed save was lost.")
    return {
        key: next(each.value for each in results if each.name.startswith(contest.ours))
        for key, contest in CONTESTS.items()
    }


if __name__ == "__main__":
    main()

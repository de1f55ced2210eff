"""The cost of `agree`: beside pandas, in a crowd, and with thousands of labels.

    python -m benchmarks.agree

It needs `krippendorff` on PYTHONPATH: see docs/explanation/performance.md.
"""

import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import numpy as np

from benchmarks.results import markdown

HERE = Path(__file__).parent
OVERLAP = 4
ACCURACY = 0.8


class Run(NamedTuple):
    seconds: float  # of CPU
    megabytes: float
    output: str


def write_table(path: Path, rows: int, annotators: int = OVERLAP, labels: int = 5) -> Path:
    """A row for each judgment. Whoever does not know an item's label guesses."""
    random, items = np.random.default_rng(1), rows // OVERLAP
    truth = random.integers(labels, size=(items, 1))
    guesses = random.integers(labels, size=(items, OVERLAP))
    given = np.where(random.random(guesses.shape) < ACCURACY, truth, guesses)
    with path.open("w", encoding="utf-8") as file:
        file.write("item,annotator,label\n")
        for item, own in enumerate(given.tolist()):
            people = random.choice(annotators, OVERLAP, replace=False).tolist()
            file.writelines(f"i{item},w{a},L{b}\n" for a, b in zip(people, own, strict=True))
    return path


def run(arguments: list[str]) -> Run:
    command = [sys.executable, "-I", str(HERE / "stopwatch.py"), sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise click.ClickException(done.stderr)
    used = json.loads(done.stdout)
    return Run(used["cpu"], used["bytes"] / 1e6, done.stderr)


def agree(path: Path) -> list[str]:
    return ["-m", "clausewise", "agree", str(path), "--format", "json"]


def check_values(ours: Run, theirs: Run) -> None:
    figures = json.loads(ours.output[ours.output.index("{") :])["figures"]
    values = [each["value"] for each in figures if each["measure"] != "gwet_ac1"]
    if not np.allclose(values, json.loads(theirs.output.splitlines()[-1]), rtol=0, atol=1e-9):
        raise click.ClickException("The two do not give the same values.")


def compared(title: str, own: list[Run], other: list[Run], most: float) -> tuple[list[str], bool]:
    """A row of the table, and whether both ratios are within `most`."""
    row, is_met = [title], True
    for at, digits in enumerate((1, 0)):
        mine, theirs = ([float(each[at]) for each in runs] for runs in (own, other))
        ratios = [a / b for a, b in zip(mine, theirs, strict=True)]
        row.append(f"{median(mine):.{digits}f} : {median(theirs):.{digits}f}")
        row.append(f"{median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})")
        is_met &= median(ratios) <= most
    return [*row, f"{most:g}" + " MISSED" * (not is_met)], is_met


@click.command()
@click.option("--rounds", type=click.IntRange(1), default=3, help="How often each takes its turn.")
def main(rounds: int) -> None:
    """Exits with 1 if a ratio is above its target."""
    if not find_spec("krippendorff"):
        raise click.ClickException("Install krippendorff as docs/explanation/performance.md says.")
    with tempfile.TemporaryDirectory() as name:
        million = write_table(Path(name, "million.csv"), 1_000_000)
        commands = {
            "million": agree(million),
            "peer": ["-m", "benchmarks.agree_peer", str(million)],
            "team": agree(write_table(Path(name, "team.csv"), 100_000)),
            "crowd": agree(write_table(Path(name, "crowd.csv"), 100_000, annotators=500)),
            "labels": agree(write_table(Path(name, "labels.csv"), 100_000, labels=5_000)),
        }
        turns = [{key: run(each) for key, each in commands.items()} for _ in range(rounds)]
    runs = {key: [turn[key] for turn in turns] for key in commands}
    check_values(runs["million"][0], runs["peer"][0])
    found = [
        compared("1,000,000 rows: agree against pandas", runs["million"], runs["peer"], 1),
        compared("100,000 rows: 500 annotators against 4", runs["crowd"], runs["team"], 2),
        compared("100,000 rows: 5,000 labels against 5", runs["labels"], runs["team"], 2),
    ]
    head = ["Comparison", "CPU, s", "Ratio", "Peak, MB", "Ratio", "Target"]
    click.echo(markdown([head, *(row for row, _ in found)]))
    sys.exit(not all(is_met for _, is_met in found))


if __name__ == "__main__":
    main()

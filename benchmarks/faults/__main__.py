"""python -m benchmarks.faults: seeded faults, half on SQLite and half on PostgreSQL with Celery."""

import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

import click

from benchmarks.faults.kinds import FAULTS, inflict
from benchmarks.faults.rig import DATABASES, Rig, rigged

CLAUSES_PER_FAULT = 100
DISK_MEGABYTES = 64


@dataclass(frozen=True)
class Outcome:
    database: str
    fault: str
    violations: list[str]
    seconds: float
    confirmed: int
    resent: int
    slowest_save: float


@click.command()
@click.option("--faults", default=100, type=click.IntRange(2), show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--only", type=click.Choice(DATABASES), help="All faults go to this database.")
def main(faults: int, seed: int, only: str | None) -> None:
    """Exits with 1 if any promise is broken. A database's run ends at its first violation."""
    logs = Path(tempfile.mkdtemp(prefix="clausewise-faults-"))
    click.echo(f"The servers' logs are in {logs}", err=True)
    halves = zip(DATABASES, [faults // 2, faults - faults // 2], strict=True)
    shares = [(only, faults)] if only else list(halves)
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(_run, database, share, seed, logs) for database, share in shares]
        outcomes = [outcome for run in runs for outcome in run.result()]
    click.echo(_table(outcomes))
    sys.exit(any(outcome.violations for outcome in outcomes))


def _run(database: str, count: int, seed: int, logs: Path) -> list[Outcome]:
    chance, kinds = Random(f"{seed} {database}"), FAULTS[database]
    faults = [kinds[number % len(kinds)] for number in range(count)]
    chance.shuffle(faults)
    clauses, outcomes = CLAUSES_PER_FAULT * (count + 5), []
    log = logs / f"{database}.log"
    with rigged(database, log, clauses=clauses, seed=seed, disk=DISK_MEGABYTES) as rig:
        if not rig.postgresql:
            way = "a tmpfs" if rig.home.is_mount() else "RLIMIT_FSIZE"
            click.echo(f"SQLite runs out of space through {way}.", err=True)
        for number, fault in enumerate(faults, start=1):
            began, (confirmed, resent) = time.monotonic(), _traffic(rig)
            violations = inflict(fault, rig, Random(chance.random()))
            seconds, after = time.monotonic() - began, _traffic(rig)
            name = fault.__name__.replace("_", " ")
            traffic = after[0] - confirmed, after[1] - resent, max(rig.take_waits(), default=0)
            outcomes.append(Outcome(database, name, violations, seconds, *traffic))
            verdict = " ".join(violations) or "all held"
            click.echo(f"{database} {number}/{count}, {name}, {seconds:.1f} s: {verdict}", err=True)
            if violations:
                break
    return outcomes


def _traffic(rig: Rig) -> tuple[int, int]:
    people = rig.annotators
    return sum(len(each.confirmed) for each in people), sum(len(each.resent) for each in people)


def _table(outcomes: list[Outcome]) -> str:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.database, outcome.fault].append(outcome)
    lines = [
        "| Database | Fault | Times | Violations | Saves | Resent | Slowest save | Median trial |",
        "|---|---|---|---|---|---|---|---|",
    ]
    for (database, fault), group in [*sorted(groups.items()), (("All", "all"), outcomes)]:
        lines.append(
            f"| {database} | {fault} | {len(group)} "
            f"| {sum(len(each.violations) for each in group)} "
            f"| {sum(each.confirmed for each in group):,} | {sum(each.resent for each in group):,} "
            f"| {max(each.slowest_save for each in group):.2f} s "
            f"| {median(each.seconds for each in group):.1f} s |"
        )
    return "\n".join(lines)


if __name__ == "__main__":
    main()

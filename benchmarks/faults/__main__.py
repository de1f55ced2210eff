"""python -m benchmarks.faults: seeded faults, on SQLite and on the team stack."""

import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click

from benchmarks.faults import kinds
from benchmarks.faults.moments import Moment
from benchmarks.faults.rig import DATABASES, Rig, rigged
from benchmarks.results import markdown

CLAUSES_PER_FAULT = 30
FAULTS_PER_SITE = 250
FAULTS_PER_RECOUNT = 50
# Some moments cost far more time than others, and have fewer ways to go wrong.
WEIGHTS = {"save": 5, "submit": 5, "ruling": 5, "repair": 5, "import_": 2, "model_run": 2}


@dataclass(frozen=True)
class Site:
    """One installation's share of the campaign."""

    database: str
    trials: list[tuple[kinds.Fault, Moment]]
    seed: int
    log: Path
    settings_module: str


@dataclass(frozen=True)
class Outcome:
    database: str
    fault: str
    moment: str
    violations: list[str]
    confirmed: int
    resent: int


@click.command(context_settings={"show_default": True})
@click.option("--faults", default=100, type=click.IntRange(2), help="Half go to each database.")
@click.option("--seed", default=1)
@click.option("--only", type=click.Choice(DATABASES), help="All faults go to this database.")
@click.option("--at-once", default=4, type=click.IntRange(1), help="Sites that run side by side.")
@click.option("--break-saving", is_flag=True, help="Confirm edits before they are stored.")
def main(faults: int, seed: int, only: str | None, at_once: int, break_saving: bool) -> None:
    """Exits with 1 if any promise is broken. A site's run ends at its first violation."""
    logs = Path(tempfile.mkdtemp(prefix="clausewise-faults-"))
    click.echo(f"The servers' logs are in {logs}", err=True)
    module = f"{__package__}.broken_settings" if break_saving else "clausewise.settings"
    halves = zip(DATABASES, [faults // 2, faults - faults // 2], strict=True)
    plans = {
        name: _plan(name, count, seed) for name, count in ([(only, faults)] if only else halves)
    }
    sites = [
        Site(name, trials, seed + first, logs / f"{name}-{first}.log", module)
        for first in range(0, faults, FAULTS_PER_SITE)
        for name, plan in plans.items()
        if (trials := plan[first : first + FAULTS_PER_SITE])
    ]
    with ThreadPoolExecutor(at_once) as pool:
        outcomes = [outcome for run in pool.map(_run, sites) for outcome in run]
    click.echo(f"{_table(outcomes, 'fault')}\n\n{_table(outcomes, 'moment')}")
    sys.exit(any(outcome.violations for outcome in outcomes))


def _plan(database: str, count: int, seed: int) -> list[tuple[kinds.Fault, Moment]]:
    """Every pair that makes sense, as often as its weight says, in a seeded order."""
    pairs = [
        (fault, moment)
        for fault in kinds.FAULTS[database]
        for moment in kinds.MOMENTS[fault]
        for _ in range(WEIGHTS.get(moment.__name__, 1))
    ]
    chance = Random(f"{seed} {database}")
    rounds = (chance.sample(pairs, len(pairs)) for _ in range(count // len(pairs) + 1))
    return [pair for shuffled in rounds for pair in shuffled][:count]


def _run(site: Site) -> list[Outcome]:
    count, outcomes = len(site.trials), []
    chance = Random(f"{site.seed} {site.database}")
    with rigged(
        site.database,
        site.log,
        clauses=CLAUSES_PER_FAULT * (count + 20),
        seed=site.seed,
        small_disk=True,
        settings_module=site.settings_module,
    ) as rig:
        if rig.postgresql and not rig.disk.is_mount():
            raise click.ClickException("PostgreSQL's disk can be filled only with a mounted tmpfs.")
        for number, (fault, moment) in enumerate(site.trials, start=1):
            began, before = time.monotonic(), _traffic(rig)
            recount = number == count or number % FAULTS_PER_RECOUNT == 0
            violations = kinds.inflict(fault, moment, rig, Random(chance.random()), recount=recount)
            what, when = (each.__name__.replace("_", " ").strip() for each in (fault, moment))
            confirmed, resent = (
                now - then for now, then in zip(_traffic(rig), before, strict=True)
            )
            outcomes.append(Outcome(site.database, what, when, violations, confirmed, resent))
            click.echo(
                f"{site.log.stem} {number}/{count}, {what} in {when}, "
                f"{time.monotonic() - began:.1f} s: {' '.join(violations) or 'all held'}",
                err=True,
            )
            if violations:
                break
    return outcomes


def _traffic(rig: Rig) -> tuple[int, int]:
    people = rig.annotators
    return sum(len(each.confirmed) for each in people), sum(len(each.resent) for each in people)


def _table(outcomes: list[Outcome], by: str) -> str:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.database, getattr(outcome, by)].append(outcome)
    rows = [["Database", by.capitalize(), "Times", "Violations", "Confirmed", "Sent again"]]
    for names, group in [*sorted(groups.items()), (("All", "all"), outcomes)]:
        columns = ((1, len(each.violations), each.confirmed, each.resent) for each in group)
        rows.append([*names, *(f"{sum(column):,}" for column in zip(*columns, strict=True))])
    return markdown(rows)


if __name__ == "__main__":
    main()

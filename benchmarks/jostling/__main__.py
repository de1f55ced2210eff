"""python -m benchmarks.jostling: races between leads and annotators, on both stacks."""

import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import click

from benchmarks.client import Client, Unanswered
from benchmarks.faults import checks
from benchmarks.faults.rig import DATABASES, STUDY, Rig, rigged
from benchmarks.jostling.leads import Lead

LEADS = 2
LONGEST_PAUSE = 0.2
NO_SERVER_ERROR = re.compile(r"answered [234]\d\d")
MUST_FIND_NOTHING = {
    "Passages whose places are miscounted": """
        SELECT p.id FROM annotation_passage p LEFT JOIN annotation_batch b
            ON b.passage_id = p.id AND b.state <> 'released'
            AND b.member_id IN (SELECT id FROM annotation_member WHERE kind = 'person')
        GROUP BY p.id HAVING p.taken <> count(b.id)
    """,
    "Items that are not in exactly one passage": """
        SELECT i.id FROM annotation_item i
        LEFT JOIN annotation_passage_items x ON x.item_id = i.id
        LEFT JOIN annotation_passage p ON p.id = x.passage_id AND p.follows_id IS NULL
        WHERE i.retired_at IS NULL GROUP BY i.id HAVING count(p.id) <> 1
    """,
}


@click.command(context_settings={"show_default": True})
@click.option("--seconds", default=120, type=click.IntRange(1), help="For each stack.")
@click.option("--seed", default=1)
def main(seconds: int, seed: int) -> None:
    """Exits with 1 on a server error, a failed job, a lost edit or a wrong count."""
    logs = Path(tempfile.mkdtemp(prefix="clausewise-jostling-"))
    click.echo(f"The servers' logs are in {logs}", err=True)
    violations = []
    for database in DATABASES:
        with rigged(database, logs / f"{database}.log", clauses=720, lease=30) as rig:
            violations += [f"{database}: {each}" for each in _jostle(rig, seconds, seed)]
    click.echo("\n".join(violations) or "All held.")
    sys.exit(bool(violations))


def _jostle(rig: Rig, seconds: int, seed: int) -> Iterator[str]:
    confirmed: list[str] = []
    chance, end = Random(seed), time.monotonic() + seconds
    rig.owner.call("PATCH", f"{STUDY}/", {"overlap": 2})
    acts: list[Callable[[], None]] = [
        partial(_label, each.client, Random(chance.random()), confirmed) for each in rig.annotators
    ]
    for _ in range(LEADS):
        client = Client(rig.owner.url, STUDY)
        client.token = rig.owner.token
        acts.append(Lead(client, rig.new_database(), Random(chance.random())).act)
    with ThreadPoolExecutor(len(acts)) as pool:
        turns, errors = zip(*pool.map(partial(_keep_at, end), acts), strict=True)
    click.echo(f"{len(confirmed):,} edits, and {sum(turns[-LEADS:]):,} turns of leads.", err=True)
    yield from (error for own in errors for error in own)
    checks.wait_for_jobs(rig)
    stored = {key for (key,) in rig.sql("SELECT key FROM annotation_edit")}
    yield from (f"Confirmed edit {key} is lost." for key in confirmed if key not in stored)
    for what, query in MUST_FIND_NOTHING.items():
        yield from (f"{what}: {pk}" for (pk,) in rig.sql(query))
    yield from checks.of_jobs(rig)
    yield from checks.of_dashboard(rig)


def _keep_at(end: float, act: Callable[[], None]) -> tuple[int, list[str]]:
    """A refusal is the usual answer to someone who came second."""
    turns, errors, pauses = 0, [], Random(0)
    while time.monotonic() < end:
        time.sleep(pauses.uniform(0, LONGEST_PAUSE))
        turns += 1
        try:
            act()
        except IndexError:
            continue
        except Unanswered as failure:
            if not NO_SERVER_ERROR.search(said := str(failure).splitlines()[0]):
                errors.append(said)
    return turns, errors


def _label(client: Client, chance: Random, confirmed: list[str]) -> None:
    if "/work/" in (path := client.next_batch()):
        return
    sheet = client.sheet(path)
    for edit in sheet.edits(lambda item, presets: chance.choice([0, 0, chance.randrange(presets)])):
        confirmed += [edit["id"]] * client.deliver(edit)[0]["saved"]
    client.deliver(sheet.submission())


if __name__ == "__main__":
    main()

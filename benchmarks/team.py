"""Many simulated annotators at a human pace, each on a connection that stays open."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median

import click

from benchmarks.client import Client
from benchmarks.results import Result, p95
from benchmarks.site import Site

ANNOTATORS = 200
ARRIVAL_SECONDS = 25
SECONDS = 40
SECONDS_PER_CLAUSE = (2, 6)
# A batch lasts minutes, so a short run would see no submit if all began theirs afresh.
NEAR_THE_END = 0.15
CLAUSES_LEFT = 2


class Annotator:
    """Stops at the first error, where the page would say so and try again."""

    def __init__(self, client: Client, seed: int) -> None:
        self.saves: dict[str, float] = {}  # each confirmed edit's id, with its milliseconds
        self.error = ""
        self._client = client
        self._chance = random.Random(seed)

    def work_until(self, end: float) -> None:
        time.sleep(self._chance.uniform(0, ARRIVAL_SECONDS))
        try:
            for _ in self._clauses():
                pause = self._chance.uniform(*SECONDS_PER_CLAUSE)
                if time.monotonic() + pause > end:
                    break
                time.sleep(pause)
        except RuntimeError as error:
            self.error = str(error)

    def _clauses(self) -> Iterator[None]:
        """Yields whenever there is a clause to think about."""
        for earlier_batches in count():
            sheet = self._client.next_sheet()
            edits = list(sheet.edits())
            if not earlier_batches and self._chance.random() < NEAR_THE_END:
                self._client.send(*edits[:-CLAUSES_LEFT])
                edits = edits[-CLAUSES_LEFT:]
            for edit in edits:
                yield
                self.saves[edit["id"]] = self._client.send(edit)
            self._client.send(sheet.submission())


def measure(site: Site) -> Iterator[Result]:
    names = [f"simulated {number}" for number in range(ANNOTATORS)]
    clients = site.join(*names, batches=2 * ANNOTATORS)
    team = [Annotator(client, seed) for seed, client in enumerate(clients)]
    end = time.monotonic() + SECONDS
    with ThreadPoolExecutor(ANNOTATORS) as pool:
        list(pool.map(lambda annotator: annotator.work_until(end), team))
    for client in clients:
        client.close()
    errors = Counter(annotator.error for annotator in team if annotator.error)
    for error, times in errors.most_common(5):
        click.echo(f"    {times} × {error}", err=True)
    saves = {edit: took for annotator in team for edit, took in annotator.saves.items()}
    lost = saves.keys() - set(site.arrange("stored_edits", names))
    name = f"{ANNOTATORS} annotators"
    yield Result(f"{name}, errors", errors.total(), "", 0)
    yield Result(f"{name}, saves", len(saves), "")
    yield Result(f"{name}, saves lost", len(lost), "", 0)
    yield Result(f"{name}, save, median", median(saves.values()), "ms")
    yield Result(f"{name}, save, p95", p95(list(saves.values())), "ms")

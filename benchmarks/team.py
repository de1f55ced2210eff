"""Many simulated annotators at a human pace, each on a connection that stays open."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import click

from benchmarks.client import Client
from benchmarks.results import Result, p95
from benchmarks.site import Site

ANNOTATORS = 500
SECONDS = 60
SECONDS_PER_CLAUSE = (2, 6)
TARGET_MS = 200


class Annotator:
    """Stops at the first error, where the page would say so and try again."""

    def __init__(self, client: Client, seed: int) -> None:
        self.saves: dict[str, float] = {}  # each confirmed edit's id, with its milliseconds
        self.submits = 0
        self.error = ""
        self._client = client
        self._chance = random.Random(seed)

    def be_in_mid_batch(self) -> None:
        """At any of its clauses, so that submits and new batches come as often as in a long day."""
        self._open_batch()
        left = self._chance.randint(1, len(self._edits))
        if left * SECONDS_PER_CLAUSE[0] < SECONDS:  # Otherwise the place makes no difference.
            self._client.send(*self._edits[:-left])
            del self._edits[:-left]
        # Seating everyone takes so long that the server might hang up just as the first save comes.
        self._client.close()

    def work_until(self, end: float) -> None:
        pause = self._chance.uniform(0, sum(SECONDS_PER_CLAUSE) / 2)
        try:
            while time.monotonic() + pause < end:
                time.sleep(pause)
                edit = self._edits.pop(0)
                self.saves[edit["id"]] = self._client.send(edit)
                if not self._edits:
                    self._client.send(self._sheet.submission())
                    self.submits += 1
                    self._open_batch()
                pause = self._chance.uniform(*SECONDS_PER_CLAUSE)
        except RuntimeError as error:
            self.error = str(error)

    def _open_batch(self) -> None:
        self._sheet = self._client.next_sheet()
        self._edits = list(self._sheet.edits())


def measure(site: Site) -> Iterator[Result]:
    names = [f"simulated {number}" for number in range(ANNOTATORS)]
    clients = site.join(*names, batches=2 * ANNOTATORS)
    team = [Annotator(client, seed) for seed, client in enumerate(clients)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Annotator.be_in_mid_batch, team))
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
    yield Result(f"{name}, submits", sum(annotator.submits for annotator in team), "")
    yield Result(f"{name}, saves lost", len(lost), "", 0)
    yield Result(f"{name}, save, median", median(saves.values()), "ms")
    yield Result(f"{name}, save, p95", p95(list(saves.values())), "ms", TARGET_MS)

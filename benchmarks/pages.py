"""The pages whose cost must not grow with the corpus, each in turn with an empty request."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from benchmarks.client import Client
from benchmarks.results import Growth, Result
from benchmarks.saving import VETERAN
from benchmarks.site import Site

SAMPLES = 9
EMPTY_REQUESTS_PER_SAMPLE = 3


class Stopwatch:
    """Times a client's requests, each after some empty ones."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._times: list[float] = []
        self._empty: list[float] = []

    @contextmanager
    def running(self) -> Iterator[None]:
        self._empty += [self._client.send() for _ in range(EMPTY_REQUESTS_PER_SAMPLE)]
        began = time.perf_counter()
        yield
        self._times.append((time.perf_counter() - began) * 1000)

    def result(self, name: str) -> Result:
        empty = median(self._empty)
        return Result(name, median(self._times), "ms", growth=Growth.FLAT, empty=empty)


def measure(site: Site) -> Iterator[Result]:
    [lead] = site.join("lead", role="lead")
    yield _page(lead, "dashboard").result("Dashboard page")
    yield _page(lead, "queue").result("Queue page")
    for name, who in [("beginner", "new annotator"), (VETERAN, "veteran")]:
        [annotator] = site.join(name, batches=SAMPLES)
        yield _next_batches(annotator).result(f"Next batch, {who}")


def _page(client: Client, page: str) -> Stopwatch:
    stopwatch = Stopwatch(client)
    for _ in range(SAMPLES):
        with stopwatch.running():
            client.open(page)
    return stopwatch


def _next_batches(client: Client) -> Stopwatch:
    """As in real work, each comes just after a submit, while the worker recounts."""
    stopwatch = Stopwatch(client)
    for _ in range(SAMPLES):
        with stopwatch.running():
            sheet = client.next_sheet()
        client.send(*sheet.edits(), sheet.submission())
    return stopwatch

"""Saves a second from several clients that never pause, and whether all of them were stored."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks import saving
from benchmarks.client import Client, Entry
from benchmarks.results import Result
from benchmarks.site import Site

TARGET = 200
CLIENTS = 8
SECONDS = 10
BATCHES = 200  # more than they can finish in that time


def measure(site: Site) -> Iterator[Result]:
    names = [f"racer {number}" for number in range(CLIENTS)]
    clients = site.join(*names, batches=BATCHES)
    work = [saving.edits(client) for client in clients]
    for client, edits in zip(clients, work, strict=True):
        client.send(next(edits))  # all have a batch open when the clock starts
    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        each = pool.map(partial(_save_until, began + SECONDS), clients, work)
        confirmed = {edit for edits in each for edit in edits}
    rate = len(confirmed) / (time.perf_counter() - began)
    name = f"Saves a second, {CLIENTS} clients"
    yield Result(name, rate, "", TARGET, more_is_better=True)
    lost = confirmed.difference(site.arrange("stored_edits", names))
    yield Result(f"Saves lost, {CLIENTS} clients", len(lost), "", 0)


def _save_until(end: float, client: Client, edits: Iterator[Entry]) -> list[str]:
    confirmed = []
    while time.perf_counter() < end:
        client.send(edit := next(edits))
        confirmed.append(edit["id"])
    return confirmed

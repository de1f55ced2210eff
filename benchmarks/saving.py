"""One edit over HTTP, for a new annotator and for the corpus's busiest."""

from collections.abc import Iterator
from statistics import median

from benchmarks.client import Client, Entry
from benchmarks.results import Growth, Result, p95
from benchmarks.site import Site

TARGET_MS = 8
SAVES = 200
VETERAN = "B"


def measure(site: Site) -> Iterator[Result]:
    newcomer, veteran = site.join("newcomer", VETERAN, batches=SAVES // 10)
    clients = {"new annotator": newcomer, "veteran": veteran}
    work = {who: edits(client) for who, client in clients.items()}
    times: dict[str, list[float]] = {who: [] for who in clients}
    empties = []
    # Taking turns exposes all three to the same load on the machine.
    for _ in range(SAVES):
        for who, client in clients.items():
            times[who].append(client.send(next(work[who])))
        empties.append(newcomer.send())
    empty = median(empties)
    for who, samples in times.items():
        name = f"Save, {who}"
        yield Result(
            f"{name}, median", median(samples), "ms", TARGET_MS, growth=Growth.FLAT, empty=empty
        )
        yield Result(f"{name}, p95", p95(samples), "ms")
    yield Result("Empty signed-in request, median", empty, "ms")


def edits(client: Client) -> Iterator[Entry]:
    """Work through batch after batch, so some saves meet the recount that follows a submit."""
    while True:
        sheet = client.next_sheet()
        yield from sheet.edits()
        client.send(sheet.submission())

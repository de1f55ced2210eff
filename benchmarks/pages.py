"""Pages that must not grow with the corpus, a lead's slowest, and a save beside reports."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

from benchmarks.client import Client
from benchmarks.results import Growth, Result
from benchmarks.saving import VETERAN, edits
from benchmarks.site import Site

SAMPLES = 9
EMPTY_REQUESTS_PER_SAMPLE = 3
TARGET_MS = 500
REPORTS = 8
POLL_SECONDS = 0.2
# Every page of a lead's that reads more as the project grows.
OF_A_LEAD = """
    report/ report.latex dashboard/groups/?by=genre dashboard/suggestions/
    dashboard/diagnosis/ dashboard/items/?field=se_type&disputed=on
    dashboard/diagnosis/words/?field=se_type queue/?status=all items/ items/?q=the
    items/?agreement=disputed items/{item}/ repair/ doubts/ models/ learner/ suggestions/
    second-looks/ gold/ tie-break/ repeat/ texts/ texts/{text}/ clauses/ people/ people/{member}/
    assignment/ training/ guideline/ guideline/1/send-back/?imported=on export/
    labels/merge/?field=se_type&old=REPORT&new=EVENT crowd/ crowd/questions/ crowd/workers/
"""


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
    yield from _save_beside_reports(site)
    yield from _of_a_lead(site, lead)


def _of_a_lead(site: Site, lead: Client) -> Iterator[Result]:
    """A page's time is the median of three, and its wait is that for the worker's first answer."""
    ids = site.arrange("ids_for_pages", VETERAN)
    times, waits = {}, {}
    for page in OF_A_LEAD.split():
        began, path = time.perf_counter(), page.format(**ids)
        while again := lead.look(path):
            path = again
            time.sleep(POLL_SECONDS)
        waits[page] = time.perf_counter() - began
        times[page] = median(_milliseconds(lead, path) for _ in range(3))
    slowest, longest = max(times, key=times.__getitem__), max(waits, key=waits.__getitem__)
    yield Result(f"Slowest of a lead's pages: {slowest}", times[slowest], "ms", TARGET_MS)
    yield Result(f"Longest wait for the worker: {longest}", waits[longest], "s")


def _milliseconds(client: Client, path: str) -> float:
    began = time.perf_counter()
    client.look(path)
    return (time.perf_counter() - began) * 1000


def _save_beside_reports(site: Site) -> Iterator[Result]:
    """They are asked of the API, which unlike the page keeps a thread until it has the figures."""
    *scripts, annotator = site.join(*["lead"] * REPORTS, role="lead") + site.join(
        "saver", batches=1
    )
    token, edit = site.arrange("issue_token", "lead"), next(edits(annotator))
    with ThreadPoolExecutor(REPORTS) as threads:
        for script in scripts:
            script.token = token
        asked = [threads.submit(each.call, "GET", f"{each.project}/report/") for each in scripts]
        time.sleep(POLL_SECONDS)  # for all of them to arrive
        milliseconds = annotator.send(edit)
        for report in asked:
            report.result()
    yield Result(f"Save while {REPORTS} reports are asked for", milliseconds, "ms", TARGET_MS)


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

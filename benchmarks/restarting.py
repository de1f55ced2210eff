"""From starting the server to its first page, and its memory when it then has nothing to do."""

import time
from collections.abc import Iterator

import psutil

from benchmarks.results import Result
from benchmarks.site import Site

TARGET_SECONDS = 2
TARGET_MEGABYTES = 200


def measure(site: Site) -> Iterator[Result]:
    [lead] = site.join("lead", role="lead")
    with site.stopped():
        began = time.perf_counter()
    lead.open("dashboard")
    yield Result("Restart to first page", time.perf_counter() - began, "s", TARGET_SECONDS)
    # A worker that has never had a job is smaller than any that is in use.
    [annotator] = site.join("early", batches=1)
    sheet = annotator.next_sheet()
    annotator.send(*sheet.edits(), sheet.submission())
    site.arrange("wait_for_jobs")
    lead.open("dashboard")
    yield Result("Idle memory with the worker", _megabytes(site.pids), "MB", TARGET_MEGABYTES)


def _megabytes(servers: list[int]) -> float:
    """Of these processes and their children. Pages that a fork shares count once, on Linux."""
    parents = list(map(psutil.Process, servers))
    family = [each for parent in parents for each in (parent, *parent.children(recursive=True))]
    used = [each.memory_full_info() for each in family]
    return sum(getattr(each, "pss", each.rss) for each in used) / 1e6

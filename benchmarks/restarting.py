"""From starting the server to its first page, and its memory when it then has nothing to do."""

import subprocess
import time
from collections.abc import Iterator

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
    yield Result("Idle memory with the worker", _megabytes(site.pid), "MB", TARGET_MEGABYTES)


def _megabytes(server: int) -> float:
    """The resident sets of a process and its children."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = (map(int, line.split()) for line in listing.splitlines())
    return sum(size for pid, parent, size in rows if server in (pid, parent)) * 1024 / 1e6

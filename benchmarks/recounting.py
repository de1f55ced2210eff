"""The worker's part in agreement: all of it from scratch, and what one batch adds."""

from collections.abc import Iterator
from statistics import median

from benchmarks.results import Growth, Result
from benchmarks.site import Site

TARGET_SECONDS = 2
BATCHES = 7
ANNOTATOR = "counted"


def from_scratch(site: Site) -> Iterator[Result]:
    seconds = site.arrange("time_agreement_from_scratch")
    yield Result("Agreement from scratch", seconds, "s", TARGET_SECONDS)


def after_a_batch(site: Site) -> Iterator[Result]:
    """Without the worker's and the dashboard's polls, whose fixed cost would hide any growth."""
    site.join(ANNOTATOR, batches=BATCHES)
    with site.stopped():
        seconds = site.arrange("time_values_after_batches", ANNOTATOR, BATCHES)
    yield Result("New values after a batch", 1000 * median(seconds), "ms", growth=Growth.FLAT)

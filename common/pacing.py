"""Take long work in portions, and keep both PostgreSQL and this process busy with it."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, connections

T = TypeVar("T")

TURN_SECONDS = 0.15
# A writer that finds SQLite locked tries again after at most 100 ms.
PAUSE_SECONDS = 0.11


def in_turns(steps: Iterable[T]) -> Iterator[T]:
    """For a run of short transactions. SQLite keeps no queue, so saves get in only in a pause."""
    began = time.monotonic()
    for step in steps:
        is_due = time.monotonic() - began > TURN_SECONDS
        if is_due and connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
            began = time.monotonic()
        yield step


def portions(
    things: Iterable[T], size: Callable[[T], int], *, count: int, total: int
) -> Iterator[list[T]]:
    """Runs of at most `count` things and that `total` size. A larger thing stands alone."""
    portion: list[T] = []
    taken = 0
    for thing in things:
        if portion and (len(portion) == count or taken + size(thing) > total):
            yield portion
            portion, taken = [], 0
        portion.append(thing)
        taken += size(thing)
    if portion:
        yield portion


@contextmanager
def one_ahead(steps: Iterator[T]) -> Iterator[Iterator[T]]:
    """The same steps, each taken on a second connection while the last one's result is used.

    On PostgreSQL this makes the import and the export of a large corpus a fifth faster.
    SQLite works inside this process, and a second connection would not see an open transaction.
    In both cases the steps are simply taken in turn.
    """
    if connection.vendor != "postgresql" or connection.in_atomic_block:
        yield steps
        return

    def take() -> list[T]:
        return list(islice(steps, 1))

    def results() -> Iterator[T]:
        taken = take()  # here, so that work of one step needs no second connection
        while taken:
            coming = helper.submit(take)
            yield taken[0]
            taken = coming.result()

    with ThreadPoolExecutor(1) as helper:
        try:
            yield results()
        finally:
            helper.submit(connections.close_all)

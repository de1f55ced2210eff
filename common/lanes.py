"""Keep slow requests from taking all of a process's threads, or most of its interpreter."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from common.errors import Refused

# A process has more threads than this, and the others are left to annotators.
MOST_SLOW_REQUESTS = 8
_admitted = threading.Semaphore(MOST_SLOW_REQUESTS)
_working = threading.Semaphore(2)


class Busy(Refused):
    """The same request may well succeed in a moment."""


@contextmanager
def slow_lane() -> Iterator[None]:
    """For work that grows with a project, and whose answer cannot be put off."""
    if not _admitted.acquire(blocking=False):
        raise Busy("The server is busy with other long requests. Try again in a moment.")
    try:
        with _working:
            yield
    finally:
        _admitted.release()

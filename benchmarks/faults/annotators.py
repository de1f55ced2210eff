"""A simulated annotator, whose outbox behaves like `static/js/outbox.js`."""

import random
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from benchmarks.client import Client, Entry, Sheet, Unanswered

PER_REQUEST = 100
LONGEST_PAUSE = 2.0  # the page waits for up to 8 s, which would only lengthen a trial
SECONDS_PER_EDIT = 0.12
# A kill seldom falls between a commit and its answer, so some answers are dropped on purpose.
LOST_ANSWERS = 0.03


class Annotator:
    def __init__(self, client: Client, seed: str) -> None:
        self.outbox: list[Entry] = []
        self.confirmed: list[Entry] = []
        self.refusals: list[str] = []
        self.waits: list[float] = []  # in seconds, for each request that was answered
        self.unanswered = 0
        self.resent: set[str] = set()
        self.is_resting = False
        self.sending: list[Entry] = []
        self.client = client
        self._chance = random.Random(seed)
        self._to_do: list[Entry] = []
        self._failures = 0
        self._retry_at = 0.0

    @property
    def submitted(self) -> int:
        return sum(entry["type"] == "submit" for entry in self.confirmed)

    def work(self, enough: threading.Event, patience: float = 60) -> None:
        """Label until told to stop, then stay until the outbox is empty."""
        while not enough.wait(self._chance.uniform(0, 2 * SECONDS_PER_EDIT)):
            if not self.is_resting:
                self._label()
            self._send()
        deadline = time.monotonic() + patience
        while self.outbox and time.monotonic() < deadline:
            time.sleep(0.05)
            self._send()

    def _label(self) -> None:
        """The open batch needs no server, but the next one does."""
        if not self._to_do and not self.outbox:
            try:
                self._to_do = self._plan(self.client.next_sheet())
            except Unanswered:
                self.unanswered += 1
        if self._to_do:
            self.outbox.append(self._to_do.pop(0))

    def _plan(self, sheet: Sheet) -> list[Entry]:
        """Some batches are gone through twice, so that edits build on each other."""
        edits: list[Entry] = []
        for _ in range(self._chance.choice([1, 1, 2])):
            edits += sheet.edits(lambda item, presets: self._chance.randrange(presets))
        return [*edits, sheet.submission()]

    def _send(self) -> None:
        entries, began = self.outbox[:PER_REQUEST], time.monotonic()
        if not entries or began < self._retry_at:
            return
        self.sending = entries
        try:
            results = self.client.deliver(*entries)
        except Unanswered:
            self.unanswered += 1
            self._try_later(entries)
            return
        finally:
            self.sending = []
        self.waits.append(time.monotonic() - began)
        if self._chance.random() < LOST_ANSWERS:
            self._try_later(entries)
            return
        self._failures = 0
        for entry, result in zip(entries, results, strict=True):
            self.outbox.remove(entry)
            if result["saved"]:
                self.confirmed.append(entry)
            else:
                self.refusals.append(result["reason"])

    def _try_later(self, entries: list[Entry]) -> None:
        self.resent.update(entry["id"] for entry in entries)
        self._failures += 1
        self._retry_at = time.monotonic() + min(0.25 * 2**self._failures, LONGEST_PAUSE)


@contextmanager
def at_work(annotators: Sequence[Annotator]) -> Iterator[threading.Event]:
    """Setting the event ends the labelling early. Outboxes are emptied in any case."""
    enough = threading.Event()
    with ThreadPoolExecutor(len(annotators)) as pool:
        shifts = [pool.submit(annotator.work, enough) for annotator in annotators]
        try:
            yield enough
        finally:
            enough.set()
            for shift in shifts:
                shift.result()


@contextmanager
def resting(annotators: Sequence[Annotator]) -> Iterator[None]:
    """While something slow is prepared, in which they would use up the clauses."""
    for annotator in annotators:
        annotator.is_resting = True
    try:
        yield
    finally:
        for annotator in annotators:
            annotator.is_resting = False

"""The faults. Each waits for evidence that it has struck, then puts back what it took away."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random

import psycopg2

from benchmarks.faults import checks, disks, moments
from benchmarks.faults.annotators import at_work, resting
from benchmarks.faults.moments import Moment, Work
from benchmarks.faults.rig import POSTGRESQL, SQLITE, Rig, Stuck, Violated, children_of, wait_for
from benchmarks.faults.upgrades import migration
from tests.servers import listens

Fault = Callable[[Rig, Random, Work], None]

LONGEST_OUTAGE = 0.5  # seconds, beyond the first failure that an annotator sees
TRIES = 10


class TooLate(Exception):
    """The work was over before the fault could strike it."""


def kill_web(rig: Rig, chance: Random, work: Work) -> None:
    """All of it or, under gunicorn, now and then only the processes that answer requests."""
    if work.process:
        rig.kill(work.process)
    elif rig.postgresql and chance.random() < 0.5:
        _kill_each(children_of(rig.web))
    else:
        rig.kill(rig.web)
        _let_annotators_suffer(rig, chance)
        with resting(rig.annotators):
            rig.start()


def kill_worker(rig: Rig, chance: Random, work: Work) -> None:
    """While it has the work's job. It is frozen first, so that the job cannot end meanwhile."""
    running = f"SELECT 1 FROM jobs_job WHERE state = 'running' AND {work.job}"

    def is_killed() -> bool:
        if work.job == checks.RECOUNT and not rig.sql(running):
            return False
        time.sleep(chance.uniform(0, 0.03))
        with _frozen(worker := rig.worker()):
            if not rig.sql(running):
                if work.job != checks.RECOUNT:
                    raise TooLate
                return False
            if rig.postgresql and chance.random() < 0.5:
                _kill_each(children_of(worker))  # as when the system runs out of memory
            else:
                rig.kill(worker)
        return True

    wait_for("a job to interrupt", is_killed, pause=0.02)
    rig.start()


def lose_replies(rig: Rig, chance: Random, work: Work) -> None:
    rig.is_cut.set()
    try:
        _let_annotators_suffer(rig, chance)
    finally:
        rig.is_cut.clear()


def kill_redis(rig: Rig, chance: Random, work: Work) -> None:
    """It keeps nothing, so every message is lost as well."""
    unanswered = _unanswered(rig)
    rig.redis.stop()
    before = [annotator.submitted for annotator in rig.annotators]
    wait_for("a submit", lambda: [annotator.submitted for annotator in rig.annotators] != before)
    rig.redis.start()
    if _unanswered(rig) > unanswered:
        raise Violated("A request failed while Redis was down.")


def kill_postgresql(rig: Rig, chance: Random, work: Work) -> None:
    rig.postgresql.stop()
    _let_annotators_suffer(rig, chance)
    rig.postgresql.start()


def fill_disk(rig: Rig, chance: Random, work: Work) -> None:
    if rig.disk.is_mount():
        no_room = disks.filled(rig.disk, None if rig.postgresql else rig.file)
    else:
        no_room = disks.unable_to_write([rig.web, rig.worker(), *filter(None, [work.process])])
    with no_room:
        _let_annotators_suffer(rig, chance)
    if rig.postgresql:
        wait_for("PostgreSQL to recover", lambda: _postgresql_answers(rig))


def _postgresql_answers(rig: Rig) -> bool:
    """With no room for its log it stops, and Docker would start it again."""
    if not listens(rig.postgresql.port):
        rig.postgresql.start()
    with suppress(psycopg2.OperationalError):
        return bool(rig.sql("SELECT 1"))
    return False


REQUESTS: list[Moment] = [moments.save, moments.submit, moments.ruling, moments.repair]
ON_THE_SITE: list[Moment] = [*REQUESTS, moments.import_, moments.model_run]
MOMENTS: dict[Fault, list[Moment]] = {
    kill_web: [*ON_THE_SITE, migration],
    kill_worker: ON_THE_SITE,
    lose_replies: REQUESTS,
    fill_disk: [*ON_THE_SITE, migration],
    kill_redis: ON_THE_SITE,
    kill_postgresql: [*ON_THE_SITE, migration],
}
FAULTS: dict[str, list[Fault]] = {
    SQLITE: [kill_web, kill_worker, lose_replies, fill_disk],
    POSTGRESQL: list(MOMENTS),
}


def inflict(
    fault: Fault, moment: Moment, rig: Rig, chance: Random, *, recount: bool = True
) -> list[str]:
    """The annotators work until the fault is over, and then empty their outboxes.

    Lists broken promises.
    """
    try:
        for _ in range(TRIES):
            with at_work(rig.annotators) as enough, moment(rig, chance) as work:
                try:
                    fault(rig, chance, work)
                except TooLate:
                    continue
                enough.set()
            return checks.violations(rig, recount=recount)
        raise Stuck("Each time, the work was over before the fault could strike.")
    except (Stuck, Violated) as trouble:
        return list(trouble.args)


def _kill_each(processes: list[int]) -> None:
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


@contextmanager
def _frozen(group: int) -> Iterator[None]:
    os.killpg(group, signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGCONT)


def _let_annotators_suffer(rig: Rig, chance: Random) -> None:
    before = _unanswered(rig)
    wait_for("a request to fail", lambda: _unanswered(rig) > before)
    time.sleep(chance.uniform(0, LONGEST_OUTAGE))


def _unanswered(rig: Rig) -> int:
    return sum(annotator.unanswered for annotator in rig.annotators)

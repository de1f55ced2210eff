"""The faults. Each waits for evidence that it has struck, then puts back what it took away."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random

from benchmarks.faults import checks, disks
from benchmarks.faults.annotators import at_work
from benchmarks.faults.rig import POSTGRESQL, SQLITE, Rig, Stuck, wait_for

Fault = Callable[[Rig, Random], None]

TEXTS, CLAUSES_EACH = 200, 3  # enough texts for several transactions, so that one can be half done
LONGEST_OUTAGE = 1.0  # seconds, beyond the first failure that an annotator sees
TRIES = 10


class Violated(Exception):
    """A promise was broken while the fault lasted."""


def kill_web_process(rig: Rig, chance: Random) -> None:
    _begin_import(rig, chance)
    rig.web.kill()
    rig.web.wait()
    _let_annotators_suffer(rig, chance)
    rig.start()


def kill_worker_in_import(rig: Rig, chance: Random) -> None:
    for _ in range(TRIES):
        upload = _begin_import(rig, chance)
        half_done = f"kind = 'import' AND key = '{upload}' AND steps_done < steps"
        if _kill_worker_if_running(rig, half_done):
            if broken := list(checks.of_imports(rig, finished=False)):
                raise Violated(*broken)
            return
    raise Stuck("Every import was over before the worker could be killed.")


def kill_worker_in_recount(rig: Rig, chance: Random) -> None:
    def killed() -> bool:
        if not _is_running(rig, checks.RECOUNT):
            return False
        time.sleep(chance.uniform(0, 0.05))
        return _kill_worker_if_running(rig, checks.RECOUNT)

    wait_for("a recount to interrupt", killed, pause=0.02)


def stop_redis(rig: Rig, chance: Random) -> None:
    unanswered = _unanswered(rig)
    rig.redis.stop()
    rig.upload(TEXTS, CLAUSES_EACH)
    _wait_for_submit(rig)
    time.sleep(chance.uniform(0, LONGEST_OUTAGE))
    rig.redis.start()
    if _unanswered(rig) > unanswered:
        raise Violated("A request failed while Redis was down.")


def flush_redis(rig: Rig, chance: Random) -> None:
    with _frozen(rig.worker()):  # so that there are messages to lose
        rig.upload(TEXTS, CLAUSES_EACH)
        time.sleep(chance.uniform(0, LONGEST_OUTAGE))
        rig.redis.flush()


def restart_postgresql(rig: Rig, chance: Random) -> None:
    _begin_import(rig, chance)
    rig.postgresql.stop()
    _let_annotators_suffer(rig, chance)
    rig.postgresql.start()


def fill_disk(rig: Rig, chance: Random) -> None:
    _begin_import(rig, chance)
    processes = [rig.web.pid, rig.worker()]
    with disks.filled(rig.file) if rig.home.is_mount() else disks.unable_to_write(processes):
        _let_annotators_suffer(rig, chance)


ANYWHERE: list[Fault] = [kill_web_process, kill_worker_in_import, kill_worker_in_recount]
FAULTS: dict[str, list[Fault]] = {
    SQLITE: [*ANYWHERE, fill_disk],
    POSTGRESQL: [*ANYWHERE, stop_redis, flush_redis, restart_postgresql],
}


def inflict(fault: Fault, rig: Rig, chance: Random) -> list[str]:
    """The annotators work from before the fault until after recovery. Lists broken promises."""
    try:
        with at_work(rig.annotators):
            _wait_for_saves(rig)
            fault(rig, chance)
            [(last,)] = rig.sql("SELECT max(id) FROM jobs_job")
            checks.wait_for_jobs(rig, f"id <= {last}")
            _wait_for_saves(rig)
        return checks.violations(rig)
    except (Stuck, Violated) as trouble:
        return list(trouble.args)


def _begin_import(rig: Rig, chance: Random) -> int:
    """Returns when a worker has written some of the texts."""
    upload, some = rig.upload(TEXTS, CLAUSES_EACH), chance.randint(1, TEXTS // 2)
    begun = f"kind = 'import' AND key = '{upload}' AND steps_done >= {some}"
    wait_for(
        "the import to begin", lambda: rig.sql(f"SELECT 1 FROM jobs_job WHERE {begun}"), pause=0.01
    )
    return upload


def _kill_worker_if_running(rig: Rig, job: str) -> bool:
    """It is frozen first, so that the job cannot end between the look and the kill."""
    with _frozen(worker := rig.worker()):
        if is_running := _is_running(rig, job):
            os.killpg(worker, signal.SIGKILL)
    return is_running


def _is_running(rig: Rig, job: str) -> bool:
    return bool(rig.sql(f"SELECT 1 FROM jobs_job WHERE state = 'running' AND {job}"))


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


def _wait_for_saves(rig: Rig) -> None:
    before = {annotator: len(annotator.confirmed) for annotator in rig.annotators}
    wait_for("everyone to save", lambda: all(len(a.confirmed) > n for a, n in before.items()))


def _wait_for_submit(rig: Rig) -> None:
    before = [annotator.submitted for annotator in rig.annotators]
    wait_for("a submit", lambda: [annotator.submitted for annotator in rig.annotators] != before)


def _unanswered(rig: Rig) -> int:
    return sum(annotator.unanswered for annotator in rig.annotators)

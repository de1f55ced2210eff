"""What is under way when a fault strikes. Each yields in mid-work, and afterwards sees it end."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

from benchmarks.client import Refused, Unanswered
from benchmarks.faults import checks
from benchmarks.faults.annotators import resting
from benchmarks.faults.rig import ASKED, STUDY, Rig, Violated, wait_for
from tests.chat_server import STATE_ANSWER, completion

TEXTS, CLAUSES_EACH = 150, 1  # enough texts for several transactions, so that one can be half done
LONGEST_REQUEST = 0.04  # seconds, within which a fault is to meet a request


@dataclass(frozen=True)
class Work:
    job: str = checks.RECOUNT  # a condition on the job that the work keeps a worker at
    process: int = 0  # the command that does the work, if the site does not


Moment = Callable[[Rig, Random], AbstractContextManager[Work]]


@contextmanager
def save(rig: Rig, chance: Random) -> Iterator[Work]:
    _wait_for_entry(rig, chance, "edit")
    yield Work()


@contextmanager
def submit(rig: Rig, chance: Random) -> Iterator[Work]:
    _wait_for_entry(rig, chance, "submit")
    yield Work()


def _wait_for_entry(rig: Rig, chance: Random, kind: str) -> None:
    def is_on_its_way() -> bool:
        return any(entry["type"] == kind for each in rig.annotators for entry in each.sending)

    wait_for(f"an entry of the type {kind}", is_on_its_way, pause=0.002)
    time.sleep(chance.uniform(0, LONGEST_REQUEST / 4))


@contextmanager
def ruling(rig: Rig, chance: Random) -> Iterator[Work]:
    item, reason = _finished_item(rig, chance), f"reason {len(rig.rulings)}"
    seen = rig.owner.call("GET", f"{STUDY}/items/{item}/comparison/")
    entry = {"item": item, "revision": seen["revision"], "basis": seen["basis"], "reason": reason}
    body = {"rulings": [entry | {"accept": seen["judgments"][0]["id"]}]}
    with _insisting(rig, chance, f"{STUDY}/rulings/", body):
        yield Work()
    rig.rulings.append((item, reason))


@contextmanager
def repair(rig: Rig, chance: Random) -> Iterator[Work]:
    item = _finished_item(rig, chance)
    seen = rig.owner.call("GET", f"{STUDY}/items/{item}/")
    body = {"version": seen["version"], "at": seen["begin"] + seen["text"].index(" ") + 1}
    with _insisting(rig, chance, f"{STUDY}/items/{item}/split/", body):
        yield Work()
    rig.splits.append(item)


def _finished_item(rig: Rig, chance: Random) -> int:
    """A whole clause with no ruling, whose annotators all know that they have submitted it."""

    def found() -> list[int]:
        rows = rig.sql(
            "SELECT i.id, b.submission FROM annotation_item i "
            "JOIN annotation_judgment j ON j.item_id = i.id "
            "JOIN annotation_batch b ON b.id = j.batch_id AND b.state = 'submitted' "
            "WHERE i.retired_at IS NULL AND i.ruling_revision = 0 "
            "AND i.id NOT IN (SELECT from_item_id FROM annotation_item_predecessors)"
        )
        known = {entry["id"] for each in rig.annotators for entry in each.confirmed}
        counts = Counter(item for item, submission in rows if submission in known)
        return sorted(item for item, count in counts.items() if count == len(rig.annotators))

    return chance.choice(wait_for("a finished item", found, pause=0.2))


@contextmanager
def _insisting(rig: Rig, chance: Random, path: str, body: dict[str, Any]) -> Iterator[None]:
    """Send it until it is answered. A repeat may be refused, since the first may have arrived."""
    tries = 0

    def is_answered() -> bool:
        nonlocal tries
        tries += 1
        try:
            rig.owner.call("POST", path, body)
        except Refused as refusal:
            if tries == 1:
                raise Violated(str(refusal)) from refusal
        except Unanswered:
            return False
        return True

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(wait_for, f"an answer from {path}", is_answered, 0.3)
        time.sleep(chance.uniform(0, LONGEST_REQUEST))
        yield
        sending.result()


@contextmanager
def import_(rig: Rig, chance: Random) -> Iterator[Work]:
    with resting(rig.annotators):
        upload, some = rig.upload(TEXTS, CLAUSES_EACH), chance.randint(1, TEXTS // 2)
        job = f"kind = 'import' AND key = '{upload}'"
        begun = f"SELECT 1 FROM jobs_job WHERE {job} AND steps_done >= {some}"
        wait_for("the import to begin", lambda: rig.sql(begun), pause=0.02)
    yield Work(f"{job} AND steps_done < steps")
    if broken := list(checks.of_imports(rig, finished=False)):
        raise Violated(*broken)


@contextmanager
def model_run(rig: Rig, chance: Random) -> Iterator[Work]:
    def slowly() -> Any:
        time.sleep(0.01)
        return completion(STATE_ANSWER)

    rig.model.requests.clear()
    rig.model.usual, some = slowly, chance.randint(1, 10)
    run = rig.owner.call("POST", f"{ASKED}/model-runs/", {"endpoint": "lab"}, 201)["id"]
    start = {"token_cap": 10**6, "name": f"run {run}"}
    rig.owner.call("POST", f"{ASKED}/model-runs/{run}/start/", start)
    wait_for("the model to be asked", lambda: len(rig.model.requests) >= some, pause=0.005)
    job = f"kind = 'language-model' AND key = '{run}'"
    yield Work(job)
    checks.wait_for_jobs(rig, job)
    ended = rig.owner.call("GET", f"{ASKED}/model-runs/{run}/")
    [(labels,)] = rig.sql(
        f"SELECT count(*) FROM annotation_judgment WHERE member_id = {ended['member']}"
    )
    sent, counts = rig.model.texts, ended["counts"]
    is_whole = ended["state"] == "done" and labels == counts["valid"] >= len(sent) - counts["lost"]
    if not is_whole or len(set(sent)) != len(sent):
        raise Violated(
            f"Run {run} is {ended['state']}: {len(sent)} sent, {labels} labels, {counts}."
        )

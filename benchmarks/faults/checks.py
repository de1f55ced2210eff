"""What must hold after any fault. These read the tables with SQL, not through the product."""

import json
from collections import Counter
from collections.abc import Iterator
from math import isclose
from typing import Any

from benchmarks.faults.rig import STUDY, Rig, wait_for
from benchmarks.site import call

PROJECT = f"(SELECT id FROM annotation_project WHERE slug = '{STUDY}')"
RECOUNT = f"kind = 'agreement' AND key = CAST({PROJECT} AS text)"


def violations(rig: Rig, *, recount: bool = True) -> list[str]:
    """Call it when the annotators have stopped. It waits until the workers have too."""
    wait_for_jobs(rig)
    found = [*of_saves(rig), *of_rulings(rig), *of_repairs(rig), *of_imports(rig), *of_jobs(rig)]
    return [*found, *(of_dashboard(rig) if recount else [])]


def wait_for_jobs(rig: Rig, which: str = "TRUE") -> None:
    unfinished = f"SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') AND {which}"
    wait_for("the jobs to finish", lambda: not rig.sql(unfinished), pause=0.1)


def of_saves(rig: Rig) -> Iterator[str]:
    """The database holds what was confirmed, once, and nothing else."""
    for annotator in rig.annotators:
        yield from (f"An entry was refused: {reason}" for reason in annotator.refusals)
        yield from (f"Entry {entry['id']} never arrived." for entry in annotator.outbox)
    confirmed = [entry for annotator in rig.annotators for entry in annotator.confirmed]
    stored = Counter(key for (key,) in rig.sql("SELECT key FROM annotation_edit"))
    # A batch that a repair gave back keeps the key of its last submission.
    submits = {entry["batch"]: entry for entry in confirmed if entry["type"] == "submit"}
    submitted = (
        "SELECT submission FROM annotation_batch "
        "WHERE submission <> '' AND (state = 'submitted' OR returned_because <> '')"
    )
    stored.update(key for (key,) in rig.sql(submitted))
    edits = [entry for entry in confirmed if entry["type"] == "edit"]
    for entry in [*edits, *submits.values()]:
        if (times := stored.pop(entry["id"], 0)) != 1:
            yield f"Confirmed {entry['type']} {entry['id']} is stored {times} times."
    yield from (f"Entry {key} is stored but was never confirmed." for key in stored)
    yield from _of_judgments(rig, edits)


def _of_judgments(rig: Rig, edits: list[dict[str, Any]]) -> Iterator[str]:
    """Each has the values of its last edit, and has been changed once for each."""
    last = {(edit["batch"], edit["item"]): edit for edit in edits}
    counts = Counter((edit["batch"], edit["item"]) for edit in edits)
    rows = rig.sql(
        'SELECT batch_id, item_id, revision, CAST("values" AS text) FROM annotation_judgment'
    )
    found = {(batch, item): (revision, values) for batch, item, revision, values in rows}
    for place, edit in last.items():
        revision, text = found.get(place, (0, "{}"))
        values = json.loads(text)
        kept = all(values.get(name) == value for name, value in edit["values"].items())
        if revision != counts[place] or not kept:
            yield f"The judgment of item {edit['item']} is not as edit {edit['id']} left it."


def of_rulings(rig: Rig) -> Iterator[str]:
    """Each is stored once, and is its item's gold."""
    stored = rig.sql(
        "SELECT r.item_id, r.reason, i.ruling_revision, g.source FROM annotation_ruling r "
        "JOIN annotation_item i ON i.id = r.item_id "
        "LEFT JOIN annotation_gold g ON g.ruling_id = r.id ORDER BY r.id"
    )
    if stored != [(item, reason, 1, "adjudicator") for item, reason in rig.rulings]:
        yield f"The rulings end with {stored[-2:]}, and not as {rig.rulings[-2:]}."


def of_repairs(rig: Rig) -> Iterator[str]:
    """A clause that was split has two halves, which everyone is given. No other is retired."""
    stored = rig.sql(
        "SELECT i.id, count(DISTINCT p.from_item_id), count(j.id) FROM annotation_item i "
        "LEFT JOIN annotation_item_predecessors p ON p.to_item_id = i.id "
        "LEFT JOIN annotation_judgment j ON j.item_id = p.from_item_id "
        "WHERE i.retired_at IS NOT NULL OR p.id IS NOT NULL GROUP BY i.id"
    )
    if odd := set(stored) ^ {(item, 2, 2 * len(rig.annotators)) for item in rig.splits}:
        yield f"Repairs are not as they were confirmed: {sorted(odd)}."


def of_imports(rig: Rig, *, finished: bool = True) -> Iterator[str]:
    """Each is whole or, until it has `finished`, absent. A finished one leaves nothing hidden."""
    rows = rig.sql(
        "SELECT came_with_id, count(DISTINCT d.id), count(i.id) FROM annotation_projectdocument d "
        "LEFT JOIN annotation_item i ON i.document_id = d.id WHERE is_live GROUP BY came_with_id"
    )
    shown = {upload: (texts, clauses) for upload, texts, clauses in rows}
    for upload, texts, clauses in rig.uploads:
        if (finished or upload in shown) and shown.get(upload) != (texts, clauses):
            yield f"Import {upload} shows {shown.get(upload)}, not {texts, clauses}."
    if finished and rig.sql("SELECT 1 FROM annotation_projectdocument WHERE NOT is_live"):
        yield "An import left hidden documents behind."
    if finished and rig.sql("SELECT 1 FROM annotation_uploadedfile"):
        yield "An import left its files behind."


def of_jobs(rig: Rig) -> Iterator[str]:
    yield from (f"The {name} has stopped by itself." for name in rig.stopped())
    for kind, error in rig.sql("SELECT kind, error FROM jobs_job WHERE state = 'failed'"):
        yield f"A job of kind {kind} failed for good: {error}"


def of_dashboard(rig: Rig) -> Iterator[str]:
    """Delete all that was derived from the judgments, and have a worker derive it again."""
    before = _snapshot(rig)
    documents = f"(SELECT id FROM annotation_projectdocument WHERE project_id = {PROJECT})"
    for table in ("tally", "summand", "queueentry", "queuecount"):
        rig.sql(f"DELETE FROM agreement_{table} WHERE document_id IN {documents}")
    for table in ("sum", "snapshot"):
        rig.sql(f"DELETE FROM agreement_{table} WHERE project_id = {PROJECT}")
    rig.sql("DELETE FROM annotation_gold WHERE source = 'vote'")
    last = f"(SELECT max(id) FROM jobs_job WHERE {RECOUNT})"
    rig.sql(f"UPDATE jobs_job SET state = 'queued', attempts = 0 WHERE id = {last}")
    wait_for_jobs(rig)
    if difference := next(_differences(before, _snapshot(rig)), None):
        yield f"The dashboard differs from a recomputation: {difference}."


def _differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    """Sums taken in another order may differ in a number's last digits."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from _differences(old[key], new[key], f"{place}/{key}")
    elif old != new and not (
        isinstance(old, float) and isinstance(new, float) and isclose(old, new, abs_tol=1e-12)
    ):
        yield f"{place} was {old!r:.200}, and is {new!r:.200}"


def _snapshot(rig: Rig) -> list[Any]:
    gold = rig.sql(
        'SELECT item_id, CAST("values" AS text) FROM annotation_gold '
        "JOIN annotation_item i ON i.id = item_id WHERE retired_at IS NULL"
    )
    return [
        {item: json.loads(text) for item, text in gold},
        call(rig.installation, "fault_scene", "figures", STUDY),
    ]

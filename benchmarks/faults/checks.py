"""What must hold after any fault. These read the tables with SQL, not through the product."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.faults.rig import STUDY, Rig, wait_for

PROJECT = f"(SELECT id FROM annotation_project WHERE slug = '{STUDY}')"
RECOUNT = f"kind = 'agreement' AND key = CAST({PROJECT} AS text)"


def violations(rig: Rig) -> list[str]:
    """Call it when the annotators have stopped. It waits until the workers have too."""
    wait_for_jobs(rig)
    return [*of_saves(rig), *of_imports(rig), *of_jobs(rig), *of_dashboard(rig)]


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
    submitted = "SELECT submission FROM annotation_batch WHERE state = 'submitted'"
    stored.update(key for (key,) in rig.sql(submitted))
    for entry in confirmed:
        if (times := stored.pop(entry["id"], 0)) != 1:
            yield f"Confirmed {entry['type']} {entry['id']} is stored {times} times."
    yield from (f"Entry {key} is stored but was never confirmed." for key in stored)
    yield from _of_judgments(rig, [entry for entry in confirmed if entry["type"] == "edit"])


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
    for kind, error in rig.sql("SELECT kind, error FROM jobs_job WHERE state = 'failed'"):
        yield f"A job of kind {kind} failed for good: {error}"


def of_dashboard(rig: Rig) -> Iterator[str]:
    """Delete all that was derived from the judgments, and have a worker derive it again."""
    before = _snapshot(rig)
    documents = f"(SELECT id FROM annotation_projectdocument WHERE project_id = {PROJECT})"
    rig.sql(f"DELETE FROM agreement_tally WHERE document_id IN {documents}")
    rig.sql(f"DELETE FROM agreement_queueentry WHERE document_id IN {documents}")
    rig.sql(f"DELETE FROM agreement_snapshot WHERE project_id = {PROJECT}")
    rig.sql("DELETE FROM annotation_gold WHERE source = 'vote'")
    last = f"(SELECT max(id) FROM jobs_job WHERE {RECOUNT})"
    rig.sql(f"UPDATE jobs_job SET state = 'queued', attempts = 0 WHERE id = {last}")
    wait_for_jobs(rig)
    if not before or _snapshot(rig) != before:
        yield "The dashboard differs from a recomputation."


def _snapshot(rig: Rig) -> list[Any]:
    rows = rig.sql(
        f"SELECT CAST(content AS text) FROM agreement_snapshot WHERE project_id = {PROJECT}"
    )
    return [json.loads(content) for (content,) in rows]

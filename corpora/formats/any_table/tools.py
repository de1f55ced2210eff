"""Exports that say by their headings which tool wrote them, and so what each column is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from corpora.formats.any_table.survey import Survey
from corpora.formats.tables import Row
from corpora.formats.tables.headings import EXPORT, ROLES

OTHER_ROUNDS = {"training", "tie-break", "tie_break", "tiebreak", "repeat", "second"}
STATUS = ("submitted", "round", "assignmentstatus", "tainted", "answer")
"""The only cells that `is_rejected`, `is_skipped` and `reason_to_leave_out` can count on."""


@dataclass(frozen=True)
class Tool:
    name: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)  # The key of each role's column.
    may_hold_labels: Callable[[str], bool] = lambda key: True
    lists_answers: bool = False  # Each of those columns does, if it is not free text.
    is_rejected: Callable[[Row], bool] = lambda row: False
    is_skipped: Callable[[Row], bool] = lambda row: False


def tool_of(survey: Survey) -> Tool:
    keys = survey.headings.keys()
    if keys >= EXPORT:
        return Tool("Clausewise")
    if keys >= {"hitid", "workerid"}:
        return _mturk(survey)
    if keys >= {"unit_id", "worker_id"} and survey.headings["unit_id"].startswith("_"):
        return _crowdflower(survey)
    if keys >= {"task_hash", "answer"}:
        return _prodigy(survey)
    return Tool()


def reason_to_leave_out(row: Row, tool: Tool, rejected: str | None) -> str:
    if row.cells.get("submitted", "").casefold() in ("false", "no", "0"):
        return "they were not submitted"
    round = row.cells.get("round", "").casefold()
    if round in OTHER_ROUNDS or (tool.name == "Clausewise" and round not in ("", "main")):
        return "they are not of the main round"
    if rejected == "drop" and tool.is_rejected(row):
        return "they were rejected"
    return "the annotator skipped the item" if tool.is_skipped(row) else ""


def _mturk(survey: Survey) -> Tool:
    roles = {"item": "hitid", "annotator": "workerid"}
    for role in ("text", "segment", "document"):
        if inputs := [
            f"input_{name}" for name in ROLES[role] if f"input_{name}" in survey.headings
        ]:
            roles[role] = inputs[0]
    return Tool(
        "MTurk",
        roles,
        lambda key: key.startswith("answer_"),
        lists_answers=True,
        is_rejected=lambda row: row.cells.get("assignmentstatus", "").casefold() == "rejected",
    )


def _crowdflower(survey: Survey) -> Tool:
    def may_hold_labels(key: str) -> bool:
        heading = survey.headings[key]
        return not (heading.startswith(("_", "orig_")) or heading.endswith(("_gold", "_reason")))

    return Tool(
        "CrowdFlower",
        {"item": "unit_id", "annotator": "worker_id"},
        may_hold_labels,
        is_rejected=lambda row: row.cells.get("tainted", "").casefold() == "true",
    )


def _prodigy(survey: Survey) -> Tool:
    """With options to choose from, `answer` only says if the choice was made."""
    keys = survey.headings
    is_manual = any(view.endswith("manual") for view in survey.cells("view_id"))
    answer = "accept" if "accept" in keys else "spans" if is_manual else "answer"
    item = "input_hash" if answer != "answer" and "input_hash" in keys else "task_hash"
    who = "annotator_id" if any(survey.cells("annotator_id")) else "session_id"
    answered = ("accept", "reject") if answer == "answer" else ("accept",)
    return Tool(
        "Prodigy",
        {"item": item} | ({"annotator": who} if any(survey.cells(who)) else {}),
        lambda key: key == answer,
        lists_answers=True,
        is_skipped=lambda row: row.cells.get("answer") not in answered,
    )

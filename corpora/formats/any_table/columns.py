"""Which column places a row: as the user says, or by its heading if its cells bear that out."""

import re
from collections.abc import Mapping

from corpora.formats.any_table import part_columns
from corpora.formats.any_table.survey import Survey
from corpora.formats.any_table.tools import Tool
from corpora.formats.labels import GOLD
from corpora.formats.tables import column_key
from corpora.formats.tables.headings import ABOUT_THE_WORK, ROLES

NUMBERED = re.compile(r"(.*?)(\d+)(\D*)")
LABEL_LENGTH = 25

Columns = dict[str, dict[str, str]]
"""For each annotator, the key of each field's column. Under "", the row or file says who."""


def is_gold(annotator: str) -> bool:
    return annotator.casefold() == GOLD


def field_spellings(fields: Mapping[str, str]) -> dict[str, str]:
    """Each field's name, by the key of its label and of its name."""
    by_label = {column_key(label): name for name, label in fields.items()}
    return by_label | {column_key(name): name for name in fields}


def chosen_keys(survey: Survey, role: str) -> list[str]:
    """An item may be named by two columns, as in `doc,line`."""
    heading = survey.options.columns.get(role, "")
    names = heading.split(",") if role == "item" and not survey.find(heading) else [heading]
    return [key for name in names if name and (key := survey.find(name.strip()))]


def spoken_for(survey: Survey) -> set[str]:
    """The columns about which the user has said something."""
    options = survey.options
    named = map(survey.find, [*options.annotators, *options.label_columns, *options.ignore])
    return {
        *filter(None, named),
        *(k for role in options.columns for k in chosen_keys(survey, role)),
    }


def roles_in(survey: Survey, tool: Tool) -> dict[str, str]:
    """The key of each role's column. A role that the user gives to none is not looked for."""
    roles = {role: keys[0] for role in ROLES if (keys := chosen_keys(survey, role))}
    if parts := part_columns.keys_in(survey.tables[0], survey.options):
        roles |= parts | ({"text": "text"} if "text" in survey.headings else {})
    taken = spoken_for(survey) | set(parts.values())
    for role, usual in ROLES.items():
        if role in roles or survey.options.columns.get(role) == "":
            continue
        keys = [key for key in (tool.roles.get(role, ""), *usual) if key in survey.headings]
        fitting = (k for k in keys if k not in taken and _suits(survey, k, role, tool))
        if key := next(fitting, None):
            roles[role] = key
    return roles


def _suits(survey: Survey, key: str, role: str, tool: Tool) -> bool:
    """A field may be called "clause" or "number", and then its column holds labels."""
    field = field_spellings(survey.options.fields).get(key)
    if tool.name == "Clausewise":
        return key == role and not field
    if field and (survey.fit(key, field) or not survey.counts(key)):
        return False
    if role in ("begin", "end", "number"):
        return bool(survey.numbers(key)) or not survey.counts(key)
    return role not in ("text", "segment") or not _holds_labels(survey, key)


def _holds_labels(survey: Survey, key: str) -> bool:
    """A few short words, which even one annotator's rows repeat."""
    cells = survey.cells(key)
    distinct = set(cells)
    if not 0 < len(distinct) <= 12 or any(
        len(c) > LABEL_LENGTH or c.endswith((".", "?", "!")) for c in distinct
    ):
        return False
    who = next((name for name in ROLES["annotator"] if name in survey.headings), "")
    files = (table.place for table in survey.tables for _ in range(table.size))
    return 2 * len(set(zip(cells, survey.cells(who), files, strict=True))) <= len(cells)


def seats_in(survey: Survey, keys: list[str]) -> tuple[dict[str, str], Columns]:
    """`worker1,label1,worker2,label2`: the column that names who sat at each number, and theirs."""
    namers: dict[str, str] = {}
    labels: Columns = {}
    for key in keys:
        if numbered := NUMBERED.fullmatch(key):
            seat, stem = numbered[2], column_key(f"{numbered[1]} {numbered[3]}")
            if any(stem == name or stem.endswith(f"_{name}") for name in ROLES["annotator"]):
                namers[seat] = key
            elif not ABOUT_THE_WORK.fullmatch(stem) and survey.counts(key):
                labels.setdefault(seat, {})[stem] = key
    namers = {seat: key for seat, key in namers.items() if seat in labels}
    rows = (
        [*filter(None, names)] for names in zip(*map(survey.cells, namers.values()), strict=True)
    )
    # Otherwise `rater1` and `rater2` hold labels: nobody sits in two places.
    if len(namers) < 2 or any(len(set(names)) < len(names) for names in rows):
        return {}, {}
    return namers, {seat: labels[seat] for seat in namers}

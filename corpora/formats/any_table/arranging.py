"""How tables lie: what several files or sheets are to each other, and which way round one is."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from corpora.formats.any_table import annotators
from corpora.formats.any_table.labels import item_id, text_key
from corpora.formats.any_table.survey import Survey
from corpora.formats.names import shortest_distinct
from corpora.formats.sources import Answers, BadInput
from corpora.formats.tables import Table, column_key
from corpora.formats.tables.headings import ABOUT_THE_WORK, AN_ANNOTATOR, AN_ITEM, LABEL, ROLES

RATERS_IN_ROWS = "raters-in-rows"
WHICH_WAY_ROUND: Answers = {
    "Each row is an item": {"layout": "wide"},
    "Each row is an annotator": {"layout": RATERS_IN_ROWS},
}


def table_names(tables: Sequence[Table]) -> list[str]:
    """A sheet is called by its title, and a file by as little of its path as tells it apart."""
    paths = [table.file.path.with_suffix("") for table in tables]
    return shortest_distinct(
        [PurePosixPath(path, table.sheet) for path, table in zip(paths, tables, strict=True)]
    )


def meaning_of_files(survey: Survey, roles: dict[str, str], keys: list[str], named: bool) -> str:
    """Whether each table is more `rows`, or one of several `documents` or `annotators`.

    `keys` may hold labels. They are `named` if their headings say whose or which field's they are.
    """
    if len(survey.tables) == 1:
        return "rows"
    words = roles.get("segment") or roles.get("text")
    name = roles.get("item") or roles.get("number") or roles.get("begin")
    same_ids = _share_items(survey, roles, name)
    same_items = _share_items(survey, roles, words) if words else same_ids
    apart = "documents" if survey.is_import or (name and same_ids) else "rows"
    groups = annotators.groups_among(survey, keys)
    if "annotator" in roles or named or any(_is_spread(survey, group) for group in groups):
        return "rows" if same_items else apart
    is_wide = bool(groups) and not any(key in LABEL for key in keys) and not survey.is_import
    if survey.options.layout == "wide" or survey.options.annotators:
        return "rows" if same_items else apart
    if same_items and is_wide and (words or name):
        answers = {
            "Each is one annotator's": {"files": "annotators"},
            "Each is one document": {"files": "documents"},
        }
        raise survey.ask("the tables have the same ids and several columns of labels", answers)
    if is_wide or not keys or survey.options.annotator:
        return "rows" if same_items and not survey.is_import else apart
    return "annotators" if same_items or not survey.is_import else apart


def _share_items(survey: Survey, roles: dict[str, str], key: str | None) -> bool:
    """Whether a good part of each table's items is in another. With no key, by position."""
    if key is None:
        return len({table.size for table in survey.tables}) == 1
    name = text_key if key in (roles.get("text"), roles.get("segment")) else item_id
    document = roles.get("document", "")
    seen: set[tuple[str, str]] = set()
    shared = 0
    for table in sorted(survey.tables, key=lambda table: -table.size):
        own = set(zip(table.column(document), table.column(key).map(name), strict=True))
        shared += 4 * len(own & seen) >= len(own)
        seen |= own
    return 2 * shared >= len(survey.tables) - 1


def _is_spread(survey: Survey, keys: list[str]) -> bool:
    """Whether each table has its own column of labels, as `anna` in one and `ben` in the other."""
    return not any(all(key in table.headings for key in keys) for table in survey.tables)


def ask_about_sheets(survey: Survey) -> BadInput:
    titles = list(dict.fromkeys(table.sheet for table in survey.tables if table.sheet))
    answers = {f"Read only “{title}”": {"sheet": title} for title in titles[:20]}
    if len({tuple(table.headings) for table in survey.tables}) == 1:
        answers["Each is a document"] = {"files": "documents"}
        answers["They are one table"] = {"files": "rows"}
        answers["Each is one annotator's"] = {"files": "annotators"}
    cause = f"several sheets hold a table ({', '.join(titles)})"
    return BadInput.ask(survey.tables[0].file.name, cause, answers)


def has_raters_in_rows(survey: Survey, roles: dict[str, str]) -> bool | None:
    """None if it could be either way round."""
    if len(survey.tables) > 1 or roles.keys() & {"text", "segment", "document", "number"}:
        return False
    first = roles.get("annotator") or next(iter(survey.headings))
    names = survey.cells(first)
    others = [key for key in survey.headings if key != first and not ABOUT_THE_WORK.fullmatch(key)]
    if len(others) < 2 or any(map(AN_ANNOTATOR.fullmatch, others)):
        return False
    if any(key.rstrip("0123456789_") in LABEL for key in others):
        return False
    is_long = len(others) > len(names)
    if len(set(names)) < len(names):
        return None if is_long and not roles else False
    rows_are_people = all(len(n) > 1 and AN_ANNOTATOR.fullmatch(column_key(n)) for n in names)
    columns_are_items = all(map(AN_ITEM.fullmatch, others))
    if "item" in roles and not (rows_are_people or columns_are_items):
        return False
    signs = sum([rows_are_people, "annotator" in roles, columns_are_items, is_long])
    return True if signs > 1 else None if signs else False


def turned(survey: Survey, roles: dict[str, str]) -> Table:
    """The table with a row for each item. Its first column may name the annotators."""
    (table, *_), keys = survey.tables, list(survey.headings)
    first = roles.get("annotator") or keys[0]
    names = survey.cells(first)
    has_names = "annotator" in roles or not any(
        annotators.is_alike(survey, first, key) for key in keys[1:20]
    )
    if not has_names or len(set(map(column_key, names)) - {""}) < len(names):
        names = [f"row {line}" for line in survey.lines]
    ignored = {first if has_names else None, *map(survey.find, survey.options.ignore)}
    items = [key for key in keys if key not in ignored and not ABOUT_THE_WORK.fullmatch(key)]
    are_texts = all(survey.headings[key].count(" ") > 1 for key in items)
    role = ROLES["segment" if are_texts else "item"][0]
    people = [f"annotator_{at}" for at in range(len(names))]
    by_person = zip(*map(survey.cells, items), strict=True)
    cells = {role: survey.names(items), **dict(zip(people, by_person, strict=False))}
    headings = {role: role, **dict(zip(people, names, strict=True))}
    made = Table.of(table.file, headings, cells, [table.header_line] * len(items))
    return replace(made, header_line=table.header_line, sheet=table.sheet, titles=table.titles)

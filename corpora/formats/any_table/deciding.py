"""Work out a layout, for `agree`, `import` and the preview alike.

The user's word comes first, then a column's heading, then what it holds. Where two readings
remain that would give different figures, the user is asked.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, partial

from corpora.formats.any_table import annotators, arranging, columns, items, label_columns, merged
from corpora.formats.any_table.items import Visits
from corpora.formats.any_table.labels import name_key
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.survey import Survey
from corpora.formats.any_table.tools import STATUS
from corpora.formats.sources import Answers
from corpora.formats.tables import Table, headings

KEEP_OR_DROP: Answers = {"Count it": {"rejected": "keep"}, "Leave it out": {"rejected": "drop"}}


def start(survey: Survey) -> Layout:
    """What the headings alone say. This much can be shown even if `finish` has a question."""
    layout, options = Layout(survey), survey.options
    if options.layout in ("wide", "counts") or options.files == "annotators":
        layout.roles.pop("annotator", None)
    elif _may_turn(layout) and (
        options.layout or arranging.has_raters_in_rows(survey, layout.roles)
    ):
        table = arranging.turned(survey, layout.roles)
        people = [*table.headings.values()][1:]
        options = replace(options, layout="wide", annotators=people, columns={})
        layout = Layout(Survey([table], options, is_import=survey.is_import))
        layout.is_turned = True
    label_columns.take_named(layout)
    return layout


def finish(layout: Layout) -> None:
    """Raises `BadInput` if the tables cannot be read, or can be read in more than one way."""
    survey = layout.survey
    if layout.options.layout == "long" and not layout.has("annotator"):
        raise survey.unclear("no column names the annotator (--annotator COLUMN)")
    if _is_author_column(layout):
        del layout.roles["annotator"]
    layout.files = _meaning_of_files(layout)
    if not layout.is_export:
        merged.fill_in(layout)
    if not layout.is_long:
        _ask_about_unnamed_annotators(layout)
        is_unsure = _may_turn(layout) and arranging.has_raters_in_rows(survey, layout.roles) is None
        label_columns.take_wide(layout, may_be_turned=is_unsure)
    visits = cache(partial(_visits, layout))  # Many layouts need none.
    _take_ids(layout, visits)
    if layout.is_long and not (survey.is_import and layout.is_export):
        label_columns.take_long(layout, visits())
    is_rejected = survey.cases(STATUS).test(layout.tool.is_rejected)
    if not layout.options.rejected and (count := is_rejected.sum()):
        cause = f"{layout.tool.name} marks {count:,} of the rows as rejected work"
        raise survey.ask(cause, KEEP_OR_DROP)


def _may_turn(layout: Layout) -> bool:
    options = layout.options
    if options.layout:
        return options.layout == arranging.RATERS_IN_ROWS
    is_said = options.annotators or options.label_columns or options.columns
    return not (is_said or layout.tool.name)


def _is_author_column(layout: Layout) -> bool:
    """Beside the annotators' columns, `user` only says who wrote the text."""
    if not layout.has("annotator") or layout.tool.name or "annotator" in layout.options.columns:
        return False
    survey, key = layout.survey, layout.words or layout.roles.get("item")
    if "" in layout.labels or (key and len({*survey.column(key).values}) < 0.9 * survey.size):
        return False
    if not key and len({*layout.column("annotator").values}) < survey.size:
        return False
    if layout.survey.is_import and layout.roles["annotator"].startswith(("user", "reviewer")):
        return True
    keys = label_columns.wide_candidates(layout)
    return bool(layout.labels or annotators.groups_among(layout.survey, keys))


def _ask_about_unnamed_annotators(layout: Layout) -> None:
    """Where items have several rows and one column of labels, some column says who gave them."""
    survey, key = layout.survey, layout.roles.get("item") or layout.words
    if survey.is_import or not key or not _may_turn(layout):
        return
    named = list(
        zip(survey.cells(layout.roles.get("document", "")), survey.cells(key), strict=True)
    )
    if 4 * len(set(named)) > 3 * len(named):
        return
    if annotators.groups_among(
        survey, [k for k in label_columns.wide_candidates(layout) if k not in headings.LABEL]
    ):
        return
    keys = [
        other
        for other in layout.other_keys
        if other not in headings.LABEL and survey.repeats(other)
    ]
    keys = [k for k in keys if len(set(zip(named, survey.cells(k), strict=True))) == len(named)]
    if keys and len(layout.other_keys) > 1:
        answers = {f"“{name}” does": {"annotator": name} for name in survey.names(keys)}
        raise survey.ask("items have several rows, but no heading says who judged", answers)


def _meaning_of_files(layout: Layout) -> str:
    survey, options = layout.survey, layout.options
    if options.files or len(layout.tables) == 1:
        return options.files or "rows"
    if layout.is_export:
        return "rows"
    keys = [*map(survey.key, options.label_columns), *layout.labels.get("", {}).values()]
    keys = keys or label_columns.wide_candidates(layout)
    files = arranging.meaning_of_files(
        survey, layout.roles, keys, bool(layout.labels.keys() - {""})
    )
    if files != "annotators" and any(table.sheet for table in layout.tables):
        raise arranging.ask_about_sheets(survey)
    return files


def _visits(layout: Layout) -> Visits:
    def columns_of(table: Table) -> Hashable:
        return tuple(key for key in layout.label_keys if key in table.headings)

    rows, tables = ~layout.reasons().test(), layout.survey.table_of
    people = layout.annotators().map(name_key) if layout.is_long else tables.map(columns_of)
    return Visits(rows, layout.documents().map(name_key).take(rows), people.take(rows))


def _take_ids(layout: Layout, visits: Callable[[], Visits]) -> None:
    survey, roles = layout.survey, layout.roles
    if survey.is_import and not (layout.is_long or layout.labels):
        if roles.get("item") not in headings.ID and "item" not in layout.options.columns:
            roles.pop("item", None)  # It would name the documents of a table of texts.
        return
    if survey.is_import and layout.has("begin", "end"):
        layout.ids = (roles["begin"], roles["end"])
        return
    if layout.tool.name and layout.options.match != "text" and "item" not in layout.options.columns:
        layout.ids = tuple(filter(None, [roles.get("item")]))
        return
    said = columns.spoken_for(survey)
    spare = [key for key in layout.other_keys if key not in said and not _is_a_remark(key)]
    lacks_labels = layout.is_long and not (layout.labels or layout.options.label_columns)
    finder = items.IdFinder(survey, roles, visits(), lacks_labels)
    may_have_texts = not layout.words and "text" not in layout.options.columns
    if may_have_texts and len(spare) > lacks_labels and (key := finder.texts_among(spare)):
        roles["text"] = finder.words = key
        spare.remove(key)
    layout.ids = finder.find(spare)
    for role in ("item", "number"):
        if roles.get(role) not in layout.ids and not (role == "number" and layout.has("document")):
            roles.pop(role, None)
    if layout.has("annotator") and not (layout.ids or layout.words):
        raise survey.unclear("no column names an item that annotators share (--item COLUMN)")


def _is_a_remark(key: str) -> bool:
    return bool(headings.ABOUT_THE_WORK.fullmatch(key)) and not key.endswith("id")

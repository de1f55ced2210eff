"""Which columns hold labels. With a scheme, `fields` says of which field."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from corpora.formats.any_table import annotators, arranging, columns, computed, fields, items
from corpora.formats.any_table.items import Visits
from corpora.formats.any_table.labels import label_key
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.survey import Survey
from corpora.formats.labels import GOLD
from corpora.formats.tables import column_key, headings

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Integers

ONLY_FIELD = "label"


def take_named(layout: Layout) -> None:
    """The columns that an import's options or headings assign to the scheme's fields."""
    survey = layout.survey
    if not survey.options.fields:
        return
    for role in survey.options.columns:
        seat, _, name = role.rpartition(":")
        if seat and name == "annotator" and (keys := columns.chosen_keys(survey, role)):
            layout.namers[seat] = keys[0]
    taken = columns.spoken_for(survey) - {*map(survey.find, survey.options.annotators)}
    keys = [
        key for key in layout.other_keys if key not in taken and layout.tool.may_hold_labels(key)
    ]
    layout.labels = fields.named_columns(survey, keys)


def candidates(layout: Layout) -> list[str]:
    """The columns with no part so far, whose headings do not say that they hold something else."""
    survey, said = layout.survey, columns.spoken_for(layout.survey)
    return [
        key
        for key in layout.other_keys
        if key not in said
        and key not in layout.ids
        and layout.tool.may_hold_labels(key)
        and not headings.ABOUT_THE_WORK.fullmatch(key)
        and not (items.is_id_name(key) and (key != "number" or survey.numbers(key)))
        and not (
            _is_placing_name(key) and (not survey.repeats(key) or items.is_counter(survey, key))
        )
        and not re.fullmatch(r"(text|sentence)_?\d", key)
        and survey.counts(key)
    ]


def _is_placing_name(key: str) -> bool:
    is_usual = key in headings.USUAL and key not in headings.LABEL
    return is_usual or bool(headings.UNNAMED.fullmatch(key))


def wide_candidates(layout: Layout) -> list[str]:
    survey, keys = layout.survey, candidates(layout)
    may_count = len(keys) > 2 and any(map(survey.repeats, keys))  # Ranks rise from row to row too.
    return [
        key
        for key in keys
        if headings.AN_ANNOTATOR.fullmatch(key)
        or not (
            _is_named_computed(survey, key, keys)
            or headings.ABOUT_THE_ITEM.fullmatch(key)
            or (may_count and items.is_counter(survey, key))
        )
    ]


def _is_named_computed(survey: Survey, key: str, keys: Sequence[str]) -> bool:
    """`final` is, but `anna_final` and `ben_final` are not."""
    if not (named := headings.COMPUTED.fullmatch(key)):
        return False
    twins = [other for other in keys if other != key and other.endswith(f"_{named[1]}")]
    return not (key.endswith(f"_{named[1]}") and annotators.groups_among(survey, [key, *twins]))


def take_wide(layout: Layout, *, may_be_turned: bool) -> None:
    """The columns of a table with a row for each item."""
    survey, options = layout.survey, layout.options
    if survey.is_import and (layout.is_export or not options.fields):
        return
    if layout.is_export:
        _take_grid(layout, _exported_grid(survey))
        return
    if _take_seats(layout) or _take_counts(layout):
        return
    if may_be_turned and not survey.is_import:
        raise survey.ask("the annotators may be the columns or the rows", arranging.WHICH_WAY_ROUND)
    keys = wide_candidates(layout)
    if survey.is_import:
        gold = [key for key in candidates(layout) if headings.GOLD.fullmatch(key)]
        for who, own in fields.wide_columns(survey, [*keys, *gold], layout.labels).items():
            layout.labels.setdefault(who, {}).update(own)
    elif options.annotators and all(map(survey.find, options.annotators)):
        layout.labels = _by_heading(survey, [*map(survey.key, options.annotators)])
    elif grid := annotators.grid_among(survey, keys):
        _take_grid(layout, annotators.with_stragglers(survey, grid, keys))
    else:
        chosen = [*map(survey.key, options.annotators)]
        layout.labels = _by_heading(survey, chosen or annotators.annotator_columns(survey, keys))
    if len(layout.labels) < 2 and not survey.is_import:
        raise survey.unclear(
            "it is not clear which columns are annotators "
            "(--annotators A,B, or --annotator and --label if each row is one judgment)"
        )


def _exported_grid(survey: Survey) -> annotators.Grid:
    parts = {key: heading.rpartition(":")[::2] for key, heading in survey.headings.items()}
    return {key: (who, field) for key, (who, field) in parts.items() if who not in ("", GOLD)}


def _by_heading(survey: Survey, keys: Sequence[str]) -> columns.Columns:
    return {survey.headings[key]: {ONLY_FIELD: key} for key in keys}


def _take_grid(layout: Layout, grid: annotators.Grid) -> None:
    known = {column_key(field) for _, field in grid.values()}
    wanted = set(map(column_key, layout.options.label_columns))
    if wanted - known:
        raise layout.survey.unclear(
            f"choose among the fields {', '.join(sorted(known))} (--label FIELD)"
        )
    for key, (who, field) in grid.items():
        if column_key(field) in wanted if wanted else not layout.survey.is_prose(key):
            layout.labels.setdefault(who, {})[field] = key


def _take_seats(layout: Layout) -> bool:
    survey, said = layout.survey, columns.spoken_for(layout.survey)
    if layout.namers or (
        layout.options.annotators and all(map(survey.find, layout.options.annotators))
    ):
        return bool(layout.namers)
    keys = [key for key in survey.headings if key not in said and key not in layout.roles.values()]
    layout.namers, seats = columns.seats_in(survey, keys)
    if not seats:
        return False
    wanted = set(map(column_key, layout.options.label_columns))
    first = {
        stem: key
        for stem, key in next(iter(seats.values())).items()
        if (
            stem in wanted
            if wanted
            else stem not in headings.ROLES["text"] and not survey.is_prose(key)
        )
    }
    names = fields.of_stems(survey, first) if survey.is_import else {stem: stem for stem in first}
    layout.labels = {
        seat: {names[stem]: key for stem, key in own.items() if stem in names}
        for seat, own in seats.items()
    }
    return True


def _take_counts(layout: Layout) -> bool:
    survey, options = layout.survey, layout.options
    if layout.labels or options.annotators or options.layout not in (None, "counts"):
        return False
    keys = [*map(survey.key, options.label_columns)] or candidates(layout)
    if not options.layout and any(len(k) > 1 and headings.AN_ANNOTATOR.fullmatch(k) for k in keys):
        return False
    found, is_certain = computed.counts_among(survey, keys)
    if options.layout == "counts":
        found = keys if options.label_columns else found or wide_candidates(layout)
    elif not found or (survey.is_import and not is_certain):
        return False
    if survey.is_import:
        cause = f"{survey.quoted(found)} are counts, which do not say who gave the labels"
        raise survey.ask(
            cause, {"Keep them as metadata": {"ignore": [*options.ignore, *survey.names(found)]}}
        )
    if not (is_certain or options.layout):
        answers = {
            "They are counts": {"layout": "counts"},
            "They are annotators": {"layout": "wide"},
        }
        raise survey.ask(f"{survey.quoted(found)} may count the labels of each item", answers)
    layout.counts = found
    return True


def take_long(layout: Layout, visits: Visits) -> None:
    """The columns of a table with a row for each judgment."""
    survey, options = layout.survey, layout.options
    if survey.is_import:
        if options.fields:
            taken = layout.labels.get("", {})
            judged = _judged(layout, visits, is_needed=not layout.labels)
            if found := taken | fields.long_columns(survey, judged, taken):
                layout.labels[""] = found
        return
    keys = [*map(survey.key, options.label_columns)] or _judged(layout, visits, is_needed=True)
    if spans := [key for key in keys if survey.holds_spans(key)]:
        keys = [key for key in keys if key not in spans]
        if not keys:
            cause = f"{survey.quoted(spans)} holds spans, which only a project can compare"
            raise survey.unclear(cause)
    if not keys:
        raise survey.unclear("no column holds labels; choose one (--label COLUMN)")
    layout.labels = {"": {survey.headings[key]: key for key in keys}}


def _judged(layout: Layout, visits: Visits, *, is_needed: bool) -> list[str]:
    """What is about the item is the same for all who judged it, and free text hardly repeats."""
    survey, keys = layout.survey, candidates(layout)
    if layout.is_export:
        return keys

    def cells(key: str) -> Integers:
        """In a table that lacks the column, the line stands for it."""
        codes, has = survey.column(key).map(str).codes, survey.has(key)
        return (codes * has + (survey.size + survey.lines) * ~has)[visits.rows]

    def varies(key: str, groups: Sequence[Integers]) -> bool:
        labels = survey.column(key).map(label_key).codes[visits.rows]
        return items.distinct(*groups, labels) > items.distinct(*groups)

    named = cache(lambda: [visits.documents.codes, *map(cells, layout.ids or (layout.words,))])
    people = [visits.people.codes]
    few = [key for key in keys if not survey.is_prose(key)]
    is_about_people = len(visits.people.values) < len(visits)
    judged = [
        key
        for key in keys
        if key in headings.LABEL
        or (key in few and layout.tool.lists_answers)
        or (key in few and varies(key, named()) and (varies(key, people) or not is_about_people))
    ]
    if judged or not is_needed:
        # In a field on the same scale as another, everyone may happen to agree.
        plain = [] if survey.is_import or {*judged} & {*headings.LABEL} else wide_candidates(layout)
        twins = [k for k in plain if any(annotators.is_alike(survey, k, each) for each in judged)]
        return [key for key in keys if key in judged or key in twins]
    plain = [key for key in wide_candidates(layout) if key in few]
    return [*filter(survey.repeats, plain)] or ([] if survey.is_import else plain or few)

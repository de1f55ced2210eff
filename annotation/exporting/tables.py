"""Judgments and gold as rows with offsets and text."""

from collections.abc import Iterator
from functools import lru_cache

from django.db.models import Case, Q, Value, When

from annotation.exporting import suggestions
from annotation.exporting.authors import COLUMN as BY_ANNOTATOR
from annotation.exporting.authors import Authors
from annotation.exporting.cells import cell
from annotation.exporting.source import PLACE_SHAPES, Export, Row, by_item, place_columns, places
from annotation.judgments.stored_values import StoredValues
from annotation.models import Batch, Crowd, Judgment, Member
from annotation.schemes import Values
from annotation.schemes.parts import ORDER_COLUMN
from annotation.suggestions import sample
from common.pacing import one_ahead
from corpora.formats.labels import GOLD
from corpora.formats.tables.headings import IN_AGREEMENT
from corpora.formats.writers import Joined, Shape, Table

WHO = ["annotator", "annotator_kind", "round", "submitted"]
EXTRAS = ["flagged", "comment", "seconds", "guideline_version"]
ORIGIN = ["source", "adjudicator", "reason", "ambiguous", "confidence"]
SHAPES: dict[str, Shape] = {
    **PLACE_SHAPES,
    **dict.fromkeys(["submitted", "flagged", "set_aside", "ambiguous", IN_AGREEMENT], bool),
    **dict.fromkeys(["seconds", "confidence"], float),
    "guideline_version": int,
}


def judgments(export: Export) -> Table:
    columns = [*place_columns(export.project), *WHO, *export.project.scheme.columns, *EXTRAS]
    has_crowd = Crowd.objects.filter(project=export.project).exists()
    columns += [ORDER_COLUMN] * bool(export.project.scheme.parts.shuffled)
    models = list(export.project.members.filter(kind=Member.Kind.MODEL))
    is_rated = Judgment.objects.filter(batch__member__in=models).exclude(confidence=None).exists()
    columns += ["set_aside"] * has_crowd + ["confidence"] * is_rated
    columns += suggestions.COLUMNS * export.project.has_lots
    rows = Joined(_places_and_judgments(export, has_crowd, is_rated))
    return Table(columns, rows, SHAPES | _shapes(export))


def gold(export: Export) -> Table:
    columns = [*place_columns(export.project), *export.project.scheme.columns, *ORIGIN]
    authors = Authors(export)
    shapes = SHAPES | {BY_ANNOTATOR: authors.shape} | _shapes(export)
    return Table(columns + authors.columns, _gold_rows(export, authors), shapes)


def wide(export: Export, *, gold_only: bool) -> Table:
    """One row for each item, with columns for each annotator and for gold."""
    counted = export.in_corpus(export.judgments.counted())
    members = [] if gold_only else counted.values_list("member", flat=True).distinct()
    names = export.names_beside_gold
    people = sorted(members, key=names.__getitem__)
    shapes = {
        f"{name}:{field}": shape
        for name in (*(names[member] for member in people), GOLD)
        for field, shape in _shapes(export).items()
    }
    columns = [*place_columns(export.project), *shapes]
    columns += [IN_AGREEMENT] * (export.project.has_lots and bool(people))
    return Table(columns, _wide_rows(export, people), SHAPES | shapes)


def _shapes(export: Export) -> dict[str, Shape]:
    return {name: field.plain_shape() for name, field in export.columns.items()}


def _places_and_judgments(
    export: Export, has_crowd: bool, is_rated: bool
) -> Iterator[tuple[Row, Row]]:
    project = export.project
    kinds = project.members.values_list("pk", "kind")
    people = {member: (export.names[member], kind) for member, kind in kinds}
    rounds = dict(project.rounds.values_list("pk", "kind"))
    cells = _cells(export)
    marks = [_mark(Q(submitted_at__isnull=False)), _mark(Q(flagged=True))]
    fields = ["round", "member", StoredValues.AS_TEXT, *marks, *EXTRAS[1:]]
    if project.scheme.parts.shuffled:
        fields.append(ORDER_COLUMN)
    if has_crowd:
        fields.append(Q(batch__state=Batch.State.RELEASED, batch__submitted_at__isnull=False))
    if is_rated:
        fields.append("confidence")
    if project.has_lots:
        fields += suggestions.fields(export)

    @lru_cache(10_000)
    def judgment(stored: Row) -> tuple[int, Row]:
        round, member, values, submitted, flagged, comment, *extras = stored
        comment = "" if export.withholds_comments else comment
        if project.has_lots:
            extras[-3:] = suggestions.cells(*extras[-3:])
        who = (*people[member], rounds[round], bool(submitted))
        return round, (*who, *cells(values), bool(flagged), comment, *extras)

    read = ((some, by_item(export.judgments, some, *fields)) for some in export.groups())
    with one_ahead(read) as groups:
        for documents, judged in groups:
            for item, place in places(documents):
                # By round and then name as exported, since the order of ids would undo anonymity.
                for _, own in sorted(map(judgment, judged.get(item, ()))):
                    yield place, own


def _mark(condition: Q) -> Case:
    """Text or None. Django converts truth values row by row, which is a tenth of an export."""
    return Case(When(condition, then=Value("yes")))


def _gold_rows(export: Export, authors: Authors) -> Iterator[Row]:
    cells = _cells(export)
    about = ["source", "ruling__author", "ruling__reason", "ruling__readings", "confidence"]
    for documents in export.groups():
        accepted = by_item(export.gold(documents), documents, StoredValues.AS_TEXT, *about)
        judged = authors.read(documents)
        for item, place in places(documents):
            for values, source, author, reason, readings, confidence in accepted.get(item, ()):
                why = "" if export.withholds_comments else reason or ""
                origin = (source, export.names.get(author, ""), why, bool(readings))
                who = authors.cells(judged.get(item, ()), ambiguous=bool(readings))
                yield (*place, *cells(values), *origin, confidence, *who)


def _wide_rows(export: Export, people: list[int]) -> Iterator[Row]:
    cells = _cells(export)
    counted = export.judgments.counted().filter(member__in=people)
    share = people and export.project.has_lots and sample.share(export.project)
    for documents in export.groups():
        outside = suggestions.outside(documents, share) if share else set()
        judged = by_item(counted, documents, "member", StoredValues.AS_TEXT)
        accepted = by_item(export.gold(documents), documents, StoredValues.AS_TEXT)
        for item, place in places(documents):
            given: dict[int, str] = dict(judged.get(item, []))
            row = list(place)
            for member in people:
                row += cells(given.get(member, "{}"))
            row += cells(accepted[item][0][0] if item in accepted else "{}")
            yield (*row, item not in outside) if share else tuple(row)


def _cells(export: Export) -> StoredValues[Row]:
    fields = export.columns.values()

    def cells(values: Values) -> Row:
        shown = export.shown(values)
        return tuple(cell(each, shown.get(each.name)) for each in fields)

    return StoredValues(cells)

"""The columns that say what was suggested, and which items agreement is measured on."""

import json
from collections.abc import Iterator

from django.db.models import Case, TextField, Value, When
from django.db.models.functions import Cast

from annotation.exporting.source import Documents, Export, Row
from annotation.models import Item
from annotation.suggestions import sample
from annotation.suggestions.lots import LOTS
from corpora.formats.tables.headings import IN_AGREEMENT

COLUMNS = ["shown_suggestion", "suggested_by", IN_AGREEMENT]


def fields(export: Export) -> list[Case]:
    """Of a judgment, for `cells`."""
    shown = [Cast("suggestion__values", TextField()), "suggestion__source"]
    return [
        *(Case(When(suggestion__is_shown=True, then=each)) for each in shown),
        Case(When(item__lot__gte=sample.share(export.project), then=Value("outside"))),
    ]


def cells(values: str | None, source: str | None, outside: str | None) -> Row:
    as_json = values and json.dumps(json.loads(values), ensure_ascii=False, sort_keys=True)
    return as_json, source, not outside


def outside(documents: Documents, share: int) -> set[int]:
    items = Item.objects.filter(document__in=documents, lot__gte=share)
    return set(items.values_list("pk", flat=True))


def omissions(export: Export) -> Iterator[str]:
    """For a format that has no such columns."""
    project = export.project
    if sample.is_drawn(project) or (project.has_lots and sample.share(project) < LOTS):
        yield (
            "The format cannot say where annotators saw a suggestion, so agreement computed from "
            "it will be too high. A table in CSV, Excel, JSON Lines or Parquet can."
        )

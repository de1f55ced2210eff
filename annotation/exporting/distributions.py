"""How the votes on each item are spread over the labels, since two readings are often valid."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from annotation.exporting.source import PLACE_SHAPES, Export, Row, by_item, place_columns, places
from annotation.judgments.stored_values import StoredValues
from annotation.schemes import Scheme, Values
from corpora.formats.writers import Table

SPREAD = ["field", "label", "votes", "voters", "share"]


def table(export: Export) -> Table:
    """One row for each item, field and label that was given."""
    shapes = PLACE_SHAPES | {"votes": int, "voters": int, "share": float}
    return Table([*place_columns(export.project), *SPREAD], _rows(export), shapes)


def _rows(export: Export) -> Iterator[Row]:
    scheme = export.project.scheme
    values: StoredValues[Values] = StoredValues(dict)
    spread = lru_cache(10_000)(lambda *texts: list(_spread(scheme, [*map(values, texts)])))
    for documents in export.groups():
        judged = by_item(export.judgments.voting(), documents, StoredValues.AS_TEXT)
        for item, place in places(documents):
            for cells in spread(*sorted(text for (text,) in judged.get(item, ()))):
                yield (*place, *cells)


def _spread(scheme: Scheme, judgments: list[Values]) -> Iterator[list[Any]]:
    """Whoever marks a segmentation problem has no say in the other fields."""
    scheme = scheme.of(judgments[0]) if judgments else scheme
    labelled = [values for values in judgments if not scheme.marks_problem(values)]
    for field in scheme.fields.values():
        if (field.measured and not field.marks_text) or field is scheme.problem:
            voters = judgments if field is scheme.problem else labelled
            given = list(filter(None, map(field.category, voters)))
            votes = Counter(chain(*map(field.labels_in, given)) if field.by_label else given)
            for label, count in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0])):
                yield [field.name, label, count, len(given), count / len(given)]

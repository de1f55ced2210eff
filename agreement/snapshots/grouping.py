"""Divide a study by a key of its documents' or its items' metadata. An item's own value wins."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from agreement.snapshots.counting import DocumentCounter
from agreement.tallies.label_counts import CountedDocument, LabelCounts
from annotation.models import Item, Project
from common.errors import Refused
from corpora.formats.sources import INDEPENDENT_ITEMS

MOST_GROUPS = 2_000  # Items have more values only under a key that identifies them.
IDS = ("instanceid", "segmentid")  # What readers keep for writers.


def keys(project: Project) -> list[str]:
    documents = project.documents.in_corpus().values_list("metadata", flat=True)
    items = Item.objects.of(project).exclude(metadata={}).values_list("metadata", flat=True)
    of_items = {key for metadata in items.iterator() for key in _cells(metadata)}
    return sorted(of_items.union(*documents) - {INDEPENDENT_ITEMS})


def check(project: Project, key: str) -> None:
    documents = project.documents.in_corpus().values_list("metadata", flat=True)
    if key == INDEPENDENT_ITEMS or not any(key in each for each in documents):
        check_among(project, key, keys(project))  # which reads every item


def check_among(project: Project, key: str, known: list[str]) -> None:
    if key not in known:
        listed = ", ".join(known) or "none"
        raise Refused(f"No document or {project.scheme.unit} has a “{key}”. Known keys: {listed}.")


def studies(project: Project, study: LabelCounts, key: str) -> dict[str, LabelCounts]:
    """One for each value. A document that they divide is counted again, part by part."""
    own = _values_of_items(project, key)
    if not own:
        return study.grouped_by(key)
    if (count := len({value for each in own.values() for value in each.values()})) > MOST_GROUPS:
        raise Refused(
            f"“{key}” has {count:,} values, and at most {MOST_GROUPS:,} groups can be compared."
        )
    parts: dict[str, list[CountedDocument]] = defaultdict(list)
    for value, part in _parts(project, study, key, own):
        parts[value].append(part)
    return {
        value: LabelCounts.of_documents(project, sorted(parts[value], key=lambda each: each.name))
        for value in sorted(parts.keys() - {""})
    }


def having(project: Project, study: LabelCounts, key: str, value: str) -> LabelCounts:
    """One of the `studies`, for which only its own items are counted."""
    own = _values_of_items(project, key)
    parts = [part for found, part in _parts(project, study, key, own, value) if found == value]
    return LabelCounts.of_documents(project, sorted(parts, key=lambda each: each.name))


def _parts(
    project: Project, study: LabelCounts, key: str, own: dict[int, dict[int, str]], only: str = ""
) -> Iterator[tuple[str, CountedDocument]]:
    counted = {document.id: document for document in study.documents}
    usual = {pk: str(document.metadata.get(key, "")) for pk, document in counted.items()}
    yield from ((usual[pk], document) for pk, document in counted.items() if pk not in own)
    divided = [
        each for each in project.documents.in_corpus() if each.pk in own and each.pk in usual
    ]
    counter = DocumentCounter(project)
    for portion in counter.read(divided):
        for whole in counter.settle(portion):
            pk = whole.document.pk
            items = defaultdict(list)
            for item in whole.cases:
                items[own[pk].get(item, usual[pk])].append(item)
            for value in items.keys() & {only} if only else items.keys() - {""}:
                found = counter.count(whole.only(items[value]), portion.records)
                yield value, replace(counted[pk], counts=found.counts, items=found.items)


def _values_of_items(project: Project, key: str) -> dict[int, dict[int, str]]:
    """By document and item."""
    values: dict[int, dict[int, str]] = defaultdict(dict)
    items = Item.objects.of(project).exclude(metadata={})
    for document, item, metadata in items.values_list("document", "pk", "metadata").iterator():
        if value := _cells(metadata).get(key):
            values[document][item] = value
    return dict(values)


def _cells(metadata: dict[str, Any]) -> dict[str, str]:
    """What came as text: a table's other columns, or the data of a Label Studio task."""
    data = metadata.get("data")
    cells = {key.casefold(): data[key] for key in data} if isinstance(data, dict) else metadata
    return {key: cell for key, cell in cells.items() if isinstance(cell, str) and key not in IDS}

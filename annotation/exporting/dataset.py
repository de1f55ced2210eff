"""A table as a dataset: with its metadata, people apart from models, and what its card says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.exporting.source import PLACE, Export, Row
from annotation.items import changes, spans
from annotation.models import Item, Member
from corpora.formats.writers import Dataset, Shape, Table
from corpora.formats.writers.base import light_pieces
from corpora.segmenter import language

MODEL_LABELLED = "model-labelled"
SCHEME_FILE = "scheme.toml"
METADATA = "metadata"
ITEM = PLACE.index("item")
HAVE_COLUMNS = {"genre", spans.PARTS}


@dataclass(frozen=True)
class Contents:
    """What a card describes. `rows` counts each part's."""

    export: Export
    content: str
    layout: str
    rows: Mapping[str, int]


def of(export: Export, table: Table, content: str, layout: str) -> Dataset:
    has_models = (content, layout) == ("judgments", "long")
    kind = table.columns.index("annotator_kind") if has_models else 0

    def part_of(row: Sequence[Any]) -> str:
        return MODEL_LABELLED if has_models and row[kind] == Member.Kind.MODEL else content

    def card(rows: Mapping[str, int]) -> str:
        if not rows[content]:
            export.note(f"The table of {content} is empty, and datasets loads no empty table.")
        contents = Contents(export, content, layout, rows)
        [(_, text)] = changes.card_wanted.send(Export, contents=contents)
        return str(text)

    parts = [content, *[MODEL_LABELLED] * has_models]
    beside = {SCHEME_FILE: export.project.scheme_source}
    return Dataset(_with_metadata(export, table), parts, part_of, _about(export), card, beside)


def _about(export: Export) -> dict[str, Any]:
    """For the card's header. The labels' licence is the lead's to choose, so none is named."""
    tags = export.project.documents.in_corpus().values_list("version__language", flat=True)
    languages = sorted({language.primary(tag) for tag in tags.distinct() if tag})
    name = " ".join(export.project.name.split())
    return {"pretty_name": name} | ({"language": languages} if languages else {})


def _with_metadata(export: Export, table: Table) -> Table:
    keys: set[str] = set()
    for owners in (export.project.documents.in_corpus(), Item.objects.of(export.project)):
        for metadata in owners.exclude(metadata={}).values_list("metadata", flat=True).iterator():
            keys.update(metadata)
    if not (listed := sorted(keys - HAVE_COLUMNS)):
        return table
    if export.anonymous:
        export.note("Metadata stays as it was imported, so see that it names nobody.")
    name = METADATA + "_" * (METADATA in table.columns)
    shape: Shape = dict.fromkeys(listed, str)
    return Table([*table.columns, name], _rows(table), {**table.shapes, name: shape})


def _rows(table: Table) -> Iterator[Row]:
    for piece in light_pieces(table.rows):
        items = Item.objects.filter(pk__in={row[ITEM] for row in piece})
        found = items.values_list("pk", "document__metadata", "metadata")
        metadata = {item: of_document | own for item, of_document, own in found}
        yield from ((*row, metadata.get(row[ITEM])) for row in piece)

"""What each row of a table of segments or labels says, before it is looked up in a text."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from corpora.formats import limits
from corpora.formats.any_table.labels import label_key, missing_keys
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.records import Record, records
from corpora.formats.bundle import Bundle
from corpora.formats.labels import GOLD
from corpora.formats.metadata import groupable
from corpora.formats.sources import BadInput, NoAnnotator, Problem, Span
from corpora.formats.tables import Row, headings, json_tables
from corpora.formats.tables.cells import untrimmed

CONFIDENCE = "confidence"
ROWS_LOOKED_UP = 50
NO_TEXT = "rows with no text were left out"
WHOLE_NUMBER = re.compile(r"([0-9]{1,12})(?:[.,]0+)?")
PART = re.compile(r"([0-9]{1,12})-([0-9]{1,12})")


class RowValues(dict[str, Any]):
    """One annotator's cells by field, which know the row that they come from.

    `unused` has the fields whose column is empty throughout. `positions` says which segment of
    the document, counted from 1, a cell means when it names another row.
    """

    __slots__ = ("confidence", "file", "is_models", "line", "positions", "unused")

    confidence: float | None
    file: str
    is_models: bool
    line: int
    positions: dict[str, int]
    unused: frozenset[str]


@dataclass(slots=True)
class Entry:
    """A row. `words` are its segment's, and `whole_text` the text that its offsets point into."""

    file: str
    line: int
    document: str
    words: str
    whole_text: str
    parts: list[Span]
    number: int | None
    name: str  # What other rows call this one.
    table: int  # Equal in rows that were read together.
    item: Hashable  # Equal in those of them that are about one segment.
    order: int
    metadata: dict[str, str]
    labels: dict[str, RowValues] = field(default_factory=dict)
    stands_alone: bool = False  # Nothing in the table places it in a text.
    in_agreement: bool = True

    def problem(self, cause: str) -> Problem:
        return Problem(self.file, cause, self.line)


def entries(layout: Layout, bundle: Bundle, beside: Mapping[str, str]) -> Iterator[Entry]:
    """`beside` has the texts of the same import, by name."""
    reader = _Reader(layout, bundle, beside)
    without_text: Counter[str] = Counter()
    for record in records(layout, bundle):
        if reader.has_no_text(record):
            without_text[record.table.place] += 1
            continue
        with bundle.collecting_problems():
            entry = reader.entry(record)
            entry.in_agreement = layout.is_in_agreement(record.row)
            yield entry
    for place, count in without_text.items():
        bundle.note(place, f"{NO_TEXT}: {count:,}")


def metadata_keys(layout: Layout) -> list[str]:
    """A column such as `verb` is kept even if it helps to name the item."""
    keys = [key for key in layout.other_keys if not (key in layout.ids and key in headings.USUAL)]
    if layout.options.by_model and _has_confidences(layout):
        keys.remove(CONFIDENCE)
    return [key for key in keys if key == "genre"] if layout.is_export else keys


def _has_confidences(layout: Layout) -> bool:
    ignored = map(layout.survey.find, layout.options.ignore)
    return CONFIDENCE in layout.other_keys and CONFIDENCE not in ignored


def metadata_of(row: Row, keys: list[str]) -> dict[str, str]:
    return {key: groupable(cell) for key in keys if (cell := row.cells.get(key))}


class _Reader:
    def __init__(self, layout: Layout, bundle: Bundle, beside: Mapping[str, str]) -> None:
        self.layout, self.options, self._beside = layout, bundle.options, beside
        first = layout.tables[0]
        is_gold = layout.is_export and "adjudicator" in first.headings
        self._unnamed = GOLD if is_gold else bundle.options.annotator
        if "" in layout.labels and not (self._unnamed or layout.is_long):
            cause = "no column says whose labels these are; name the annotator (--annotator NAME)"
            raise BadInput([NoAnnotator(first.place, cause, first.header_line)])
        self._has_offsets = layout.has("begin", "end")
        self._unit_is_document = bundle.options.unit == "document"
        self._text_is_whole = self._offsets_point_into_text()
        self._texts: dict[str, int] = {}
        self._is_json = json_tables.is_json(first.file)
        self._metadata = metadata_keys(layout)
        self._has_confidences = _has_confidences(layout)
        # Each annotator's file is about the same texts, and their folder is the likelier name.
        self._stem = (
            layout.tables[1:] and not first.sheet and first.file.path.parent.stem
        ) or first.file.path.stem
        is_unnamed = self._unit_is_document and not layout.has("document")
        self._ids_name_documents = is_unnamed and any(
            map(self._is_known_text, islice(layout.survey.rows, ROWS_LOOKED_UP))
        )
        self._study_columns()

    def _is_known_text(self, row: Row) -> bool:
        """A table of texts made a document of each row, and its labels may come later."""
        name, words = self.layout.cell(row, "item"), self.layout.cell(row, "text").split()
        if words and self._beside.get(name, "").split() == words:
            return True
        known = self.options.find_document(name) if name and words else None
        return known is not None and len(known.spans) == 1 and known.text.split() == words

    def has_no_text(self, record: Record) -> bool:
        """Offsets, or a number in a text that is known, can stand for the words."""
        if record.words or self._has_offsets or not self.layout.words:
            return False
        return not (self.layout.has("number") and self.options.find_document(record.document))

    def entry(self, record: Record) -> Entry:
        layout, row = self.layout, record.row
        whole_text = untrimmed(layout.cell(row, "text")) if self._text_is_whole else ""
        words = record.words if layout.has("segment") or not self._text_is_whole else ""
        parts = self._parts(record) if self._has_offsets else []
        if self._is_exact(untrimmed(words), parts):
            words = untrimmed(words)
        if record.item is None and not parts:
            raise self._bad(record, "the row has no id")
        number = self._integer(record, "number") if layout.has("number") else None
        return Entry(
            record.table.place,
            row.line,
            self._document(record, whole_text),
            words,
            whole_text,
            parts,
            number,
            name=layout.cell(row, "item") or str(number or ""),
            table=id(layout),
            item=record.item,
            order=record.order,
            metadata=metadata_of(row, self._metadata),
            labels=self._labels(record),
            stands_alone=not (layout.has("document") or whole_text or parts),
        )

    def _is_exact(self, words: str, parts: list[Span]) -> bool:
        """Whether offsets count the white space around the words, as they do in a whole text."""
        if not parts:
            return self._unit_is_document
        return len(parts) == 1 and parts[0][1] - parts[0][0] == len(words)

    def _document(self, record: Record, whole_text: str) -> str:
        if self.layout.has("document"):
            if name := record.document:
                return name if self.layout.is_export else groupable(name).replace("\\", "/")
            raise self._bad(record, "the row names no document")
        if self._ids_name_documents and (name := self.layout.cell(record.row, "item")):
            return name
        stem = record.document or self._stem
        if whole_text:
            return f"{stem} {self._texts.setdefault(whole_text, len(self._texts) + 1)}"
        return stem

    def _offsets_point_into_text(self) -> bool:
        layout = self.layout
        if layout.is_export or not layout.has("text", "begin", "end"):
            return False
        longer = 0
        for row in layout.survey.rows:
            begin, end = (WHOLE_NUMBER.fullmatch(layout.cell(row, at)) for at in ("begin", "end"))
            if begin and end:
                longer += len(layout.cell(row, "text")) > int(end[1]) - int(begin[1]) + 1
        return layout.has("segment") or 2 * longer >= layout.survey.size

    def _study_columns(self) -> None:
        """Find where an empty cell is no answer, as opposed to the answer "none"."""
        cells = self.layout.survey.cells
        written = {key: {*map(str.casefold, set(cells(key)))} for key in self.layout.label_keys}
        self._spells_no = {key for key in written if "false" in written[key]}
        self._unused = {
            key: frozenset(f for f, k in own.items() if written[k] == {""} and not self._is_json)
            for own in self.layout.labels.values()
            for key in own.values()
        }

    def _parts(self, record: Record) -> list[Span]:
        listed = PART.findall(self.layout.cell(record.row, "parts"))
        parts = [(int(begin), int(end)) for begin, end in listed]
        parts = parts or [(self._integer(record, "begin"), self._integer(record, "end"))]
        for begin, end in parts:
            if begin >= end:
                raise self._bad(record, f"the span {begin} to {end} must end after it begins")
            if end > limits.FILE_BYTES:
                raise self._bad(record, f"the span {begin} to {end} is past the end of any text")
        return parts

    def _integer(self, record: Record, role: str) -> int:
        cell = self.layout.cell(record.row, role)
        if match := WHOLE_NUMBER.fullmatch(cell):
            return int(match[1])
        raise self._bad(record, f'"{role}" must be a whole number in plain digits, not "{cell}"')

    def _labels(self, record: Record) -> dict[str, RowValues]:
        labels = {}
        for who, columns in record.labels:
            values = self._values(record, columns)
            # An export in JSON has null for someone who gave no labels, so empty lists are labels.
            is_given = "" in self.layout.labels or (self._is_json and bool(values))
            if any(values.values()) or (self.layout.is_export and is_given):
                if not (name := who or self._unnamed):
                    raise self._bad(record, "the row has labels and no annotator")
                labels[name] = values
        return labels

    def _values(self, record: Record, columns: dict[str, str]) -> RowValues:
        row, values = record.row, RowValues()
        for name, key in columns.items():
            if cell := row.cells[key]:
                if not self.options.is_no_label(name, cell):
                    values[name] = cell
            elif key not in self._spells_no and key not in row.absent:
                values[name] = cell
        values.file, values.line = record.table.place, row.line
        values.is_models = row.cells.get("annotator_kind") == "model"
        is_rated = self._has_confidences and (values.is_models or self.options.by_model)
        values.confidence = self._confidence(record) if is_rated else None
        values.unused = self._unused[next(iter(columns.values()))]
        return values

    def _confidence(self, record: Record) -> float | None:
        cell = record.row.cells.get(CONFIDENCE, "")
        if label_key(cell) in missing_keys(self.options.missing):
            return None
        with suppress(ValueError):
            number = float(cell.removesuffix("%").replace(",", "."))
            if 0 <= (share := number / 100 if cell.endswith("%") else number) <= 1:
                return share
        cause = f'a confidence is a number from 0 to 1, or has a % sign; this is "{cell}"'
        raise self._bad(record, cause)

    def _bad(self, record: Record, cause: str) -> BadInput:
        return BadInput([record.problem(cause)])

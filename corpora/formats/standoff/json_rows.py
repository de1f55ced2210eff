"""The spans and relations of doccano and Prodigy: a text on each line of JSON."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from common.text import storable
from corpora.formats import label_studio, limits
from corpora.formats.bundle import Bundle
from corpora.formats.sources import BadInput, Problem, SourceFile, Span
from corpora.formats.standoff.record import Link, Mark, Sheet, SheetFormat
from corpora.formats.standoff.utf16 import ASTRAL, Utf16
from corpora.formats.tables.cells import as_text
from corpora.formats.tables.json_tables import is_json, json_values

SIGNS = re.compile(
    r'"start_offset"\s*:|"head_span"\s*:|"(?:labels?|entities)"\s*:\s*\[\s*\[\s*[0-9]'
    r'|"spans"\s*:\s*\[\s*\{[^{}]*"start"\s*:|"_view_id"\s*:\s*"(?:ner|spans)_manual"'
)
# doccano gives each user a file, even one who has marked nothing.
UNTOUCHED = re.compile(r'"(?:label|relations)"\s*:\s*\[\]\s*,\s*"Comments"')
CLASSES = re.compile(r'"label"\s*:\s*\[\s*"')
SPAN_KEYS = ("entities", "spans", "label", "labels", "annotations")


class _Malformed(ValueError):
    """Its message is the cause of a problem."""


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    """For a scheme without spans, such a file is a table."""
    if not bundle.options.wants_spans or not is_json(file):
        return False
    if label_studio.FORMAT.recognises(file, bundle):
        return False
    try:
        content = bundle.aside().decode(file)
    except BadInput:
        return False
    return bool(
        SIGNS.search(content) or (UNTOUCHED.search(content) and not CLASSES.search(content))
    )


def _read(file: SourceFile, bundle: Bundle) -> Iterator[Sheet]:
    problems: list[Problem] = []
    sheets: dict[tuple[str, str], Sheet] = {}
    seen: Counter[str] = Counter()
    for number, (line, row) in enumerate(json_values(file, bundle.decode(file), problems), 1):
        limits.check_rows(file.name, number)
        if isinstance(row, dict) and isinstance(text := row.get("text"), str) and not text.strip():
            bundle.count(file.name, "rows with an empty text were left out")
            continue
        try:
            sheet = _Row(file, line, row, bundle).sheet()
        except _Malformed as error:
            problems.append(Problem(file.name, str(error), line))
            limits.check_problems(problems)
            continue
        if "answer" not in row:  # In doccano, the same words may be two texts.
            seen[sheet.name] += 1
            sheet.name += f"-{seen[sheet.name]}" * (seen[sheet.name] > 1)
        if earlier := sheets.get((sheet.name, sheet.annotator)):
            bundle.count(file.name, "all but a person’s last answer to a text were left out")
        if not earlier or sheet.is_finished:
            sheets[sheet.name, sheet.annotator] = sheet
    bundle.problems += problems
    return iter(sheets.values())


class _Row:
    def __init__(self, file: SourceFile, line: int, row: Any, bundle: Bundle) -> None:
        text = row.get("text", row.get("data")) if isinstance(row, dict) else None
        if not isinstance(text, str) or not text.strip():
            raise _Malformed('a row must be an object with a "text"')
        self.file, self.line, self.row, self.bundle = file, line, row, bundle
        self.text = storable(text)
        self.marks: list[Mark] = []
        self._named: dict[object, Mark] = {}  # By id, and by place.

    def sheet(self) -> Sheet:
        """It is named after its words, since each person's project may give it another id."""
        row, options = self.row, self.bundle.options
        name = f"text-{hashlib.sha256(self.text.encode()).hexdigest()[:10]}"
        sheet = Sheet(self.file.name, name, self.text, metadata=self._metadata())
        who = _word(row.get("_annotator_id") or row.get("_session_id") or "")
        sheet.annotator = who or options.annotator or self._owner()
        answer = _word(row.get("answer", "accept"))
        if answer != "accept":
            self._count(f"answers of “{answer[:20]}” were left out")
            sheet.is_finished = False
            return sheet
        for span in next((row[key] for key in SPAN_KEYS if _lists_spans(row.get(key))), ()):
            self._add(span)
        sheet.links = [self._link(each) for each in _listed(row.get("relations"))]
        sheet.marks = self.marks
        self._recount()
        for key in ("Comments", "cats", "accept"):
            self._count(f"entries of “{key}” were left out", len(_listed(row.get(key))))
        if "answer" in row or (self.bundle.file_count == 1 and not options.empty_files):
            sheet.is_finished = True
        return sheet

    def _owner(self) -> str:
        """doccano names a file after its user. People who each ran their own share that name."""
        path = self.file.path
        is_shared = len(self.bundle.namesakes(self.file)) > 1
        return path.parent.name.removesuffix(".zip") if is_shared else path.stem

    def _metadata(self) -> dict[str, str]:
        meta = self.row.get("meta") or self.row.get("metadata")
        given = self.row | (meta if isinstance(meta, dict) else {})
        return {
            storable(key).casefold(): _word(value)
            for key, value in given.items()
            if isinstance(value, str | int | float)
            and key not in ("text", "data", "answer")
            and not key.startswith("_")
        }

    def _add(self, span: Any) -> Mark:
        match span:
            case [int(begin), int(end), label]:
                key = None
            case {"start_offset": int(begin), "end_offset": int(end)} | {
                "start": int(begin),
                "end": int(end),
            }:
                label, key = span.get("label"), span.get("id")
            case _:
                raise _Malformed("a span needs whole numbers as its start and end")
        mark = Mark([(begin, end)], type=_word(label), line=self.line)
        self.marks.append(mark)
        self._named.setdefault((begin, end, mark.type), mark)
        self._named[_word(key) or None] = mark
        return mark

    def _link(self, relation: Any) -> Link:
        match relation:
            case {"from_id": first, "to_id": second}:
                if lost := [key for key in map(_word, (first, second)) if key not in self._named]:
                    raise _Malformed(
                        f"a relation names the span {lost[0][:20]}, which is not there"
                    )
                source, target = self._named[_word(first)], self._named[_word(second)]
            case {"head_span": dict(first), "child_span": dict(second)}:
                source, target = self._end(first), self._end(second)
            case _:
                raise _Malformed("a relation needs from_id and to_id, or head_span and child_span")
        label = _word(relation.get("type") or relation.get("label"))
        return Link(source, target, type=label, line=self.line)

    def _end(self, span: dict[str, Any]) -> Mark:
        """Prodigy also links bare tokens, which become spans without a label."""
        match span:
            case {"start": int(begin), "end": int(end)}:
                if mark := self._named.get((begin, end, _word(span.get("label")))):
                    return mark
        return self._add(span)

    def _recount(self) -> None:
        """A browser counts an emoji twice. The count is taken that cuts fewer words."""
        places = [mark.extent for mark in self.marks]
        if ASTRAL.search(self.text):
            offset = Utf16(self.text).offset
            moved = [(offset(begin), offset(end)) for begin, end in places]
            if sum(map(self._flaws, moved)) < sum(map(self._flaws, places)):
                self._count("texts whose offsets count UTF-16 units had their spans moved")
                places = moved
        for mark, (begin, end) in zip(self.marks, places, strict=True):
            if not 0 <= begin <= end <= len(self.text):
                size = len(self.text)
                raise _Malformed(f"the span {begin} to {end} is not within the text of {size}")
            mark.parts = [(begin, end)]

    def _flaws(self, span: Span) -> int:
        words = self.text[span[0] : span[1]]
        cuts = sum(len(pair := self.text[at - 1 : at + 1]) == 2 and pair.isalnum() for at in span)
        return cuts + (words != words.strip()) + 9 * (span[1] > len(self.text))

    def _count(self, message: str, count: int = 1) -> None:
        self.bundle.count(self.file.name, message, count)


def _lists_spans(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, list | dict) for each in value)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _word(value: Any) -> str:
    if isinstance(value, dict | list):
        raise _Malformed("an id, name or label must be text or a number")
    return storable(as_text(value))


FORMAT = SheetFormat("doccano or Prodigy JSON Lines", _recognises, _read)

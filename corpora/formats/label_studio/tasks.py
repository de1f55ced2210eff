"""The tasks of a Label Studio export, JSON or JSON-MIN, in one checked shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from common.text import storable
from corpora.formats import limits
from corpora.formats.bundle import Bundle
from corpora.formats.sources import BadInput, Problem, SourceFile
from corpora.formats.tables.cells import as_text
from corpora.formats.tables.json_tables import json_values

LABEL_KINDS = ("choices", "labels", "taxonomy")
TYPED = "textarea"
TEXT_KEYS = ("text", "clause", "sentence", "content")
BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
# With valueType="url", a task has only the place from which the browser fetched its text.
STORED_FILE = re.compile(
    r"(https?://[^/\s]+)?/(data/(upload|local-files)|storage-data)/.+"
    r"|(s3|gs|azure-blob|file)://\S.*|upload/\d+/\S+"
)
ADDRESS = re.compile(r"(https?://|\.{0,2}/|[A-Za-z]:\\)\S+")


class Malformed(ValueError):
    """Its message is the cause of a problem. The reader adds the place."""


@dataclass(frozen=True, slots=True)
class Answer:
    """The labels given in one control, to the whole task or to a span as the browser counted it."""

    control: str
    labels: list[str]
    span: tuple[int, int] | None = None
    quote: str | None = None
    kind: str = "labels"
    region: str = ""  # Answers about one span share this.


@dataclass(frozen=True, slots=True)
class Relation:
    """Between two regions, by their ids."""

    source: str
    target: str
    labels: list[str]
    is_directed: bool


@dataclass(frozen=True, slots=True)
class Annotation:
    annotator: str
    answers: list[Answer]
    is_gold: bool
    relations: list[Relation]


@dataclass(slots=True)
class Task:
    id: str
    line: int
    text: str
    data: dict[str, str]
    annotations: list[Annotation] = field(default_factory=list)


class TaskReader:
    def __init__(
        self, file: SourceFile, bundle: Bundle, controls: set[str], has_spans: bool
    ) -> None:
        """In JSON-MIN, only `controls` tells the key of a choice from a key of the task's data."""
        self.file, self.bundle, self.controls = file, bundle, controls
        self.has_spans = has_spans

    def tasks(self) -> list[Task]:
        """In the order in which they were made. Broken ones go to the bundle's problems."""
        problems: list[Problem] = []
        tasks: dict[tuple[str, str], Task] = {}
        rows = json_values(self.file, self.bundle.decode(self.file), problems)
        for number, (line, row) in enumerate(rows, 1):
            limits.check_rows(self.file.name, number)
            try:
                task = self._task(_expect(row, dict, "a task"), line, number)
            except Malformed as error:
                problems.append(Problem(self.file.name, str(error), line))
                limits.check_problems(problems)
                continue
            # JSON-MIN repeats a task for each of its annotations.
            if (first := tasks.setdefault((task.id, task.text), task)) is not task:
                first.annotations += task.annotations
        if not tasks:
            raise BadInput(problems or [Problem(self.file.name, "the export has no tasks")])
        self.bundle.problems += problems
        return sorted(tasks.values(), key=lambda task: task.id.zfill(20) * task.id.isdigit())

    def _task(self, row: dict[str, Any], line: int, number: int) -> Task:
        if not row.keys() & {"data", "annotations", "completions"}:
            row = self._in_full(row)
        data = _expect(row.get("data"), dict, '"data"')
        key = self._text_key(data)
        task = Task(_plain(row.get("id")) or str(number), line, storable(data[key]), {})
        for name, value in data.items():
            if isinstance(value, dict | list):
                self._skip(f'the nested data "{_plain(name)}"')
            elif name != key and _plain(value):
                task.data[_plain(name)] = _plain(value)
        for part in ("predictions", "drafts"):
            if row.get(part):
                self._skip(part)
        for each in _objects(row.get("annotations") or row.get("completions"), '"annotations"'):
            if each.get("was_cancelled") or each.get("skipped"):
                self._skip("cancelled annotations")
            else:
                answers = list(self._answers(each.get("result")))
                relations = list(_relations(each.get("result")))
                is_gold = each.get("ground_truth") is True
                task.annotations.append(
                    Annotation(self._annotator(each), answers, is_gold, relations)
                )
        if _is_path(task):
            raise Malformed(
                f'the export holds a path, not the text: "{task.text[:80]}"; '
                f'put each file\'s text in place of its path, under "{_plain(key)}"'
            )
        return task

    def _in_full(self, row: dict[str, Any]) -> dict[str, Any]:
        """A row of JSON-MIN as the full export would have it."""
        data, results = {}, []
        for key, value in row.items():
            if isinstance(value, list) and value and isinstance(value[0], dict):
                results += [{"from_name": key, "value": each} for each in value]
            elif isinstance(value, dict) and "choices" in value:
                results.append({"from_name": key, "value": value})
            elif key.casefold() in self.controls:
                results.append({"from_name": key, "value": {"choices": value or []}})
            elif key not in BOOKKEEPING:
                data[key] = value
        # Someone who found nothing to mark leaves no key, and that is an answer too.
        is_answered = bool(results or (self.has_spans and row.get("annotator")))
        if row.get("annotator") and not is_answered:
            self._skip("annotations in which no key is a field of the scheme")
        annotation = {"completed_by": row.get("annotator"), "result": results}
        return {"id": row.get("id"), "data": data, "annotations": [annotation] * is_answered}

    def _text_key(self, data: dict[str, Any]) -> str:
        texts = {key.casefold(): key for key, value in data.items() if isinstance(value, str)}
        texts |= {key.casefold(): key for key in data if key.casefold() == "text"}
        chosen = self.bundle.options.columns.get("text")
        wanted = [chosen.casefold()] if chosen else texts if len(texts) == 1 else TEXT_KEYS
        key = next((texts[name] for name in wanted if name in texts), None)
        if key is None:
            keys = _plain(", ".join(data)) or "nothing"
            raise Malformed(f'the task has no "{chosen or "text"}"; its data has {keys}')
        if not isinstance(data[key], str | None):
            raise Malformed("the task's text must be one string")
        if not (data[key] or "").strip():
            raise Malformed("the task's text is empty")
        return key

    def _annotator(self, annotation: dict[str, Any]) -> str:
        who = annotation.get("completed_by")
        if isinstance(who, dict):
            who = who.get("email") or who.get("username") or who.get("id")
        name = _plain(who) or self.bundle.options.annotator or "Label Studio"
        return f"Annotator {name}" if _plain(who).isdigit() else name

    def _answers(self, results: Any) -> Iterator[Answer]:
        for result in _objects(results, '"result"'):
            value = _expect(result.get("value", {}), dict, '"value"')
            kind = next((kind for kind in LABEL_KINDS if kind in value), None)
            if result.get("type") == "textarea" and "start" in value and self.has_spans:
                yield _typed_answer(result, value)
                continue
            if kind is None:
                if result.get("type") != "relation":
                    self._skip(f'results of the type "{_plain(result.get("type")) or "unknown"}"')
                continue
            given = value[kind] if isinstance(value[kind], list) else [value[kind]]
            # A taxonomy gives the whole path to each label.
            labels = [_plain(e[-1] if isinstance(e, list) and e else e) for e in given]
            quote = storable(value["text"]) if isinstance(value.get("text"), str) else None
            control, region = _plain(result.get("from_name")), _plain(result.get("id"))
            yield Answer(control, labels, _span(value), quote, kind, region)

    def _skip(self, what: str) -> None:
        self.bundle.count(self.file.name, f"not read: {what}")


def _typed_answer(result: dict[str, Any], value: dict[str, Any]) -> Answer:
    """Its `text` is what was typed about a region, and not the region's words."""
    typed = value.get("text")
    words = " ".join(map(_plain, typed if isinstance(typed, list) else [typed]))
    control, region = _plain(result.get("from_name")), _plain(result.get("id"))
    return Answer(control, [words], _span(value), None, TYPED, region)


def _relations(results: Any) -> Iterator[Relation]:
    for result in _objects(results, '"result"'):
        if result.get("type") == "relation":
            ends = [_plain(result.get(key)) for key in ("from_id", "to_id")]
            source, target = ends[::-1] if result.get("direction") == "left" else ends
            labels = [*map(_plain, _expect(result.get("labels") or [], list, '"labels"'))]
            yield Relation(source, target, labels, result.get("direction") != "bi")


def _is_path(task: Task) -> bool:
    """A post may be nothing but a link, so an address counts only if spans point past it."""
    text = task.text.strip()
    if STORED_FILE.fullmatch(text):
        return True
    if not ADDRESS.fullmatch(text):
        return False
    spans = [answer for each in task.annotations for answer in each.answers if answer.span]
    is_quoted = all(answer.quote and answer.quote in text for answer in spans)
    return text.partition("?")[0].lower().endswith(".txt") or not is_quoted


def _span(value: dict[str, Any]) -> tuple[int, int] | None:
    if "start" not in value and "end" not in value:
        return None
    begin, end = value.get("start"), value.get("end")
    if type(begin) is not int or type(end) is not int or "startOffset" in value:
        raise Malformed("a span needs whole numbers as start and end, as spans of plain text have")
    return begin, end


def _expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise Malformed(f"{name} must be {'an object' if kind is dict else 'a list'}")
    return value


def _objects(value: Any, name: str) -> list[dict[str, Any]]:
    return [_expect(each, dict, f"each of {name}") for each in _expect(value or [], list, name)]


def _plain(value: Any) -> str:
    if isinstance(value, dict | list):
        raise Malformed("an id, name or label must be text or a number")
    return storable(as_text(value))

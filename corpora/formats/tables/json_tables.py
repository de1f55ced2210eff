"""JSON Lines, and JSON that lists objects. Each object is a row and each key a column."""

import json
import re
from collections.abc import Iterator
from typing import Any

from common.text import storable
from corpora.formats import limits
from corpora.formats.decoding import peek
from corpora.formats.sources import BadInput, Problem, SourceFile
from corpora.formats.tables.cells import Record, as_text, trimmed, untrimmed
from corpora.formats.tables.headings import THE_TABLE

SUFFIXES = (".json", ".jsonl", ".ndjson")
BETWEEN_ROWS = re.compile(r"[\s,]*")
MEMBER = re.compile(r'\s*[{,]\s*"((?:[^"\\]|\\.)*)"\s*:\s*')

Cells = dict[str, str | None]


def is_json(file: SourceFile) -> bool:
    return file.suffix in SUFFIXES or bool(re.match(r'[\s\[]*\{\s*"', peek(file)))


def records(
    file: SourceFile,
    text: str,
    problems: list[Problem],
    member: str | None = None,
) -> list[Record]:
    """A header of all keys, then the rows. Nested keys are joined by dots."""
    found: list[tuple[int, Cells]] = []
    size = 0
    headings: dict[str, None] = {}
    values = json_values(file, text, problems, member)
    objects = ((line, each) for line, value in values for each in _annotations(value))
    for line, value in objects:
        if not isinstance(value, dict):
            problems.append(Problem(file.name, 'a row must be an object: {"id": …}', line))
            limits.check_problems(problems)
            continue
        cells = dict(_flattened(file, line, value))
        found.append((line, cells))
        headings.update(dict.fromkeys(cells))
        size = len(found) * len(headings)
        limits.check_rows(file.name, len(found), cells=size)
    body = [(line, [cells.get(heading) for heading in headings]) for line, cells in found]
    return [(1, list(headings)), *body]


def _annotations(row: Any) -> list[Any]:
    """A task of Label Studio's full export is a row for each annotation, as in its CSV."""
    match row:
        case {"data": dict(data), "annotations": list(given)}:
            return [
                {**data, "id": row.get("id"), "annotator": _author(each), **_answers(each)}
                for each in given
                if isinstance(each, dict) and not each.get("was_cancelled")
            ]
    return [row]


def _author(annotation: dict[str, Any]) -> Any:
    who = annotation.get("completed_by")
    return who.get("email") or who.get("id") if isinstance(who, dict) else who


def _answers(annotation: dict[str, Any]) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    for result in results if isinstance(results := annotation.get("result"), list) else ():
        match result:
            case {"from_name": str(name), "value": {"start": _, "end": _} as span}:
                earlier = answers.get(name)
                answers[name] = [*earlier, span] if isinstance(earlier, list) else [span]
            case {"from_name": str(name), "value": {"taxonomy": list(paths)}}:
                answers[name] = [path[-1] for path in paths if isinstance(path, list) and path]
            case {"from_name": str(name), "value": {"choices": v} | {"rating": v} | {"number": v}}:
                answers[name] = v
    return answers


def json_values(
    file: SourceFile, text: str, problems: list[Problem], member: str | None = None
) -> Iterator[tuple[int, Any]]:
    """The members of a list, or values that follow one another, each with its first line."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    limits.check_brackets(file.name, text)
    decoder = json.JSONDecoder(parse_constant=_constant)
    at, end = _extent(file, text, member)
    line, counted = 1, 0
    while (at := _skip(text, at)) < end:
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except RecursionError:
            raise limits.json_too_deep(file.name, line) from None
        except ValueError as error:
            cause = f"this is not valid JSON ({getattr(error, 'msg', 'a number is too long')})"
            problems.append(Problem(file.name, cause, line))
            at = text.find("\n{", at)  # In JSON Lines, the next row starts there.
            if at < 0 or len(problems) >= limits.FILE_PROBLEMS:
                return
        else:
            yield line, value


def _constant(name: str) -> str | None:
    """Python writes a value that pandas lacks as NaN, which JSON does not have."""
    return None if name == "NaN" else name


def _skip(text: str, at: int) -> int:
    gap = BETWEEN_ROWS.match(text, at)
    return gap.end() if gap else at


def _extent(file: SourceFile, text: str, member: str | None) -> tuple[int, int]:
    """Where the rows lie: inside `[…]`, inside `{"rows": […]}`, or all over the text."""
    if text.lstrip().startswith("[") and text.endswith("]"):
        return text.index("[") + 1, len(text) - 1
    lists = _wrapped_lists(text)
    if len(lists) > 1:
        chosen = [member] if member else THE_TABLE
        if not (named := [name for name in chosen if name in lists]):
            answers = {f"Read “{name}”": {"sheet": name} for name in lists}
            raise BadInput.ask(file.name, "the file has several lists of rows", answers)
        return lists[named[0]]
    return next(iter(lists.values()), (0, len(text)))


def _wrapped_lists(text: str) -> dict[str, tuple[int, int]]:
    """The lists of objects in the one object that the text is, unless that is a row itself."""
    lists, names, at = {}, set(), 0
    while member := MEMBER.match(text, at):
        try:
            value, at = json.JSONDecoder().raw_decode(text, member.end())
        except (ValueError, RecursionError):  # Reading the rows will say what is wrong.
            return {}
        names.add(member[1])
        if (
            value
            and isinstance(value, list)
            and isinstance(value[0], dict)
            and not _is_marking(member[1], value)
        ):
            lists[member[1]] = (member.end() + 1, at - 1)
    is_task = "data" in names - lists.keys()  # as Label Studio writes one
    return {} if text[at:].strip() != "}" or "text" in names or is_task else lists


def _is_marking(name: str, value: list[Any]) -> bool:
    return name not in THE_TABLE and _is_span(value[0])


def _flattened(
    file: SourceFile, line: int, value: Any, path: tuple[str, ...] = ()
) -> Iterator[tuple[str, str | None]]:
    if len(path) > limits.JSON_DEPTH:
        raise limits.json_too_deep(file.name, line)
    if path and _is_chains(value):
        yield _cell(".".join(path)), _cell(json.dumps(value, ensure_ascii=False))
    elif path and isinstance(value, dict) and value.keys() == {"choices"}:  # Label Studio's
        yield from _flattened(file, line, value["choices"], path)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(file, line, inner, (*path, key))
    elif isinstance(value, list) and value and all(map(_is_span, value)):
        spans = [_without_nulls(each) if isinstance(each, dict) else each for each in value]
        yield _cell(".".join(path)), _cell(json.dumps(spans, ensure_ascii=False))
    elif isinstance(value, list) and any(isinstance(each, dict | list) for each in value):
        for index, inner in enumerate(value, 1):
            yield from _flattened(file, line, inner, (*path, str(index)))
    else:
        text = "+".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
        yield _cell(".".join(path)), None if value is None else _cell(text)


def _without_nulls(span: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in span.items() if value is not None}


def _is_span(value: Any) -> bool:
    """A list of spans or links stays in one cell, as it is in CSV."""
    match value:
        case {"from": {"begin": _}, "to": {"begin": _}}:
            return True
        case {"begin": _, "end": _} | {"start": _, "end": _} | {"start_offset": _}:
            return True
        case [int(), int(), str()]:  # as doccano writes it
            return True
    return False


def _is_chains(value: Any) -> bool:
    """Chains stay in one cell too. A field of spans may also be called "mentions"."""
    if not isinstance(value, dict) or not isinstance(mentions := value.get("mentions"), list):
        return False
    return "appositives" in value or any(_is_span(each) and "entity" in each for each in mentions)


def _cell(text: str) -> str:
    return trimmed(storable(untrimmed(text)))

"""JSON Lines, and JSON that lists objects. Each object is a row and each key a column."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from corpora.formats import limits
from corpora.formats.decoding import peek
from corpora.formats.sources import Problem, SourceFile
from corpora.formats.tables.cells import Record, as_text, trimmed, untrimmed

SUFFIXES = (".json", ".jsonl", ".ndjson")
BETWEEN_ROWS = re.compile(r"[\s,]*")
WRAPPER = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*(?=\[\s*\{)')
UNSTORABLE = re.compile("[\ud800-\udfff\0]")

Cells = dict[str, str | None]


def is_json(file: SourceFile) -> bool:
    return file.suffix in SUFFIXES or bool(re.match(r'[\s\[]*\{\s*"', peek(file)))


def records(
    file: SourceFile, text: str, problems: list[Problem], rows: int | None = None
) -> list[Record]:
    """A header of all keys, then the first `rows`. Nested keys are joined by dots."""
    found: list[tuple[int, Cells]] = []
    size = 0
    headings: dict[str, None] = {}
    for line, value in islice(json_values(file, text, problems), rows):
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


def json_values(file: SourceFile, text: str, problems: list[Problem]) -> Iterator[tuple[int, Any]]:
    """The members of a list, or values that follow one another, each with its first line."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    limits.check_brackets(file.name, text)
    decoder = json.JSONDecoder(parse_constant=_constant)
    at, end = _extent(text)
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


def _extent(text: str) -> tuple[int, int]:
    """Where the rows lie: inside `[…]`, inside `{"rows": […]}`, or all over the text."""
    if text.lstrip().startswith("[") and text.endswith("]"):
        return text.index("[") + 1, len(text) - 1
    if (wrapper := WRAPPER.match(text)) and _is_only_member(text, wrapper.end()):
        return wrapper.end() + 1, text.rindex("]")
    return 0, len(text)


def _is_only_member(text: str, begin: int) -> bool:
    """Whether the list at `begin` is all that the text holds. If not, it belongs to a row."""
    if not text[:-1].rstrip().endswith("]"):
        return False
    try:
        _, end = json.JSONDecoder().raw_decode(text, begin)
    except (ValueError, RecursionError):  # Reading the rows will say what is wrong.
        return "\n{" not in text
    return text[end:].strip() == "}"


def _flattened(
    file: SourceFile, line: int, value: Any, path: tuple[str, ...] = ()
) -> Iterator[tuple[str, str | None]]:
    if len(path) > limits.JSON_DEPTH:
        raise limits.json_too_deep(file.name, line)
    if path and _is_chains(value):
        yield _cell(".".join(path)), _cell(json.dumps(value, ensure_ascii=False))
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(file, line, inner, (*path, key))
    elif isinstance(value, list) and value and all(map(_is_span, value)):
        spans = [{key: each[key] for key in each if each[key] is not None} for each in value]
        yield _cell(".".join(path)), _cell(json.dumps(spans, ensure_ascii=False))
    elif isinstance(value, list) and any(isinstance(each, dict | list) for each in value):
        for index, inner in enumerate(value, 1):
            yield from _flattened(file, line, inner, (*path, str(index)))
    else:
        text = "+".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
        yield _cell(".".join(path)), None if value is None else _cell(text)


def _is_span(value: Any) -> bool:
    """A list of spans stays in one cell, as it is in CSV."""
    return isinstance(value, dict) and "begin" in value and "end" in value


def _is_chains(value: Any) -> bool:
    """Chains stay in one cell too. A field of spans may also be called "mentions"."""
    if not isinstance(value, dict) or not isinstance(mentions := value.get("mentions"), list):
        return False
    return "appositives" in value or any(_is_span(each) and "entity" in each for each in mentions)


def storable(text: str) -> str:
    """JSON's escapes can spell characters that no database or terminal takes."""
    return UNSTORABLE.sub("\ufffd", text)


def _cell(text: str) -> str:
    return trimmed(storable(untrimmed(text)))

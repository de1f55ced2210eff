"""Sound files to start from. Most are those that the tests give to the readers."""

import io
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import pytest
from click.testing import CliRunner

from common.errors import Refused
from corpora import formats
from corpora.formats import ReadOptions, SourceFile

TESTS = Path(__file__).parents[2] / "tests"
READING_TESTS = ["corpora/formats", "annotation/importing/test_tables.py"]
READING_TESTS += ["clausewise/test_agree.py", "clausewise/test_agree_layouts.py"]
LARGEST_BYTES = 30_000


@dataclass(frozen=True)
class Sample:
    parser: str
    files: list[SourceFile]
    read: Callable[[list[SourceFile]], object]


def storable(*texts: str) -> None:
    """Raises unless PostgreSQL would take them."""
    if any(b"\0" in text.encode() for text in texts):
        raise ValueError("A text holds NUL.")


def gather() -> list[Sample]:
    from agreement.standalone import reading
    from agreement.standalone.coefficients import figures_of

    found: list[Sample] = []
    read, read_judgments = formats.read, reading.read_judgments

    def note(parser: str, given: Iterable[SourceFile], again: Callable[..., object]) -> None:
        files = [replace(each, content=each.data) for each in given if each.size <= LARGEST_BYTES]
        suffixes = " ".join(sorted({each.suffix for each in files}))
        # A PDF is read by a library, in a process with limits of its own.
        if 0 < len(files) < 10 and ".pdf" not in suffixes:
            found.append(Sample(f"{parser} {suffixes}", files, again))

    def read_all(options: ReadOptions, files: list[SourceFile]) -> None:
        result = read(files, options=options)
        storable(*result.notes, *(each.name + each.text for each in result.documents))

    def noting_import(files: Iterable[SourceFile], **given: Any) -> object:
        result = read(files := list(files), **given)
        options = replace(given.get("options") or ReadOptions(), find_document=lambda name: None)
        note("import", files, partial(read_all, replace(options, on_table=lambda _: None)))
        return result

    def noting_table(files: Iterable[SourceFile], options: Any) -> object:
        result = read_judgments(files := list(files), options)
        note("agree", files, lambda damaged: figures_of(read_judgments(damaged, options)))
        return result

    with (
        mock.patch.object(formats, "read", noting_import),
        mock.patch.object(reading, "read_judgments", noting_table),
    ):
        tests = [str(TESTS / each) for each in READING_TESTS]
        pytest.main([*tests, "-q", "--tb=no", "-k", "not pdf and not corpus"])
    imported = [each.files for each in found if each.parser.startswith("import")]
    whole_way = [Sample("command", files, _import_by_command) for files in imported]
    return [*found, *whole_way, *_schemes(), *_archives()]


def _import_by_command(files: list[SourceFile]) -> None:
    """With the scheme that the files suggest, if any, and on into the database."""
    from clausewise.cli import main

    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            (path := Path(folder, file.name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
        for scheme in ([], ["--scheme", "situation-entities"]):
            arguments = ["import", uuid.uuid4().hex, folder, *scheme]
            if not (done := CliRunner().invoke(main, arguments, catch_exceptions=False)).exit_code:
                return
    raise Refused(done.output)


def _schemes() -> Iterator[Sample]:
    from annotation import schemes

    def read(files: list[SourceFile]) -> object:
        scheme = schemes.parse(formats.decode(files[0]))
        return scheme.describe(), scheme.assess({})

    for name in schemes.builtin_names():
        yield Sample("scheme", [SourceFile("a.toml", schemes.builtin(name).source.encode())], read)


def _archives() -> Iterator[Sample]:
    """Into the scratch database that the tests' settings name."""
    from clausewise import archive
    from clausewise.backup import upgrading

    def read(files: list[SourceFile]) -> object:
        return archive.restore(io.BytesIO(files[0].data), "fuzzed")

    upgrading.upgrade(print)
    for path in sorted(TESTS.glob("releases/*/archives/*.zip")):
        yield Sample("archive", [SourceFile(path.name, path.read_bytes())], read)

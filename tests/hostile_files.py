"""Files made to exhaust a server. Each is small on the wire, or refused by its size alone."""

import io
import json
import zipfile
from collections.abc import Callable
from typing import NamedTuple

import openpyxl

from corpora.formats.limits import FILE_BYTES, FILE_COUNT, MEGABYTE
from tests.corpora.formats.samples import zipped

# Just under the size from which the expansion of a zip is looked at.
SLY = 19 * MEGABYTE
LAUGHS = b'<!DOCTYPE a [<!ENTITY e0 "ha">%b]>' % b"".join(
    b'<!ENTITY e%d "%b">' % (n + 1, b"&e%d;" % n * 10) for n in range(12)
)
SHEET = "xl/worksheets/sheet1.xml"


class Hostile(NamedTuple):
    name: str
    # The bytes, or how many zeros.
    make: Callable[[], bytes | int]
    refusal: str


def repeated(piece):
    return piece * (SLY // len(piece))


def word(body):
    return zipped({"word/document.xml": body})


def workbook(sheet):
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as parts:
        return zipped({name: parts.read(name) for name in parts.namelist()} | {SHEET: sheet})


def copies(suffix, content):
    return zipped({f"{number}{suffix}": content for number in range(100)})


def nested_zips(depth):
    return zipped({"inner.zip": nested_zips(depth - 1)} if depth else {"a.txt": "Owls hunt."})


def many_entries():
    """Only the directory, which is what opening a zip reads."""
    one = zipped({"a.txt": "a"})
    begin, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    directory = one[begin:end] * FILE_COUNT * 2
    size = len(directory).to_bytes(4, "little")
    return one[:begin] + directory + one[end : end + 12] + size + one[end + 16 :]


def annotated(xml):
    return zipped({"a.txt": "Owls hunt.", "a.xml": xml})


def archive(project=b"", manifest=None, method=zipfile.ZIP_DEFLATED):
    manifest = manifest or json.dumps({"format": "clausewise-archive", "version": 1})
    return zipped({"manifest.json": manifest, "project.jsonl": project}, method)


TEXTS = [
    Hostile("oversized.txt", lambda: FILE_BYTES + 1, "limit of 200 MB"),
    Hostile("bomb.zip", lambda: zipped({"a.txt": b"a" * 2 * SLY}), "expands to more"),
    Hostile(
        "many-bombs.zip", lambda: copies(".zip", zipped({"a.txt": b"a" * SLY})), "expands to more"
    ),
    Hostile("word-bombs.zip", lambda: copies(".docx", word(b" " * SLY)), "expands to more"),
    Hostile("nested.zip", lambda: nested_zips(50), "nested more than 3"),
    Hostile("many-entries.zip", many_entries, "limit of 50,000 files"),
    Hostile("entities.docx", lambda: word(LAUGHS + b"<a>&e12;</a>"), "damaged"),
    Hostile("deep.docx", lambda: word(b"<a>" * 9999 + b"</a>" * 9999), "nested more than 200"),
    Hostile("tags.docx", lambda: word(repeated(b"<a>")), "tags"),
    Hostile("entities.xlsx", lambda: workbook(LAUGHS + b"<a>&e12;</a>"), "damaged"),
    Hostile("tags.xlsx", lambda: workbook(repeated(b"<a>")), "tags"),
    Hostile("xml-entities.zip", lambda: annotated(LAUGHS + b"<document>&e12;</document>"), "DTD"),
    Hostile(
        "deep-xml.zip", lambda: annotated(b"<document>" + b"<a>" * 10**6), "nested more than 200"
    ),
    Hostile("xml-tags.zip", lambda: annotated(b"<document>" + repeated(b"<a/>")), "tags"),
    Hostile("deep.json", lambda: b'{"text":' * 10**5, "nested more than 20"),
    Hostile("brackets.json", lambda: b'{"text":[' + repeated(b"[],") + b"[]]}", "brackets"),
    Hostile("no-rows.jsonl", lambda: b"1\n" * 10**6, "the rest was not checked"),
    Hostile("deep.ptb", lambda: b"(S " * 10**6, "nested more than 500"),
    Hostile("one-line.txt", lambda: repeated(b"ha "), "line is over the limit"),
    Hostile("one-line.conllu", lambda: repeated(b"1\t"), "line is over the limit"),
    Hostile("one-line.csv", lambda: b"text\n" + repeated(b","), "line is over the limit"),
    Hostile("wide.csv", lambda: b"id,text\n" + (b"," * 10**6 + b"\n") * 3, "columns"),
    Hostile("long.csv", lambda: b"text\n" + b"a\n" * 3 * 10**6, "limit of 2,000,000 lines"),
    Hostile("paragraphs.zip", lambda: zipped({"a.txt": b"a\n\n" * 4 * 10**6}), "200,000 clauses"),
    Hostile("many-paragraphs.zip", lambda: copies(".txt", b"a\n\n" * 40_000), "1,000,000 clauses"),
]
ARCHIVES = [
    Hostile("archive-bomb.zip", lambda: archive(b" " * 2 * SLY), "expands to more"),
    Hostile("archive-bzip2.zip", lambda: archive(method=zipfile.ZIP_BZIP2), "other than Deflate"),
    Hostile("archive-entries.zip", many_entries, "limit of 50,000 files"),
    Hostile("archive-deep.zip", lambda: archive(b"[" * 10**5), "not JSON"),
    Hostile("archive-brackets.zip", lambda: archive(b"[" + repeated(b"[],")), "brackets"),
    Hostile("archive-manifest.zip", lambda: archive(manifest=b"[" + repeated(b"[],")), "brackets"),
]
SCHEMES = [
    Hostile("oversized.toml", lambda: b"#" * 2 * MEGABYTE, "at most|no more than"),
    Hostile("deep-list.toml", lambda: b"a = " + b"[" * 10**5, "nested too deep"),
    Hostile("deep-key.toml", lambda: b"a." * 90_000 + b"a = 1", "nested too deep"),
    Hostile("long-number.toml", lambda: b"format = " + b"9" * 10**5, "not valid TOML"),
]
BODIES = [
    Hostile("oversized body", lambda: 100 * MEGABYTE, "at most 20 MB|Bad Request"),
    Hostile("deep body", lambda: b"[" * 10**5, "nested more than 20"),
    Hostile("body of brackets", lambda: b"[" + repeated(b"[],") + b"[]]", "1,000,000 values"),
]

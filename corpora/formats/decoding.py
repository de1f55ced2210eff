"""Bytes to text, for every format. Line ends and white space are never touched."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from corpora.formats.legacy_encodings import guess_encoding
from corpora.formats.sources import BadInput, SourceFile

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"  # How such an Office file begins.
SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"PK\x03\x04": "a zip or an Office document",
    OLD_OR_ENCRYPTED: "an Office document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
CONTROL_BYTES = bytes([*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
SAMPLE_BYTES = 65_536
STRAY_BYTE = re.compile("[\udc80-\udcff]")
LINE_END = re.compile(r"\r\n|[\r\n]")
NOT_TEXT = "the file holds binary data, not text"


class Decoded(NamedTuple):
    text: str
    notes: list[str]


def decode(file: SourceFile) -> str:
    """The file's text without a byte-order mark. An empty or binary file is `BadInput`."""
    return decode_with_notes(file).text


def decode_with_notes(file: SourceFile, declared: str | None = None) -> Decoded:
    """The text, and what was guessed or replaced. `declared` counts if the file is not Unicode."""
    text, notes = _decode_bytes(file.loaded(), declared)
    text = text.lstrip("\ufeff")
    if not text or text.isspace():
        raise BadInput.at(file.name, "the file is empty")
    if _control_share(text[:SAMPLE_BYTES].encode()) > 0.3:
        raise BadInput.at(file.name, NOT_TEXT)
    if "\0" in text:  # PostgreSQL cannot store it. One for one keeps the offsets.
        return Decoded(text.replace("\0", "\ufffd"), [*notes, "U+0000 was replaced by U+FFFD"])
    return Decoded(text, notes)


def peek(file: SourceFile) -> str:
    """The start of a file, right only in its ASCII: enough to recognise a format cheaply."""
    return file.head(SAMPLE_BYTES).replace(b"\0", b"").decode("ascii", errors="ignore")


def _decode_bytes(file: SourceFile, declared: str | None) -> Decoded:
    for signature, kind in SIGNATURES.items():
        if file.data.startswith(signature):
            raise BadInput.at(file.name, f"the file is {kind}, not text")
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if file.data.startswith(mark):
            return Decoded(_decode_marked(file, encoding), [])
    if unmarked := _unmarked_utf16(file.data):
        with suppress(UnicodeDecodeError):
            return Decoded(file.data.decode(unmarked), [_guessed(unmarked)])
    for encoding in filter(None, ["utf-8", declared]):
        with suppress(UnicodeError, LookupError):
            return Decoded(file.data.decode(encoding), [])
    return _decode_by_guessing(file)


def _decode_marked(file: SourceFile, encoding: str) -> str:
    try:
        return file.data.decode(encoding)
    except UnicodeDecodeError as error:
        line = file.data[: error.start].decode(encoding).count("\n") + 1
        cause = f"the {encoding.upper()} text is damaged or cut off"
        raise BadInput.at(file.name, cause, line) from error


def _unmarked_utf16(data: bytes) -> str | None:
    """In alphabetic scripts, nearly every other byte of UTF-16 is a very small number."""
    even, odd = (_control_share(data[start:SAMPLE_BYTES:2]) for start in (0, 1))
    if abs(odd - even) <= 0.5:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_by_guessing(file: SourceFile) -> Decoded:
    sample = file.data[:SAMPLE_BYTES]
    # Compressed data has one control byte in ten. Text may have a stray one or two.
    if _control_share(sample) > max(0.02, 2 / len(sample)):
        raise BadInput.at(file.name, NOT_TEXT)
    if mended := _mend_utf8(file.data):
        return Decoded(mended, ["some bytes are not UTF-8 and were read as Windows-1252"])
    if encoding := guess_encoding(file.data):
        return Decoded(file.data.decode(encoding), [_guessed(encoding)])
    raise BadInput.at(file.name, "the file is not text in a known encoding; save it as UTF-8")


def _mend_utf8(data: bytes) -> str | None:
    """UTF-8 with a few bytes pasted in from elsewhere, which any one encoding would garble."""
    text = data.decode(errors="surrogateescape")
    strays = len(text) - len(STRAY_BYTE.sub("", text))
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - strays
    if sound <= strays and not data.startswith(codecs.BOM_UTF8):
        return None
    return STRAY_BYTE.sub(
        lambda stray: stray[0].encode(errors="surrogateescape").decode("cp1252", "replace"), text
    )


def _control_share(data: bytes) -> float:
    return (len(data) - len(data.translate(None, CONTROL_BYTES))) / len(data) if data else 0


def _guessed(encoding: str) -> str:
    name = re.sub(r"^CP(?=125)", "Windows-", encoding.upper().replace("_", "-"))
    return f"the encoding was guessed as {name}; if the text looks wrong, save it as UTF-8"

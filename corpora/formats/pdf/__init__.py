"""The running text of a PDF."""

import json
import os
import re
import subprocess
import sys
import time
import unicodedata
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil

from corpora.formats import clause_lines, limits
from corpora.formats.bundle import Bundle, Format, listing
from corpora.formats.pdf import paragraphs
from corpora.formats.pdf.paragraphs import Line, Page
from corpora.formats.sources import BadInput, SourceDocument, SourceFile

ENCRYPTED = 3  # the exit status of lines.py
OCR = "run text recognition (OCR) on it first"
UNKNOWN_LETTER = re.compile(r"\(cid:\d+\)|[\0-\x08\x0e-\x1b\ud800-\udfff]")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# TeX draws an accent as a sign of its own, before its letter.
ACCENTS = dict(zip("¨´ˆ˜ˇ˚¸", "\u0308\u0301\u0302\u0303\u030c\u030a\u0327", strict=True))
LOOSE_ACCENT = re.compile(rf"(?!´[stdm]\b|´(?:ll|re|ve)\b)([{''.join(ACCENTS)}])([^\W\d_])")


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    return file.suffix == ".pdf"


def _read(file: SourceFile, bundle: Bundle) -> list[SourceDocument]:
    pages = _pages(file)
    bodies = paragraphs.without_running_heads(pages)
    found = paragraphs.of(bodies)
    text = "\n\n".join(found)
    _check_text(file, text, bundle)
    if bodies != pages:
        bundle.note(file.name, "page numbers, headers and footers were left out")
    if blank := [str(number) for number, page in enumerate(bodies, start=1) if not page.lines]:
        bundle.note(file.name, f"pages with no text, which may be scans: {listing(blank, 10)}")
    if bundle.options.one_per_line:
        lines = "\n".join(line.text for page in bodies for line in page.lines)
        return [clause_lines.document(file, lines, bundle)]
    return [SourceDocument(file.path.stem, text, file.name)]


def _check_text(file: SourceFile, text: str, bundle: Bundle) -> None:
    unknown, letters = text.count("\ufffd"), [each for each in text if each.isalpha()]
    if unknown > len(letters) / 4:
        raise BadInput.at(file.name, f"the PDF’s fonts do not say which letters they draw; {OCR}")
    if not letters:
        raise BadInput.at(file.name, f"the PDF has no text, so it is probably a scan; {OCR}")
    backwards = sum(unicodedata.bidirectional(each) in ("R", "AL") for each in letters)
    if backwards > len(letters) / 2:
        cause = "text from right to left would come out of a PDF backwards; save it as Word or text"
        raise BadInput.at(file.name, cause)
    if backwards:
        bundle.note(file.name, "words that are written from right to left may be backwards")
    if unknown:
        bundle.note(file.name, f"unreadable characters were replaced by U+FFFD ({unknown:,})")
    limits.check_line_length(file.name, text)


def _pages(file: SourceFile) -> list[Page]:
    if not file.data:
        raise BadInput.at(file.name, "the file is empty")
    with TemporaryFile() as source, TemporaryFile() as printed:
        source.write(file.data)
        source.seek(0)
        command = [sys.executable, "-P", str(Path(__file__).with_name("lines.py"))]
        reader = subprocess.Popen(command, stdin=source, stdout=printed, stderr=subprocess.DEVNULL)
        try:
            _watch(file, reader)
        finally:
            reader.kill()
            reader.wait()
        if reader.returncode == ENCRYPTED:
            raise BadInput.at(file.name, "the PDF has a password; save it without one")
        limits.check_pdf_text(file.name, len(file.data), printed.seek(0, os.SEEK_END))
        printed.seek(0)
        pages = [
            Page(height, [Line(_plain(text), *place) for text, *place in lines])
            for height, lines in map(json.loads, () if reader.returncode else printed)
        ]
    if not pages:
        raise BadInput.at(file.name, "the file is damaged or is not a PDF")
    return pages


def _watch(file: SourceFile, reader: "subprocess.Popen[bytes]") -> None:
    while reader.poll() is None:
        # Windows and macOS deny access to a process that is just ending.
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            process = psutil.Process(reader.pid)
            # On Windows, a virtual environment's Python starts the real one as its child.
            own = [process, *process.children()]
            seconds = sum(each.cpu_times().user for each in own)
            memory = sum(each.memory_info().rss for each in own)
            limits.check_pdf_effort(file.name, len(file.data), seconds, memory)
        time.sleep(0.02)


def _plain(text: str) -> str:
    text = UNKNOWN_LETTER.sub("\ufffd", text).translate(LIGATURES).replace("\u2010", "-")
    text = LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


FORMAT = Format("PDF", _recognises, _read)

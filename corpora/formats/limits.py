"""How much one import may hold. The Situation Entities corpus is 571 files and 35 MB."""

from dataclasses import dataclass

from corpora.formats.sources import BadInput, Problem

MEGABYTE = 2**20

FILE_BYTES = 200 * MEGABYTE
TOTAL_BYTES = 1000 * MEGABYTE
FILE_COUNT = 50_000
# Of any unit: a sentence or a paragraph counts as a clause. Ten times the corpus is 402,080.
IMPORT_CLAUSES, DOCUMENT_CLAUSES = 1_000_000, 200_000
IMPORT_DOCUMENTS = 100_000
IMPORT_JUDGMENTS = 3_000_000
CLAUSE_CHARACTERS = 100  # Twice the corpus's mean.
ZIP_DEPTH = 3
ZIP_EXPANSION = 200
# A small zip does no harm however well it is packed.
ZIP_EXPANSION_FLOOR = 20 * MEGABYTE
TABLE_ROWS = 2_000_000
TABLE_CELLS = 50_000_000
WORKBOOK_BYTES = 500 * MEGABYTE
JSON_DEPTH = 20
BODY_VALUES = 1_000_000
WORD_BYTES = 100 * MEGABYTE
WORD_DEPTH = 200
PAGE_TAGS = 500_000
# Reading a PDF may take so much, and more for each megabyte of it. A page of prose takes 0.1 s.
PDF_SECONDS, PDF_SECONDS_PER_MEGABYTE, PDF_MOST_SECONDS = 20, 100, 900
PDF_MEMORY, PDF_MEMORY_PER_BYTE = 300 * MEGABYTE, 4
XML_DEPTH = 200
XML_TAGS = 2_000_000
# Tags and brackets cost far more memory than their bytes. Up to this many do no harm.
PARTS_FLOOR = 200_000
TAGS_PER_PACKED_BYTE = 10
CHARACTERS_PER_BRACKET = 8
TABLE_COLUMNS = 100_000
LINE_CHARACTERS = 5_000_000
TREE_DEPTH = 500
FILE_LINES = 5_000_000
FILE_PROBLEMS = 100

TREE_TOO_DEEP = f"the tree is nested more than {TREE_DEPTH} deep; is a ) missing?"


class OverLimit(BadInput):
    """Ends an import at once, where other problems wait for the remaining files."""


class TooMuch(OverLimit):
    """More clauses, documents or judgments than fit in memory, so no other file is read."""


@dataclass(slots=True)
class Allowance:
    """Counts files and bytes before they are loaded."""

    files: int = 0
    size: int = 0
    # The files as they were given, and all that the zips among them hold, at any depth.
    packed: int = 0
    unpacked: int = 0

    def expand(self, name: str, size: int) -> None:
        """Counted over the whole import, or many small zips would add up to a large one."""
        self.unpacked += size
        check_zip_expansion(name, self.packed, self.unpacked)

    def spend(self, name: str, size: int) -> None:
        self.files += 1
        self.size += size
        check_file_count(name, self.files)
        if size > FILE_BYTES:
            raise OverLimit.at(name, f"the file is over the limit of {FILE_BYTES // MEGABYTE} MB")
        if self.size > TOTAL_BYTES:
            cause = f"the import is over the limit of {TOTAL_BYTES // MEGABYTE:,} MB; split it"
            raise OverLimit.at(name, cause)


def check_file_count(name: str, count: int) -> None:
    if count > FILE_COUNT:
        raise OverLimit.at(name, f"the import is over the limit of {FILE_COUNT:,} files; split it")


def check_document_clauses(name: str, clauses: int) -> None:
    if clauses > DOCUMENT_CLAUSES:
        limit = f"{DOCUMENT_CLAUSES:,} clauses, sentences or lines"
        raise TooMuch.at(name, f"a document is over the limit of {limit}; split it")


def check_import(name: str, documents: int, clauses: int, judgments: int) -> None:
    if documents > IMPORT_DOCUMENTS:
        limit = f"{IMPORT_DOCUMENTS:,} documents"
    elif clauses > IMPORT_CLAUSES:
        limit = f"{IMPORT_CLAUSES:,} clauses, sentences or lines"
    elif judgments > IMPORT_JUDGMENTS:
        limit = f"{IMPORT_JUDGMENTS:,} judgments"
    else:
        return
    raise TooMuch.at(name, f"the import is over the limit of {limit}; split it")


def check_zip_depth(name: str, depth: int) -> None:
    if depth > ZIP_DEPTH:
        raise OverLimit.at(name, f"zips are nested more than {ZIP_DEPTH} deep; unpack them first")


def _largest_expansion(packed: int) -> int:
    return max(packed * ZIP_EXPANSION, ZIP_EXPANSION_FLOOR)


def check_zip_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > _largest_expansion(packed):
        cause = f"the zip expands to more than {ZIP_EXPANSION} times its size; unpack it first"
        raise OverLimit.at(name, cause)


def check_rows(name: str, rows: int, cells: int = 0) -> None:
    if rows > TABLE_ROWS:
        raise OverLimit.at(name, f"the table is over the limit of {TABLE_ROWS:,} lines; split it")
    if cells > TABLE_CELLS:
        raise OverLimit.at(name, f"the table is over the limit of {TABLE_CELLS:,} cells; split it")


def check_workbook(name: str, packed: int, unpacked: int) -> None:
    if unpacked > min(_largest_expansion(packed), WORKBOOK_BYTES):
        limit = f"{ZIP_EXPANSION} times its size or {WORKBOOK_BYTES // MEGABYTE} MB"
        raise OverLimit.at(name, f"the workbook expands to more than {limit}; save it as CSV")


def check_lines(name: str, text: str) -> None:
    if max(text.count("\n"), text.count("\r")) > FILE_LINES:
        raise OverLimit.at(name, f"the file is over the limit of {FILE_LINES:,} lines; split it")
    check_line_length(name, text)


def check_word_document(name: str, packed: int, unpacked: int) -> None:
    if unpacked > min(_largest_expansion(packed), WORD_BYTES):
        limit = f"{ZIP_EXPANSION} times the file's size or {WORD_BYTES // MEGABYTE} MB"
        raise OverLimit.at(name, f"the text expands to more than {limit}; save it as plain text")


def check_page_tags(name: str, tags: int) -> None:
    if tags > PAGE_TAGS:
        raise OverLimit.at(name, f"the page is over the limit of {PAGE_TAGS:,} tags; split it")


def check_pdf_effort(name: str, size: int, seconds: float, memory: int) -> None:
    allowed = min(PDF_SECONDS + PDF_SECONDS_PER_MEGABYTE * size / MEGABYTE, PDF_MOST_SECONDS)
    if seconds > allowed or memory > PDF_MEMORY + PDF_MEMORY_PER_BYTE * size:
        what = "time" if seconds > allowed else "memory"
        raise OverLimit.at(
            name, f"the PDF takes too much {what} to read; split it, or save its text"
        )


def check_pdf_text(name: str, packed: int, unpacked: int) -> None:
    if unpacked > min(_largest_expansion(packed), WORD_BYTES):
        raise OverLimit.at(name, "the PDF holds more text than can be read at once; split it")


def check_tags(name: str, tags: int, most: int = XML_TAGS) -> None:
    if tags > most:
        raise OverLimit.at(name, f"the XML is over the limit of {most:,} tags; split it")


def check_packed_tags(name: str, packed: int, tags: int) -> None:
    """Word and Excel write fewer than one tag for each byte of their file."""
    check_tags(name, tags, max(packed * TAGS_PER_PACKED_BYTE, PARTS_FLOOR))


def check_brackets(name: str, text: str) -> None:
    brackets = text.count("[") + text.count("{")
    if brackets > max(len(text) // CHARACTERS_PER_BRACKET, PARTS_FLOOR):
        raise OverLimit.at(
            name, f"the JSON holds little else than {brackets:,} nested or empty brackets"
        )


def check_columns(name: str, columns: int) -> None:
    if columns > TABLE_COLUMNS:
        raise OverLimit.at(name, f"the table is over the limit of {TABLE_COLUMNS:,} columns")


def check_line_length(name: str, text: str) -> None:
    """Looks only at the lines that cross a multiple of `step`, as a long one must."""
    step = LINE_CHARACTERS // 2
    for middle in range(step, len(text), step):
        begin = max(text.rfind(end, 0, middle) for end in "\r\n") + 1
        line = text[begin : begin + LINE_CHARACTERS + 1]
        if len(line) > LINE_CHARACTERS and "\n" not in line and "\r" not in line:
            cause = f"the line is over the limit of {LINE_CHARACTERS:,} characters"
            raise OverLimit.at(name, cause, text.count("\n", 0, begin) + 1)


def check_problems(problems: list[Problem]) -> None:
    """Give up on a file that is wrong throughout, since nobody reads a million problems."""
    if len(problems) >= FILE_PROBLEMS:
        last = problems[-1]
        cause = f"the rest was not checked, after {FILE_PROBLEMS} problems"
        raise BadInput([*problems, Problem(last.file, cause, last.line)])


def json_too_deep(name: str, line: int) -> BadInput:
    return OverLimit.at(name, f"the JSON is nested more than {JSON_DEPTH} deep", line)

"""Small files for the readers, and short ways to read them."""

import io
import zipfile

import pytest

from corpora.formats import BadInput, SourceFile, read
from corpora.formats.bundle import Bundle
from corpora.formats.tables import read_table

TEXT = "Lions hunt at night. One escaped."
GENERICS_HEADER = "segmentid\ttext\tA_Cl\tA_clausal_aspect\tA_NP\tA_Cl+NP\n"
GENERICS = GENERICS_HEADER + "1\tLions hunt.\tGENERIC\tHABITUAL\tGENERIC\tGEN_gen\n"


def file(name, content):
    return SourceFile(name, content.encode() if isinstance(content, str) else content)


def reading(contents, **options):
    return read([file(name, content) for name, content in contents.items()], **options)


def document(contents, **options):
    (only,) = reading(contents, **options).documents
    return only


def names(contents):
    return [document.name for document in reading(contents).documents]


def problems(contents, **options):
    with pytest.raises(BadInput) as raised:
        reading(contents, **options)
    return [str(problem) for problem in raised.value.problems]


def rows_by_file(name, content):
    """The cells of a table with a column of file names, by that name."""
    bundle, headings = Bundle(), {"file", "filename"}
    table = read_table(
        file(name, content), bundle, lambda keys: keys[1:] and headings & {*keys}, needs="file"
    )
    bundle.raise_problems()
    [key] = headings & table.headings.keys()
    return {row.cells.pop(key): row.cells for row in table.rows}


def zipped(contents, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def xml(*lines):
    """A document whose given lines start on line 2."""
    return "\n".join(["<document>", *lines, "</document>"])


def segment(begin, end, inside=""):
    return f'<segment begin="{begin}" end="{end}">{inside}</segment>'

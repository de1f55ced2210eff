"""Files in, documents out. Plain Python, so it also works in a notebook:

>>> reading = read(collect([Path("corpus.zip")]))
"""

from corpora.formats.bundle import KnownDocument, ReadOptions
from corpora.formats.decoding import decode
from corpora.formats.disk import collect, load
from corpora.formats.metadata import read_metadata
from corpora.formats.reading import PartlyRead, open_tables, read
from corpora.formats.sources import (
    BadInput,
    NoAnnotator,
    Problem,
    Reading,
    SourceDocument,
    SourceFile,
    SourceJudgment,
    SourceSegment,
)

__all__ = [
    "BadInput",
    "KnownDocument",
    "NoAnnotator",
    "PartlyRead",
    "Problem",
    "ReadOptions",
    "Reading",
    "SourceDocument",
    "SourceFile",
    "SourceJudgment",
    "SourceSegment",
    "collect",
    "decode",
    "load",
    "open_tables",
    "read",
    "read_metadata",
]

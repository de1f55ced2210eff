"""Files in, documents out. Plain Python, so it also works in a notebook:

>>> reading = read(collect(["corpus.zip"]))

`reading` lists the formats. Each is a module or a folder here that takes a `bundle.Bundle` and
gives the types of `sources`. `tables` opens any kind of table for them, and `writers` goes the
other way.
"""

from corpora.formats.bundle import KnownDocument, ReadOptions
from corpora.formats.decoding import decode
from corpora.formats.disk import collect, load
from corpora.formats.reading import PartlyRead, read
from corpora.formats.sources import (
    BadInput,
    Constituent,
    NoAnnotator,
    Problem,
    Reading,
    SourceChains,
    SourceDocument,
    SourceFile,
    SourceJudgment,
    SourceSegment,
    Syntax,
    Token,
)

__all__ = [
    "BadInput",
    "Constituent",
    "KnownDocument",
    "NoAnnotator",
    "PartlyRead",
    "Problem",
    "ReadOptions",
    "Reading",
    "SourceChains",
    "SourceDocument",
    "SourceFile",
    "SourceJudgment",
    "SourceSegment",
    "Syntax",
    "Token",
    "collect",
    "decode",
    "load",
    "read",
]

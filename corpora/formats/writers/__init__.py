"""Tables and corpora as files. A new format is a module with a `WRITER`, and a line below."""

from corpora.formats.writers import (
    bio,
    brat,
    conll2012,
    conllu,
    delimited,
    disrpt,
    excel,
    json_lines,
    parquet,
    situation_entities,
    uima,
    webanno,
    wikigenerics,
)
from corpora.formats.writers.base import (
    Corpus,
    CorpusWriter,
    Dataset,
    DatasetWriter,
    Joined,
    Links,
    Records,
    Shape,
    Table,
    TableWriter,
    Unwritable,
    Writer,
)
from corpora.formats.writers.delimited import write_csv

WRITERS: dict[str, Writer] = {
    "csv": delimited.WRITER,
    "xlsx": excel.WRITER,
    "jsonl": json_lines.WRITER,
    "parquet": parquet.WRITER,
    "sitent": situation_entities.WRITER,
    "wikigenerics": wikigenerics.WRITER,
    "uima": uima.WRITER,
    "brat": brat.WRITER,
    "webanno": webanno.WRITER,
    "bio": bio.WRITER,
    "conll2012": conll2012.WRITER,
    "conllu": conllu.WRITER,
    "disrpt": disrpt.writer("BeginSeg"),
    "disrpt-seg": disrpt.writer("Seg"),
}

__all__ = [
    "WRITERS",
    "Corpus",
    "CorpusWriter",
    "Dataset",
    "DatasetWriter",
    "Joined",
    "Links",
    "Records",
    "Shape",
    "Table",
    "TableWriter",
    "Unwritable",
    "Writer",
    "write_csv",
]

"""The limits on clauses, documents and judgments, made small, in each way of writing them."""

import json

import pytest

from corpora import segmenter
from corpora.formats import BadInput, ReadOptions, SourceFile, amounts, limits, read
from tests.hostile_files import word

MOST = 5
CONLLU = "1\tOwls\t_\t_\t_\t_\t0\troot\t_\t_\n\n"


def rows(header, row, count):
    return "\n".join([header, *(row.format(number) for number in range(1, count + 1))])


def label_studio(count):
    value = {"start": 0, "end": 4, "labels": ["Bird"]}
    result = [{"type": "labels", "from_name": "label", "to_name": "text", "value": value}]
    annotations = [{"completed_by": 1, "result": result}]
    return [{"id": 1, "data": {"text": "Owls hunt. " * count}, "annotations": annotations}]


DOCUMENTS = {
    "paragraphs": lambda n: {"a.txt": "Owls\n\n" * n},
    "sentences": lambda n: {"a.txt": "“Owls hunt.” " * n},
    "without spaces": lambda n: {"a.txt": "猫头鹰打猎。" * n},
    "without stops": lambda n: {"a.txt": "owls " * 20 * n},
    "one per line": lambda n: {"a.edus": "Owls hunt\n" * n},
    "one per tag": lambda n: {"a.edus": "Owls hunt<P>" * n},
    "Word": lambda n: {"a.docx": word(b"<body>" + b"<p><t>Owls</t></p>" * n + b"</body>")},
    "HTML": lambda n: {"a.html": "<p>Owls" * n},
    "CoNLL-U": lambda n: {"a.conllu": CONLLU * n},
    "trees": lambda n: {"a.ptb": "(S (NNS Owls))" * n},
    "BIO": lambda n: {"a.bio": "Owls\tB-Bird\n\n" * n},
    "brat": lambda n: {"a.txt": "Owls hunt. " * n, "a.ann": "T1\tBird 0 4\tOwls\n"},
    "Label Studio": lambda n: {"a.json": json.dumps(label_studio(n))},
    "rows": lambda n: {"a.csv": rows("document,segment", "a,Owls {}", n)},
    "a cell": lambda n: {"a.csv": "document,text\na," + "Owls hunt. " * n},
}


def reading(files, **options):
    given = [SourceFile(k, v if isinstance(v, bytes) else v.encode()) for k, v in files.items()]
    return read(given, options=ReadOptions(**options))


@pytest.mark.parametrize("make", DOCUMENTS.values(), ids=DOCUMENTS)
def test_a_document_over_the_limit_is_refused_before_it_is_cut(make, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CLAUSES", MOST)
    options = {"unit": "clause", "span_fields": ["label"], "annotator": "Ann"}
    assert len(reading(make(MOST), **options).documents) == 1
    for cutter in ("segment", "sentences", "paragraphs"):
        monkeypatch.delattr(segmenter, cutter)
    with pytest.raises(BadInput, match="a document is over the limit of 5 clauses"):
        reading(make(MOST + 1), **options)


IMPORTS = [
    ("CLAUSES", lambda n: {f"{number}.txt": "Owls hunt." for number in range(n)}),
    ("CLAUSES", lambda n: {"a.txt": "Owls.", "b.csv": rows("document,segment", "b,A {}", n - 1)}),
    ("DOCUMENTS", lambda n: {"a.csv": rows("text", "Owls {}", n)}),
    ("DOCUMENTS", lambda n: {"a.conllu": ("# newdoc\n" + CONLLU) * n}),
    ("JUDGMENTS", lambda n: {"a.csv": rows("id,text,annotator,label", "1,Owls,P{},bird", n)}),
]


@pytest.mark.parametrize(("what", "make"), IMPORTS)
def test_the_files_of_an_import_add_up(what, make, monkeypatch):
    monkeypatch.setattr(limits, f"IMPORT_{what}", MOST)
    assert reading(make(MOST), fields={"label": "Label"}).documents
    with pytest.raises(BadInput, match=f"the import is over the limit of 5 {what.lower()}"):
        reading(make(MOST + 1), fields={"label": "Label"})


def test_stops_inside_words_and_runs_of_white_space_are_not_counted():
    assert amounts.clauses_in("It is 3.5 km... See a.org!\r\n\r\n  Go.[1] Now.\n") == 4


@pytest.mark.parametrize("limit", ["IMPORT_CLAUSES", "DOCUMENT_CLAUSES"])
def test_a_table_of_too_many_texts_is_refused_before_its_rows_are_built(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, MOST)
    monkeypatch.delattr("corpora.formats.any_table.entries")
    with pytest.raises(BadInput, match="over the limit of 5 clauses"):
        reading({"a.csv": rows("document,segment", "a,Owls {}", MOST + 1)})

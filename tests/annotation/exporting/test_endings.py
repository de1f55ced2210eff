import conllu
import pytest

from annotation import exporting
from annotation.exporting import endings
from common.errors import Refused
from corpora.formats import SourceFile, read
from tests.annotation.importing.test_tables import send
from tests.cast import Team

FORMATS = [*exporting.FORMATS, "archive"]


def conll(name):
    rows = [f"{name}\t0\t0\tMo\t-\t-\t-\t-\t-\t-\t*\t(1)", f"{name}\t0\t1\tleft" + "\t-" * 8]
    return "\n".join([f"#begin document ({name}); part 000", *rows, "", "#end document\n"])


@pytest.mark.parametrize(
    ("ending", "fitting"),
    [
        ("CSV", ["csv"]),
        ("xlsx", ["xlsx"]),
        ("jsonl", ["jsonl"]),
        ("parquet", ["parquet"]),
        ("txt", ["csv", "jsonl", "conll2012", "conllu"]),
        ("v4_gold_conll", ["conll2012", "conllu"]),
        ("conllu", ["conllu"]),
        ("zip", FORMATS[3:]),
        ("part", FORMATS),
        *((ending, []) for ending in ("json", "tsv", "xml", "xmi", "ann", "csv.gz")),
    ],
)
def test_an_ending_is_refused_unless_the_format_gives_such_a_file(ending, fitting):
    for format in FORMATS:
        if format in fitting:
            endings.check(f"o.{ending}", format)
        else:
            with pytest.raises(Refused, match="End the name in"):
                endings.check(f"o.{ending}", format)


def test_a_conll_file_holds_all_documents_of_one_person(db):
    team, notes = Team.create("coreference"), []

    def written(name, format):
        pieces = exporting.write(exporting.Export(team.project), exporting.Options(format))
        return b"".join(endings.as_named(name, format, pieces, notes.append))

    files = {"a.conll": conll("a"), "b.conll": conll("b")}
    assert send(team, files, annotator="Zoe").problems == []
    send(team, {"c.txt": "Owls hunt."})
    back = read([SourceFile("o.conll", written("o.conll", "conll2012"))]).documents
    assert [(each.text.strip(), len(each.chains[0].entities)) for each in back] == [
        ("Mo left", 1)
    ] * 2
    assert notes == ["Documents without chains by Zoe, which are left out: 1."]
    assert len(conllu.parse(written("o.conllu", "conllu").decode())) == 2
    send(team, files, annotator="Yan")
    with pytest.raises(Refused, match=r"3: Yan, Zoe, gold\. End the name in \.zip"):
        written("o.conll", "conll2012")
    assert written("o.zip", "conll2012").startswith(b"PK")

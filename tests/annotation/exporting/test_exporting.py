import csv
import io
import json
import zipfile
from datetime import timedelta

import pandas
import pytest
from django.utils import timezone

from agreement.standalone.options import Options
from agreement.standalone.reading import read_judgments
from annotation import exporting
from annotation.importing import model_labels
from annotation.importing.files import read_files
from annotation.models import ExportFile, ExportPiece, Gold, Ruling
from common.errors import Refused
from corpora.formats import SourceFile, read
from jobs.running import run_pending
from tests.cast import EVENT, NO_SITUATION, STATE, Team, document, features


def download(client, team, name):
    text = b"".join(client.get(team.url(f"export/{name}")).streaming_content).decode("utf-8-sig")
    if ".csv" in name:
        return list(csv.DictReader(io.StringIO(text, newline="")))
    return [json.loads(line) for line in text.splitlines()]


def test_judgments_come_with_offsets_text_and_values(team, visit):
    source = document("lion", ["We 😀 met José,", 'who said "hi"\r\ntwice.'], genre="news")
    team.add(source)
    team.label(team.ann, [EVENT, features("specific generic", "stative", "static")], comment="hm")
    for rows in (
        download(visit(team.lena), team, f"judgments.{kind}") for kind in ("csv", "jsonl")
    ):
        assert [source.text[int(row["begin"]) : int(row["end"])] for row in rows] == [
            row["text"] for row in rows
        ]
        assert [rows[1][key] for key in ("annotator", "genre", "comment")] == ["Ann", "news", "hm"]
        assert rows[1]["se_type"] in ("GENERIC_SENTENCE+STATE", ["GENERIC_SENTENCE", "STATE"])


def test_documents_come_in_order_however_they_are_grouped(team, visit, monkeypatch):
    monkeypatch.setattr("annotation.exporting.source.ITEMS_AT_ONCE", 3)
    team.add(document("owl", 1), document("yak", 2), document("ant", 4), document("elk", 2))
    rows = download(visit(team.lena), team, "judgments.csv?layout=wide")
    places = " ".join(row["document"] + row["number"] for row in rows)
    assert places == "owl1 yak1 yak2 ant1 ant2 ant3 ant4 elk1 elk2"


def test_unfinished_work_is_there_and_marked(team, visit):
    team.add(document("lion", 3))
    team.label(team.ann, [STATE], submit=False)
    [row] = download(visit(team.lena), team, "judgments.jsonl")
    assert row["submitted"] is False


def test_gold_says_where_it_comes_from(team, visit):
    team.add(document("lion", 3))
    team.label(team.ann, [STATE, NO_SITUATION, STATE])
    team.label(team.ben, [STATE, NO_SITUATION, EVENT])
    rows = download(visit(team.lena), team, "gold.csv")
    assert [(row["se_type"], row["segmentation"], row["source"]) for row in rows] == [
        ("STATE", "", "vote"),
        ("", "no_situation", "vote"),
    ]


def test_no_cell_runs_as_a_formula(team, visit):
    team.add(document("lion", ["=1+1"]))
    team.label(team.ann, [STATE], comment="@SUM(A1)")
    [row] = download(visit(team.lena), team, "judgments.csv")
    assert (row["text"], row["comment"]) == ("'=1+1", "'@SUM(A1)")


@pytest.fixture
def labelled(team):
    team.add(document("lion", ["A secret roar.", "It slept."], genre="news"))
    team.label(team.ann, [STATE, EVENT])
    team.label(team.ben, [STATE, STATE])
    return team


def exported(member, **options):
    file = exporting.start(member, **options)
    run_pending()
    file.refresh_from_db()
    return file, b"".join(exporting.pieces(file))


def test_a_wide_table_has_annotators_and_gold_side_by_side(labelled, visit):
    rows = download(visit(labelled.lena), labelled, "judgments.csv?layout=wide")
    assert [[row[f"{who}:se_type"] for who in ("Ann", "Ben", "gold")] for row in rows] == [
        ["STATE", "STATE", "STATE"],
        ["EVENT", "STATE", ""],
    ]


@pytest.mark.parametrize(
    "options",
    [{"layout": "wide"}, {"content": "distributions"}, {"format": "sitent"}, {"format": "uima"}],
)
def test_an_export_that_cannot_mark_unfinished_work_says_how_much_it_left_out(team, options):
    team.add(document("lion", 3))
    team.label(team.ann, [STATE, EVENT], submit=False)
    file, _ = exported(team.lena, **{"format": "csv"} | options)
    assert "Judgments left out as not submitted: 2." in file.notes


def test_what_blindness_hides_is_left_out_of_every_format_and_counted(team, visit):
    team.add(document("lion", 2))
    team.label(team.ann, [EVENT, EVENT])
    lou = team.join("Lou", "lead", "annotator")
    others = {"wikigenerics", "bio", "conll2012", "conllu", "disrpt", "disrpt-seg"}
    for format in exporting.FORMATS.keys() - others:
        assert b"EVENT" in unpacked(exported(team.lena, format=format)[1])
        file, data = exported(lou, format=format)
        assert b"EVENT" not in unpacked(data)
        assert file.notes[0].endswith("may still have to judge: 2.")
    assert "to judge: 2." in visit(lou).get(team.url("export/gold.csv"))["Export-Notes"]


def unpacked(data):
    if not data.startswith(b"PK"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    # These list the scheme's labels, whether anyone gave them or not.
    names = sorted({*archive.namelist()} - {"annotation.conf", "README.md", "scheme.toml"})
    return b"".join(name.encode() + readable(name, archive.read(name)) for name in names)


def readable(name, data):
    if name.endswith(".parquet"):
        return pandas.read_parquet(io.BytesIO(data)).to_json().encode()
    return data


def test_anonymous_names_are_stable_and_hide_adjudicators_too(labelled, visit):
    item, lena = labelled.item(2), visit(labelled.lena)
    ruling = Ruling.objects.create(item=item, author=labelled.judith, values=STATE)
    Gold.objects.create(item=item, values=STATE, source="adjudicator", ruling=ruling)
    assert download(lena, labelled, "gold.csv")[1]["adjudicator"] == "Judith"
    assert download(lena, labelled, "gold.csv?anonymous=true")[1]["adjudicator"][:7] == "person-"
    before = download(lena, labelled, "judgments.csv?anonymous=true")
    assert before[0]["annotator"] < before[1]["annotator"]
    for options in ({"format": "xlsx", "layout": "wide"}, {"format": "sitent"}, {"format": "uima"}):
        data = unpacked(exported(labelled.lena, anonymous=True, **options)[1])
        assert before[0]["annotator"].encode() in data
        assert b"Ben" not in data
    labelled.project.members.filter(name="Ann").update(name="Zoe")
    assert download(lena, labelled, "judgments.csv?anonymous=true") == before


def test_a_models_rows_are_marked_and_do_not_count_in_agreement(labelled):
    table = SourceFile("m.csv", b"document,number,se_type\nlion,1,EVENT\n")
    model_labels.import_tables(labelled.project, "Tagger", table)
    _, data = exported(labelled.lena, format="csv")
    assert b"Tagger,model" in data
    judgments = read_judgments([SourceFile("all.csv", data)], Options())
    assert judgments.annotators == ["Ann", "Ben"]
    assert "Counted by the rules of the scheme situation-entities." in judgments.notes


def test_a_format_names_the_fields_that_it_needs(team):
    with pytest.raises(Refused, match="needs fields that this project lacks: subject, clause"):
        exporting.start(team.lena, format="wikigenerics")


def test_control_characters_export_in_every_format(team):
    other = Team.create("genericity", "Tigers")
    source = document("lion", ["A\x0cpage and\x01more,", "then the end."])
    generic = {"subject": ["generic"], "clause": ["generic"], "clausal_aspect": ["static"]}
    for each, values in [(team, STATE), (other, generic)]:
        each.add(source)
        each.label(each.ann, [values, values])
    for format in exporting.FORMATS.keys() - {"bio", "conll2012", "conllu"}:
        file, data = exported(other.lena if format == "wikigenerics" else team.lena, format=format)
        assert (file.state, file.size) == ("done", len(data))
        if format in ("sitent", "wikigenerics"):
            # In so short a text, one control character is enough to be taken for binary data.
            [back] = read([SourceFile(file.name, data, "utf-8")]).documents
            assert (back.text, back.segments[1].begin) == (source.text, source.segments[1].begin)


def test_a_text_too_long_for_excel_fails_with_the_reason(team, visit):
    team.add(document("lion", ["roar " * 7000]))
    team.label(team.ann, [STATE])
    assert exported(team.lena, format="xlsx")[1] == b""
    assert "An Excel cell holds 32,767 characters" in visit(team.lena).get(team.url("export/")).text


def test_the_form_starts_a_job_whose_file_only_the_requester_gets(labelled, visit):
    lena, asked = visit(labelled.lena), {"content": "gold", "format": "csv", "layout": "long"}
    assert (
        "Writing <b>lions-gold.csv" in lena.post(labelled.url("export/"), asked, follow=True).text
    )
    address = labelled.url(f"exports/{ExportFile.objects.get().pk}/file/")
    assert lena.get(address).status_code == 404
    run_pending()
    assert address in lena.get(labelled.url("export/")).text
    assert b"A secret roar." in lena.get(address).getvalue()
    assert visit(labelled.join("Lou", "lead")).get(address).status_code == 404


def test_a_file_is_removed_after_a_week(labelled, visit):
    old, _ = exported(labelled.lena, format="csv")
    ExportFile.objects.update(requested_at=timezone.now() - timedelta(days=8))
    assert visit(labelled.lena).get(labelled.url(f"exports/{old.pk}/file/")).status_code == 404
    new, _ = exported(labelled.lena, format="csv")
    assert [piece.file for piece in ExportPiece.objects.all()] == [new]


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_a_table_is_read_back_with_the_original_texts(team, format):
    clauses = ["=1+1", "'-2", "a\x0cb\x01c", "one\r\ntwo _x000D_"]
    team.add(document("lion", clauses))
    team.label(team.ann, [STATE] * 4)
    file, data = exported(team.lena, format=format)
    files = [SourceFile(file.name, data)]
    [back] = read_files(files, {}, team.project.scheme, None).documents
    assert [back.text[each.begin : each.end] for each in back.segments] == clauses

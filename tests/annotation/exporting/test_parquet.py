"""Parquet exports, read by pandas and Hugging Face datasets themselves."""

import io
import json
import zipfile

import pandas
import pyarrow.parquet
import pytest
import yaml
from markdown_it import MarkdownIt

from annotation import exporting
from annotation.exporting import endings
from annotation.gold import rulings
from annotation.importing import model_labels
from annotation.models import Project
from annotation.projects import lifecycle
from corpora.formats import SourceFile
from corpora.formats.writers.base import light_pieces
from tests.annotation.importing.test_tables import send
from tests.cast import EVENT, STATE, Team, document
from tests.clausewise import test_staged_project
from tests.clausewise.test_every_scheme import TWO_READINGS

staged = test_staged_project.team


def written(project, *options, format="parquet", **asked):
    export = exporting.Export(project, **asked)
    return b"".join(exporting.write(export, exporting.Options(format, *options)))


def files(project, *options, **asked):
    archive = zipfile.ZipFile(io.BytesIO(written(project, *options, **asked)))
    return {name: archive.read(name) for name in archive.namelist()}


def table(project, content="judgments", *layout):
    data = files(project, content, *layout)[f"data/{content}.parquet"]
    return pyarrow.parquet.read_table(io.BytesIO(data))


@pytest.fixture
def load(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hf")))
    import datasets  # It reads those settings as it is imported.

    def loaded(project, *options, name=None):
        folder = tmp_path_factory.mktemp("dataset")
        zipfile.ZipFile(io.BytesIO(written(project, *options))).extractall(folder)
        cache = str(tmp_path_factory.mktemp("cache"))
        return datasets.load_dataset(str(folder), name, cache_dir=cache)["train"]

    return loaded


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("scheme", TWO_READINGS)
def test_every_scheme_loads_with_the_values_of_json_lines_and_types_that_need_no_rows(
    db, load, scheme
):
    team, (one, other) = Team.create(scheme), TWO_READINGS[scheme]
    empty = table(team.project).schema
    lifecycle.configure(team.project, passage_size=2)
    owls = document("owls", ["Owls hunt.", "Mice hide."], genre="birds")
    owls.linked = {kind: [(0, 4), (5, 9)] for kind in team.project.scheme.linked_segments}
    team.add(owls)
    team.label(team.ann, [one, other])
    team.label(team.ben, [other, other])
    assert table(team.project).schema == empty
    readings = [team.project.scheme.assess(values).values for values in (one, other)]
    rulings.rule(team.item(1), team.judith, readings, revision=0, basis="", reason="Both")

    for options in (["judgments"], ["gold"], ["judgments", "wide"], ["distributions"]):
        lines = written(team.project, *options, format="jsonl").splitlines()
        rows = table(team.project, *options).to_pylist()
        assert without_nulls(rows) == without_nulls([json.loads(line) for line in lines])
    assert load(team.project).to_list() == table(team.project).to_pylist()
    assert b"| Field and coefficient" in files(team.project)["README.md"]


def test_picks_stages_and_antecedents_load(staged, load):
    rows = load(staged.project)
    picked = [(row["text"], row["type"]) for row in rows["antecedent"] if row]
    assert sorted(picked, key=str) == [*[("the town has voted", "")] * 2, (None, "none")]
    assert len(set(rows["stage"])) == 3
    [best, _] = load(staged.project, "antecedents")
    assert (best["antecedent_begin"], best["sentence_type"]) == (28, "-1")
    assert best["verdict"] == ["not_at_all", "perfectly"]


@pytest.fixture
def labelled(team):
    credit = {"source": "Lion Tales", "License": "CC BY 4.0", "year": 1999}
    team.add(document("lion", 2, **credit), document("owl", 1, author="Mo"))
    for member in (team.ann, team.ben):
        team.label(member, [STATE, EVENT])
    guesses = SourceFile("m.csv", b"document,number,se_type\nlion,1,EVENT\n")
    model_labels.import_tables(team.project, "Tagger", guesses)
    return team


def test_a_models_labels_are_apart_from_peoples_and_called_so(labelled, load):
    assert set(load(labelled.project)["annotator"]) == {"Ann", "Ben"}
    assert list(load(labelled.project, name="model-labelled")["annotator"]) == ["Tagger"]
    card = files(labelled.project)["README.md"].decode()
    assert "- Annotators: Ann (2 judgments) and Ben (2 judgments)." in card
    assert "- Model-labelled, and no part of the agreement or the votes: Tagger (1 " in card


def test_the_card_gives_scheme_agreement_and_only_the_credit_that_is_known(labelled):
    card = files(labelled.project)["README.md"].decode()
    assert "(Friedrich and Palmer 2014)" in card
    [row] = [line for line in card.splitlines() if line.startswith("| se\\_type: Cohen")]
    assert [cell.strip() for cell in row.split("|")[2:5]] == ["Ann and Ben", "2", "1.00"]
    assert "Source of the texts: not recorded for 1 document; Lion Tales (1 document)." in card
    assert "CC BY 4.0 (1 document)" in card
    assert "license" not in yaml.safe_load(card.split("---\n")[1])


def test_metadata_comes_as_text_and_whole_numbers_stay_whole_in_pandas(labelled):
    data = files(labelled.project, "judgments", "wide")["data/judgments.parquet"]
    frame = pandas.read_parquet(io.BytesIO(data))
    assert [(each["year"], each["author"]) for each in frame.metadata[1:]] == [
        ("1999", None),
        (None, "Mo"),
    ]
    assert frame["Ann:belongs_with"].isna().all()
    assert frame["Ann:belongs_with"].dtype == frame.begin.dtype == "Int64"


def test_posts_keep_their_own_metadata(db):
    team = Team.create("discourse-modes")
    posts = b"id,text,likes\na,Owls hunt.,3\nb,Mice hide.,12\n"
    send(team, {"posts.csv": posts})
    rows = table(team.project, "gold", "wide").to_pylist()
    assert [(row["text"], row["metadata"]["likes"]) for row in rows] == [
        ("Owls hunt.", "3"),
        ("Mice hide.", "12"),
    ]


def test_an_anonymous_dataset_names_nobody(labelled):
    anonymous = files(labelled.project, anonymous=True)
    people = pandas.read_parquet(io.BytesIO(anonymous["data/judgments.parquet"]))
    card = anonymous["README.md"].decode()
    assert all(name.startswith("person-") and name in card for name in people.annotator)
    assert "Ben" not in card


def test_users_words_stay_text_in_the_card(labelled, load):
    words = "x\n---\nconfigs: [] <script> [a](b) *c*\n# d"
    Project.objects.update(name=words, description=words)
    labelled.project.members.filter(name="Ann").update(name="<b>|Ann")
    labelled.project.documents.update(metadata={"source": words})
    project = Project.objects.get()
    _, header, body = files(project)["README.md"].decode().split("---\n", 2)
    assert yaml.safe_load(header)["pretty_name"] == " ".join(words.split())
    page = MarkdownIt("commonmark").enable("table").render(body)
    assert page.count("x --- configs: [] &lt;script&gt; [a](b) *c* # d") == 3
    assert "&lt;b&gt;|Ann and Ben</td>" in page
    assert load(project).num_rows == 4


def test_a_name_that_ends_in_parquet_gets_the_table_alone(labelled):
    notes = []
    pieces = endings.as_named("a.parquet", "parquet", [written(labelled.project)], notes.append)
    assert len(pandas.read_parquet(io.BytesIO(b"".join(pieces)))) == 4
    assert "card and the model-labelled rows" in notes[0]


def test_long_texts_make_short_pieces():
    assert [len(piece) for piece in light_pieces([["a" * 900_000]] * 7)] == [3, 3, 1]

import json
import shutil

import pytest

from tests.prerequisites import shared


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text("She left because it\nrained. Nobody followed her.")
    return path


def test_segment_prints_clauses_or_offsets(installation, story):
    assert installation.run("segment", story).stdout.splitlines()[:2] == [
        "She left",
        "because it rained.",
    ]
    clauses = json.loads(installation.run("segment", story, "--format", "json").stdout)
    assert clauses[1] == {"begin": 9, "end": 27, "text": "because it\nrained."}


def test_commands_work_on_an_empty_data_folder_and_explain_mistakes(installation, story, tmp_path):
    (tmp_path / "empty.txt").touch()
    mistakes = {
        ("import", "p", tmp_path / "empty.txt", "--scheme", "genericity"): "empty.txt",
        ("import", "p", story): "needs --scheme",
        ("import", "p", story, "--scheme", "colours"): "no scheme “colours”",
        ("report", "p"): "There is no project “p”. Known: none yet.",
        ("segment", tmp_path / "absent.txt"): "absent.txt: No such file",
    }
    for arguments, complaint in mistakes.items():
        done = installation.run(*arguments, check=False)
        assert (done.returncode, done.stdout) == (1, "")
        assert complaint in done.stderr
        assert len(done.stderr.splitlines()) == 1
    assert "Clauses: 3" in installation.run("import", "p", story, "--scheme", "genericity").stderr
    assert json.loads(installation.run("report", "p", "--format", "json").stdout)["figures"] == []


def test_the_migrations_match_the_models(installation):
    done = installation.run("manage", "makemigrations", "--check", "--dry-run")
    assert "No changes detected" in done.stdout


def test_export_writes_a_file(installation, tmp_path):
    table = shutil.copy(shared("data/wikigenerics/okapi.csv"), tmp_path)
    installation.run("import", "okapi", table)
    output = tmp_path / "gold.jsonl"
    installation.run(
        "export", "okapi", "--format", "jsonl", "--content", "gold", "--output", output
    )
    first = json.loads(output.read_text().splitlines()[0])
    assert (first["begin"], first["combined"], first["source"]) == (0, ["GEN_gen"], "import")


@pytest.mark.parametrize(
    ("corpus", "options"), [("sitent", ["--by", "genre"]), ("wikigenerics", [])]
)
def test_a_real_corpus_gives_the_reference_figures(real, corpus, options):
    def identity(figure):
        return figure["group"], figure["field"], figure["measure"], *figure["annotators"]

    expected = json.loads(shared(f"expected/{corpus}.json").read_text())["figures"]
    report = json.loads(real(corpus).run("report", "real", *options, "--format", "json").stdout)
    ours = {identity(figure): figure for figure in report["figures"]}
    assert expected
    for figure in expected:
        found = ours[identity(figure)]
        assert found["n"] == figure["n"], figure
        assert found["value"] == pytest.approx(figure["value"], abs=1e-6), figure
        assert found["low"] < found["value"] < found["high"], figure


@pytest.mark.parametrize(("corpus", "by"), [("sitent", ["--by", "genre"]), ("wikigenerics", [])])
def test_a_real_corpus_survives_its_own_format_with_the_same_figures(
    real, installation, tmp_path, corpus, by
):
    home, path = real(corpus), tmp_path / "corpus.zip"
    home.run("export", "real", "--format", corpus, "--output", path)
    installation.run("import", "real", path)
    before, after = (
        each.run("report", "real", *by, "--format", "json").stdout for each in (home, installation)
    )
    assert json.loads(before)["figures"]
    assert before == after


def test_a_real_corpus_moves_to_an_empty_server_as_an_archive(real, installation, tmp_path):
    home, path = real("wikigenerics"), tmp_path / "study.zip"
    home.run("export", "real", "--format", "archive", "--output", path)
    installation.run("import", "real", path)
    before, after = (
        each.run("report", "real", "--format", "json").stdout for each in (home, installation)
    )
    assert json.loads(before)["figures"]
    assert before == after

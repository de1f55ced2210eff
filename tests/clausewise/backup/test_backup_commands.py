import pytest
from click.testing import CliRunner

from clausewise.cli import main
from clausewise.files import written_whole
from tests.clausewise.backup.restorer import backed_up


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def test_a_backup_goes_into_a_folder_or_a_pipe_but_never_over_another_file(team, tmp_path):
    assert run("backup", tmp_path).exit_code == 0
    (named,) = tmp_path.glob("clausewise-*.zip")
    assert "is whole" in run("restore", "--check", named).stderr
    assert (
        "is whole" in run("restore", "--check", "-", input=run("backup", "-").stdout_bytes).stderr
    )
    (thesis := tmp_path / "thesis.tex").write_text("Chapter 1")
    assert "is not a backup" in run("backup", thesis).stderr
    assert thesis.read_text() == "Chapter 1"


def test_an_empty_server_is_not_backed_up(transactional_db, tmp_path):
    assert "no account or project" in run("backup", tmp_path / "copy.zip").stderr
    assert not list(tmp_path.iterdir())


def test_an_interrupted_file_leaves_the_one_before_it(tmp_path):
    def interrupted():
        with written_whole(path) as file:
            file.write(b"tod")
            raise KeyboardInterrupt

    (path := tmp_path / "copy.zip").write_text("yesterday")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["yesterday"]


@pytest.mark.sqlite_only
def test_a_damaged_database_is_set_aside_only_when_told(team, installation, tmp_path):
    (file := tmp_path / "copy.zip").write_bytes(backed_up())
    installation.home.mkdir()
    (installation.home / "clausewise.sqlite3").write_text("rubble" * 1000)
    assert "is damaged" in installation.run("restore", file, check=False).stderr
    installation.settings["CLAUSEWISE_SECRET_KEY"] = "another key " * 5
    told = installation.run("restore", file, "--overwrite").stderr
    assert "Judgments: 2." in told
    assert "CLAUSEWISE_SECRET_KEY is not the key of this backup" in told
    assert next(installation.home.glob("*-damaged.sqlite3")).read_text() == "rubble" * 1000

"""What each release wrote opens, whole, in this one. `keep.py` adds a release."""

import json
import lzma
from importlib.metadata import version
from pathlib import Path

import pytest

from accounts import tokens
from agreement.figures.shapes import figures_in
from agreement.snapshots import latest
from annotation import schemes
from annotation.crowd import admission
from annotation.models import Project, Worker
from clausewise import archive
from clausewise.models import Webhook
from jobs.running import run_pending
from tests.clausewise.backup.restorer import restore
from tests.releases import facts

HERE = Path(__file__).parent
each_release = pytest.mark.parametrize(
    "release", sorted(path.parent for path in HERE.glob("*/facts.json")), ids=lambda p: p.name
)


def truth_of(release):
    return json.loads((release / "facts.json").read_text(encoding="utf-8"))


def assert_server_is_whole(release, settings):
    truth = truth_of(release)
    now = {project.slug: facts.of(project) for project in Project.objects.all()}
    assert facts.lost(truth["projects"], now) == []
    assert tokens.owner_of(truth["token"]).username == "lena"
    assert dict(Webhook.objects.values_list("url", "secret")) == truth.get("webhooks", {})
    settings.SECRET_KEY = (settings.CLAUSEWISE_HOME / "secret-key").read_text()
    assert admission.readmit(Worker.objects.get(external_id="second"), truth["resume_code"])
    run_pending()
    shown = figures_in(latest.snapshot(Project.objects.get(slug="genericity")).content["groups"][0])
    assert shown
    assert all(
        each["interval"] == "jackknife" or each["interval_reason"]
        for each in shown
        if each["value"]
    )
    waiting = Project.objects.get(slug="crowd").documents.get(name="waiting")
    assert waiting.version.text == "Herons wait. Fish pass."


def test_this_release_is_kept_with_every_built_in_scheme():
    projects = truth_of(HERE / version("clausewise"))["projects"]
    kept, offered = {each["scheme"] for each in projects.values()}, set(schemes.builtin_names())
    # Between releases, there may be schemes that the last one did not have.
    is_between = "## Unreleased" in (HERE.parents[1] / "CHANGELOG.md").read_text("utf-8")
    assert kept <= offered if is_between else kept == offered


@each_release
def test_its_backup_restores(release, transactional_db, settings, tmp_path):
    settings.CLAUSEWISE_HOME = tmp_path
    restore((release / "backup.zip").read_bytes())
    assert_server_is_whole(release, settings)


@each_release
@pytest.mark.sqlite_only
def test_its_database_migrates(release, installation, transactional_db, settings, tmp_path):
    installation.home.mkdir()
    (installation.home / "secret-key").write_text(truth_of(release)["secret_key"])
    database = lzma.decompress((release / "clausewise.sqlite3.xz").read_bytes())
    (installation.home / "clausewise.sqlite3").write_bytes(database)
    assert "kappa" in installation.run("report", "genericity", "--format", "json").stdout

    # A backup carries the migrated database to where the test can look into it.
    installation.run("backup", tmp_path / "migrated.zip")
    settings.CLAUSEWISE_HOME = tmp_path
    restore((tmp_path / "migrated.zip").read_bytes())
    assert_server_is_whole(release, settings)


@each_release
def test_its_archives_import(release, db):
    for slug, kept in truth_of(release)["projects"].items():
        with (release / "archives" / f"{slug}.zip").open("rb") as file:
            assert facts.lost(kept, facts.of(archive.restore(file, slug))) == []

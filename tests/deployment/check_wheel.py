"""Clausewise as it is installed, far from the checkout. `make test-wheel` runs this file.

The wheel is built by pip from a git URL, and that repository holds only what .dockerignore lets
into the image. So one build shows that all three ways to install have every file they need.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from packaging.requirements import Requirement

from tests.deployment.visitor import Visitor
from tests.prerequisites import ROOT
from tests.servers import Installation, eventually

STORY = "She left because it rained. Nobody followed her."
TABLE = "text,annotator,rating\n" + "".join(
    f"Sentence {number}.,{name},{number}\n" for number in (1, 2, 3) for name in ("ada", "ben")
)


class InstalledWheel(Installation):
    @property
    def environment(self):
        return {"PATH": os.defpath, "CLAUSEWISE_HOME": str(self.home)}

    def command(self, *arguments):
        return [self.home.parent / "venv/bin/clausewise", *map(str, arguments)]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_the_images_files(repository):
    for pattern in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        for source in ROOT.glob(pattern):
            copy = repository / source.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(source, copy)
    git = ("git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "Everything")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    commit_the_images_files(folder / "source")
    pip, url = (sys.executable, "-m", "pip"), f"git+{(folder / 'source').as_uri()}"
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, url)
    shutil.rmtree(folder / "source")
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    # A constraint installs nothing, so a dependency that the wheel does not declare is missed.
    pip += ("--python", folder / "venv/bin/python")
    pins = ("--constraint", ROOT / "requirements.txt")
    run(*pip, "install", "--no-compile", *pins, *folder.glob("*.whl"))
    return InstalledWheel(folder / "home", {})


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_requirements_txt_pins_just_what_the_wheel_needs(installed):
    def names(lines):
        return {re.sub(r"[-_.]", "-", re.split(r"==|-\d", line)[0]).lower() for line in lines}

    lines = re.findall(r"^\w.*", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    pinned = [line for line in lines if ";" not in line or Requirement(line).marker.evaluate()]
    found = installed.home.parent.glob("venv/lib/*/site-packages/*.dist-info")
    assert names(path.name for path in found) == names(pinned) | {"clausewise"}


def test_it_segments_a_text(installed):
    Path("story.txt").write_text(STORY, encoding="utf-8")
    clauses = installed.run("segment", "story.txt").stdout.splitlines()
    assert clauses == ["She left", "because it rained.", "Nobody followed her."]


def test_it_imports_labels_and_reports_on_them(installed):
    Path("labels.csv").write_text(TABLE, encoding="utf-8")
    installed.run("import", "ratings", "labels.csv", "--scheme", "specificity")
    figures = json.loads(installed.run("report", "ratings", "--format", "json").stdout)["figures"]
    alphas = [each for each in figures if each["field"] == "rating" and "alpha" in each["measure"]]
    assert {alpha["value"] for alpha in alphas} == {1}
    assert "<table" in installed.run("report", "ratings", "--format", "html").stdout


def test_it_serves_pages_with_their_assets_and_runs_a_job(installed):
    lena = Visitor()
    with installed.serving() as (url, link):
        german = requests.get(f"{url}/sign-in/", headers={"Accept-Language": "de"}, timeout=30)
        assert "Passwort vergessen?" in german.text
        lena.join(link, "lena")
        lena.post(f"{url}/new-project/", name="Story", scheme="genericity")
        lena.post(f"{url}/projects/story/texts/", text=STORY, title="Rainy day")
        eventually(lambda: "1 document" in lena.get(f"{url}/projects/story/texts/").text)
        for path in ("/projects/story/texts/", "/api/v1/"):
            assets = re.findall(r'"(/static/[^"]+)"', lena.get(url + path).text)
            assert {".css", ".js"} <= {Path(asset).suffix for asset in assets}
            assert [asset for asset in assets if lena.get(url + asset).status_code != 200] == []
        assert lena.get(f"{url}/api/v1/openapi.json").json()["paths"]

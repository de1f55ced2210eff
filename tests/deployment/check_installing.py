"""What the manual says about installing. It needs a package index, so `make test-wheel` runs it."""

import os
import re
import subprocess
from dataclasses import dataclass

import pytest
from uv import find_uv_bin

from tests.deployment.check_wheel import STORY, commit_the_images_files, run
from tests.deployment.visitor import Visitor
from tests.prerequisites import ROOT
from tests.servers import Installation, eventually

UV = find_uv_bin()
PLATFORMS = {
    "Windows, x64": ["x86_64-pc-windows-msvc"],
    "macOS 13 or later, Apple silicon": ["aarch64-apple-darwin"],
    "macOS 13 or later, Intel": ["x86_64-apple-darwin"],
    "Linux with glibc 2.28 or later, x64 and Arm": [
        "x86_64-manylinux_2_28",
        "aarch64-manylinux_2_28",
    ],
}


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def claims():
    manual = read("docs/guides/administrator/installing.md")
    rows = re.findall(r"^\| (.+) \| 3\.(\d+)(?: to 3\.(\d+))? \|$", manual, re.MULTILINE)
    assert [system for system, *_ in rows] == list(PLATFORMS)
    return [
        (platform, f"3.{minor}")
        for system, first, last in rows
        for platform in PLATFORMS[system]
        for minor in range(int(first), int(last or first) + 1)
    ]


@pytest.fixture(scope="module")
def locks(tmp_path_factory):
    """Each is resolved once for all systems, since asking the index takes most of the time."""
    folder = tmp_path_factory.mktemp("locks")
    sources = {
        "pinned": ["requirements.txt", "--no-deps"],
        "needed": ["pyproject.toml", "--constraints", "requirements.txt"],
        # What uv and pipx take, even if only an older release has a wheel.
        "newest": ["pyproject.toml"],
    }
    for name, source in sources.items():
        output = ("--output-file", folder / f"pylock.{name}.toml")
        run(
            UV, "pip", "compile", "--universal", "--python-version=3.11", *output, *source, cwd=ROOT
        )
    return folder


@pytest.mark.parametrize(("platform", "python"), claims())
def test_no_system_needs_a_compiler(locks, platform, python):
    def installed(name):
        command = [UV, "pip", "install", "--dry-run", "--only-binary=:all:", "--target=nowhere"]
        command += ["--python-platform", platform, "--python-version", python]
        done = subprocess.run(
            [*command, "--requirements", f"pylock.{name}.toml"],
            env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
            cwd=locks,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return dict(re.findall(r"\+ (\S+)==(\S+)", done.stderr))

    assert "django" in installed("newest")
    assert installed("needed") == installed("pinned")


def test_no_other_python_is_let_in():
    minors = [int(python.removeprefix("3.")) for _, python in claims()]
    assert f'requires-python = ">=3.{min(minors)},<3.{max(minors) + 1}"' in read("pyproject.toml")


@dataclass
class AsInTheReadme(Installation):
    source: str

    @property
    def environment(self):
        return {name: value for name, value in super().environment.items() if name != "PYTHONPATH"}

    def command(self, *arguments):
        words = re.search(r"^    uvx (.+) serve$", read("README.md"), re.MULTILINE)[1].split()
        words[words.index(".")] = self.source
        return [UV, "tool", "run", *words, *map(str, arguments)]


@pytest.mark.parametrize("source", ["checkout", "wheel", "git"])
def test_one_command_installs_and_starts_it(source, tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    commit_the_images_files(checkout)
    monkeypatch.chdir(checkout if source == "checkout" else tmp_path)
    place = "." if source == "checkout" else f"git+{checkout.as_uri()}"
    if source == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path, checkout)
        [place] = [wheel.name for wheel in tmp_path.glob("*.whl")]
    laptop, lena = AsInTheReadme(tmp_path / "home", {}, place), Visitor()
    with laptop.serving(patience=600) as (url, link):
        lena.join(link, "lena")
        lena.post(f"{url}/new-project/", name="Story", scheme="genericity")
        lena.post(f"{url}/projects/story/texts/", text=STORY, title="Rainy day")
        eventually(lambda: "1 document" in lena.get(f"{url}/projects/story/texts/").text)

"""What differs between Windows, macOS and Linux. The workflow runs this file on all three."""

import ast
import socket
import tomllib

import psutil
import pytest

from corpora.formats.writers.zips import FileNames
from tests.prerequisites import ROOT
from tests.servers import Installation, eventually, free_port, running


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    """As on Windows, a pipe is in a code page."""
    settings = {"PYTHONIOENCODING": "cp1252"}
    return Installation(tmp_path_factory.mktemp("Jürgen Ż") / "home", settings)


@pytest.mark.parametrize("end", ["kill", "terminate"])
def test_the_worker_ends_with_the_site(laptop, end):
    with running(laptop.command("serve", "--port", free_port()), env=laptop.environment) as site:

        def workers():
            family = psutil.Process(site.pid).children(recursive=True)
            return [each for each in family if "worker" in each.cmdline()]

        found = eventually(workers)
        getattr(site, end)()
        eventually(lambda: all(map(has_ended, found)))


def test_a_port_that_is_in_use_is_refused(laptop):
    with socket.create_server(("127.0.0.1", 0)) as other:
        refused = laptop.run("serve", "--port", other.getsockname()[1], check=False)
    assert refused.returncode == 1
    assert "Cannot listen on 127.0.0.1" in refused.stderr


def test_output_is_utf8_whatever_the_code_page(laptop, tmp_path):
    (tmp_path / "story.txt").write_text("She left Łódź because κ fell.", encoding="utf-8")
    clauses = laptop.run("segment", tmp_path / "story.txt").stdout
    assert clauses.splitlines() == ["She left Łódź", "because κ fell."]
    assert "Łódź" in laptop.run("segment", tmp_path / "Łódź.txt", check=False).stderr


def test_no_file_is_read_or_written_in_the_default_encoding():
    """Ruff's rule for this misses a path whose type it cannot see."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    calls = [
        (f"{path}:{node.lineno}", [keyword.arg for keyword in node.keywords])
        for package in project["tool"]["importlinter"]["root_packages"]
        for path in (ROOT / package).rglob("*.py")
        if b"_text(" in (source := path.read_bytes())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and getattr(node.func, "attr", "") in ("read_text", "write_text")
    ]
    assert calls
    assert [place for place, keywords in calls if "encoding" not in keywords] == []


def test_exported_files_can_be_unpacked_on_windows_and_on_a_mac():
    names = map(FileNames().new, ["Con", "aux.1/nul", "console", "Jos\u00e9", "jose\u0301"])
    assert list(names) == ["_Con", "_aux.1/_nul", "console", "Jos\u00e9", "jose\u0301 (2)"]

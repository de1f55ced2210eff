"""The API from outside, on a server with a worker."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.servers import Installation

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "api.md"
MAKE_TOKEN = (
    "from accounts import models, tokens; "
    "print(tokens.issue(models.User.objects.create_superuser('lena'), 'test'))"
)
# The ids are those of the script's project. Without them nearly every request would get a 404.
CONFIGURATION = """
[dictionaries.ids]
values = [1, 2]

[parameters]
"path.project" = "otters"
"path.id" = { dictionary = "ids", probability = 0.8 }
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The address, a token, and what the manual's script printed there."""
    installation = Installation(tmp_path_factory.mktemp("home"), {})
    with installation.serving() as (url, _):
        token = installation.run("manage", "shell", "-v0", "-c", MAKE_TOKEN).stdout.strip()
        script = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
        settings = {"CLAUSEWISE_URL": url, "CLAUSEWISE_TOKEN": token, "no_proxy": "127.0.0.1"}
        done = subprocess.run(
            [sys.executable, "-c", script],
            env=installation.environment | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        yield url, token, done.stdout


def test_the_manuals_script_prints_kappa(site):
    # They agree on three clauses of four, and would on half by chance.
    assert site[2] == "cohen_kappa keyword lena 0.5\n"


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(
    site, tmp_path, monkeypatch
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    url, token, _ = site
    headers = {"Authorization": f"Bearer {token}"}
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{url}/api/v1/openapi.json"),
        *("--header", f"Authorization: Bearer {token}", "--seed", "5", "--max-examples", "5"),
        *("--phases", "fuzzing", "--generation-database", "none", "--max-redirects", "0"),
        *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
        *("--suppress-health-check", "all"),
        # It would pause the lead, or take their roles, and most later requests would be refused.
        *("--exclude-operation-id", "update_member"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    members = requests.get(f"{url}/api/v1/projects/otters/members/", headers=headers).json()
    assert members["count"] > 2, "no request got as far as a write"

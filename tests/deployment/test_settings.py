import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from clausewise import home, logs
from tests.deployment.visitor import Visitor
from tests.prerequisites import ROOT

PUBLIC = "https://labels.example.org"


def test_an_https_address_passes_djangos_deployment_check(installation):
    installation.settings["CLAUSEWISE_URL"] = PUBLIC
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy"]
    done = subprocess.run(command, env=installation.environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in done.stdout, done.stderr


def test_serve_works_behind_a_proxy_and_sends_plain_http_there(installation):
    installation.settings["CLAUSEWISE_URL"] = PUBLIC
    with installation.serving() as (url, _):
        page = Visitor(PUBLIC).get(f"{url}/sign-in/")
        assert page.status_code == 200
        assert "max-age=" in page.headers["Strict-Transport-Security"]
        assert page.cookies.get_dict()
        assert all(cookie.secure for cookie in page.cookies)
        assert Visitor().get(f"{url}/sign-in/").headers["Location"] == f"{PUBLIC}/sign-in/"
        assert Visitor().get(f"{url}/health/").status_code == 200


def test_a_key_from_the_environment_needs_no_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSEWISE_SECRET_KEY", "$" + "abcdef" * 10)
    assert home.secret_key(tmp_path / "absent") == "$" + "abcdef" * 10
    assert not (tmp_path / "absent").exists()


def test_a_short_key_and_an_unknown_log_level_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSEWISE_SECRET_KEY", "changeme")
    with pytest.raises(ImproperlyConfigured, match="50 characters or more"):
        home.secret_key(tmp_path)
    with pytest.raises(ImproperlyConfigured, match="one of DEBUG, INFO"):
        logs.configuration("LOUD")

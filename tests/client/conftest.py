import pytest

from clausewise.client import Client
from tests.api.test_live import MAKE_TOKEN
from tests.servers import Installation


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a server with a worker, and a token."""
    installation = Installation(tmp_path_factory.mktemp("client") / "home", {})
    with installation.serving() as (url, _):
        yield url, installation.run("manage", "shell", "-v0", "-c", MAKE_TOKEN).stdout.strip()


@pytest.fixture
def api(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("CLAUSEWISE_URL", site[0])
    monkeypatch.setenv("CLAUSEWISE_TOKEN", site[1])
    with Client() as client:
        yield client

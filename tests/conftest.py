import functools
import os
import sqlite3
from datetime import timedelta

import pytest
from django.conf import settings
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.test import Client

from agreement.snapshots import refreshing
from corpora.syntax import parser
from tests import servers, undefined_variables
from tests.cast import Team
from tests.prerequisites import shared

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


@receiver(connection_created)
def _as_strict_as_a_stock_sqlite(connection, **kwargs):
    """Debian's takes 250,000 parameters, which would hide what fails on a Mac or on Windows."""
    if connection.vendor == "sqlite":
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)


def pytest_collection_modifyitems(config, items):
    """The run on PostgreSQL repeats only the tests that use the test database outside a browser."""
    if ON_POSTGRESQL:
        repeated = [
            item
            for item in items
            if DATABASE_FIXTURES & set(item.fixturenames)
            and "browser" not in item.fixturenames
            and not item.get_closest_marker("sqlite_only")
        ]
        config.hook.pytest_deselected(items=[item for item in items if item not in repeated])
        items[:] = repeated


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    if ON_POSTGRESQL:
        with servers.postgresql() as port:
            settings.DATABASES["default"]["PORT"] = port
            yield
    else:
        yield


@pytest.fixture
def team(db):
    return Team.create()


@pytest.fixture
def visit():
    """`visit(member)` is a client signed in as that member."""

    def signed_in(who):
        client = Client()
        client.force_login(getattr(who, "user", who))
        return client

    return signed_in


@pytest.fixture
def installation(tmp_path):
    return servers.Installation(tmp_path / "home", {})


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """`real(corpus)` has that corpus installed as the project `real`. Do not change it."""

    @functools.cache
    def imported(corpus):
        scheme = {"sitent": "situation-entities", "wikigenerics": "genericity"}[corpus]
        home = servers.Installation(tmp_path_factory.mktemp(corpus), {})
        home.run("import", "real", shared(f"data/{corpus}"), "--scheme", scheme, from_nothing=True)
        return home

    return imported


@pytest.fixture(autouse=True)
def _no_rest_between_intervals(monkeypatch):
    """Or whether `run_pending` gets to them would depend on the machine's speed."""
    monkeypatch.setitem(refreshing.LONGEST_REST, refreshing.INTERVALS_JOB, timedelta(0))


@pytest.fixture(autouse=True)
def _no_parses_unless_asked_for(request, monkeypatch):
    """So that a test runs the same whether or not spaCy is installed."""
    if "spacy" not in request.fixturenames:
        monkeypatch.setattr(parser, "MODEL", "not_installed")
        monkeypatch.setattr(parser, "SIZES", ())


@pytest.fixture(autouse=True)
def undefined():
    """No test passes in which a template used a name that it did not get."""
    with undefined_variables.collected() as found:
        yield found
    assert not found, f"Undefined in templates: {sorted(found)}"

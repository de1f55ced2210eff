import logging

import pytest
from django.test import Client

from accounts import invitations, tokens
from clausewise.logs import DiscreetFormatter

SECRET = "Zm9yIHlvdXIgZXllcyBvbmx5"


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    return caplog


def test_a_failure_is_one_line_with_its_route_and_user(team, visit, log):
    visit(team.lena).get(team.url("texts/987654/?q=private"))
    assert log.text == "404 GET /projects/lions/texts/987654/ user=lena Not Found\n"


def test_a_failure_in_the_api_names_the_tokens_owner(team, client, log):
    headers = {"Authorization": f"Bearer {tokens.issue(team.lena.user, 'notebook')}"}
    client.get("/api/v1/projects/lions/items/987654/", headers=headers)
    assert log.text == "404 GET /api/v1/projects/lions/items/987654/ user=lena Not Found\n"


def test_a_crash_keeps_its_traceback_but_not_the_links_secret(db, log, monkeypatch):
    monkeypatch.setattr(invitations, "find", lambda token: {}[token])
    Client(raise_request_exception=False).get(f"/join/{SECRET}/")
    assert log.text.startswith("500 GET /join/<token>/ user=- Internal Server Error\nTraceback")
    assert log.text.endswith("KeyError: '…'\n")


def test_no_refusal_gives_a_link_away(db, log):
    client = Client(enforce_csrf_checks=True)
    client.get(f"/study/{SECRET}/")
    client.get(f"/join/{SECRET}/mistyped/")
    client.get(f"/join/{SECRET}/", headers={"Host": "elsewhere.example"})
    client.post("/sign-in/", secure=True, headers={"Referer": f"https://old.example/{SECRET}"})
    logging.getLogger("gunicorn.error").error("Error handling request %s", f"/join/{SECRET}/?a=1")
    assert [line[:4] for line in log.text.splitlines()] == ["404 ", "404 ", "400 ", "403 ", "Erro"]
    assert SECRET not in log.text

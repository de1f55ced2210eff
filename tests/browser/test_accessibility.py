"""Every page passes axe-core and fits a phone, and a screen reader can follow the labelling.

Pages are seen on a phone, where most overflows, and take turns at light and dark. With
`TEST_EVERY_LOOK=1` each is seen in both, on a phone and at a desk, which takes minutes.
"""

import os
from itertools import cycle, product
from pathlib import Path

import pytest
from django.conf import settings
from django.test.signals import template_rendered

from tests.browser import axe, tour

TEMPLATES = Path(__file__).parents[2] / "templates"
# A sentence each in the usual frame, which only a fault or an identity provider brings up.
NOT_ON_THE_TOUR = {
    "accounts/sent_already.html",
    "403_csrf.html",
    "500.html",
    "accounts/leaving.html",
}
NOT_ON_THE_TOUR |= {"api_reference.html"}  # Its own test waits for it to be drawn.
NOT_ON_THE_TOUR |= {"annotation/waiting.html"}  # It reloads each second. See test_waiting.py.
EVERY_LOOK = bool(os.environ.get("TEST_EVERY_LOOK"))
LOOKS = list(product([360, 1280], ["light", "dark"]))


@pytest.fixture
def rendered():
    names = set()

    def note(template, **_):
        names.add(template.name)

    template_rendered.connect(note)
    yield names
    template_rendered.disconnect(note)


def page_templates():
    paths = [path for path in TEMPLATES.rglob("*.html") if "{% extends" in path.read_text("utf-8")]
    return {path.relative_to(TEMPLATES).as_posix() for path in paths}


def faults_of(page, width, colours, dialogs_seen):
    page.set_viewport_size({"width": width, "height": 720})
    page.emulate_media(color_scheme=colours)
    if excess := page.evaluate("document.documentElement.scrollWidth - innerWidth"):
        yield f"{excess} pixels too wide"
    yield from axe.violations(page)
    for name in page.evaluate("[...document.querySelectorAll('dialog')].map(({ id }) => id)"):
        if EVERY_LOOK or name not in dialogs_seen:
            dialogs_seen.add(name)
            page.evaluate("(id) => document.getElementById(id).showModal()", name)
            yield from axe.violations(page, within="dialog[open]")
            page.evaluate("(id) => document.getElementById(id).close()", name)


def become(page, client):
    page.goto("about:blank")
    page.context.clear_cookies()
    if client:
        session = client.cookies[settings.SESSION_COOKIE_NAME]
        cookie = {"name": session.key, "value": session.value, "domain": "localhost", "path": "/"}
        page.context.add_cookies([cookie])


def test_no_page_has_a_serious_violation_or_is_too_wide_for_a_phone(
    live_server, transactional_db, windows, visit, rendered
):
    windows.tolerate("status of 4")
    page = windows.open(live_server.url)
    axe.install(page)
    faults, dialogs_seen, signed_in = [], set(), None
    for (user, address), turn in zip(tour.stops(), cycle(LOOKS[:2])):
        if user != signed_in:
            become(page, user and visit(user))
            signed_in = user
        page.goto(address)
        for look in LOOKS if EVERY_LOOK else [turn]:
            faults += [f"{address} {look}: {each}" for each in faults_of(page, *look, dialogs_seen)]
        if page.locator("[hx-trigger]").count():
            page.goto("about:blank")  # A page that polls would notice the next change, and leave.
    faults += [f"{name}: not on the tour" for name in page_templates() - rendered - NOT_ON_THE_TOUR]
    assert not faults, "\n".join(faults)


def live_regions(page):
    """The words of each polite live region, as Chromium hands them to a screen reader."""
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    nodes = {node["nodeId"]: node for node in tree["nodes"]}

    def words(node):
        if node["role"]["value"] == "StaticText":
            return node["name"]["value"]
        return " ".join(words(nodes[child]) for child in node["childIds"] if child in nodes)

    def is_live(node):
        properties = {each["name"]: each["value"] for each in node.get("properties", [])}
        return properties.get("live", {}).get("value") == "polite"

    return [words(node) for node in nodes.values() if is_live(node)]


def test_a_screen_reader_hears_each_clause_and_the_type_of_the_one_just_finished(labelling):
    batch = labelling(["Lions hunt.", "One escaped."])
    assert "1. Lions hunt." in live_regions(batch.page)
    batch.press("w")
    assert "Still to answer: Aspectual class, Habituality." in live_regions(batch.page)
    batch.press("s x")
    assert "Labelled Generic sentence. 2. One escaped." in live_regions(batch.page)
    batch.press("2")
    assert live_regions(batch.page)[0].startswith("Labelled Event. That was the last.")
    batch.press("ArrowUp")
    assert "1. Lions hunt. Labelled Generic sentence." in live_regions(batch.page)

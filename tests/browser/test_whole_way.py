"""From an empty data folder to exported gold, on the real server and with a real worker."""

import csv
import io
import json
import zipfile
from contextlib import closing, contextmanager, nullcontext

import psycopg2
import pytest
from celery import Celery
from playwright.sync_api import expect
from redis import Redis

from tests import servers
from tests.browser import steps

FERRY = ["The ferry is full.", "The captain waved.", "Ferries have flat decks."]
HARBOUR = ["The harbour is quiet.", "A gull landed.", "The water was cold."]
STATE, EVENT, GENERIC = "q a c", "q s z", "w a c"
ANN = {"ferry": [STATE, EVENT, GENERIC], "harbour": [STATE, EVENT, STATE]}
BEN = {"ferry": [STATE, EVENT, STATE], "harbour": [EVENT, EVENT, GENERIC]}
# They agree on 3 of 6. Ann has 3 states, 2 events and a generic sentence, and Ben 2, 3 and 1.
# So chance is (6 + 6 + 1) / 36, and kappa is (18 - 13) / (36 - 13).
KAPPA = 5 / 23


@pytest.fixture(params=["sqlite", "postgresql-and-celery"])
def deployment(request, installation):
    if request.param == "sqlite":
        yield installation
        return
    with servers.postgresql() as port, servers.redis() as redis_url:
        installation.settings["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{port}/postgres"
        installation.settings["REDIS_URL"] = redis_url
        yield installation


@pytest.fixture
def site(deployment):
    with deployment.serving() as address_and_link:
        yield address_and_link


def test_a_team_goes_from_raw_text_to_exported_gold(deployment, site, windows):
    url, first_link = site
    lena = steps.join(windows.open(url), first_link, "lena")
    look_at_the_example(lena)
    steps.create_project(lena, "Boats")
    add_texts(lena)
    cut_into_passages_of_three(lena)
    ann, ben, judith = (
        steps.join(windows.open(url), steps.invite(lena, name, role), name.lower())
        for name, role in [("Ann", "Annotator"), ("Ben", "Annotator"), ("Judith", "Adjudicator")]
    )
    for page in (ann, ben, judith):
        steps.open_project(page, "Boats")

    steps.go_to(lena, "Dashboard")
    expect(lena.get_by_role("heading", name="No labels yet")).to_be_visible()
    label(ann, ANN)
    expect(lena.locator("#progress").get_by_role("row", name="Ann 6")).to_be_visible()
    on_celery = "REDIS_URL" in deployment.settings
    with celery_held_back(deployment.settings) if on_celery else nullcontext():
        label(ben, BEN)
    read_the_dashboard(lena)

    adjudicate(judith)
    steps.go_to(lena, "Dashboard")
    expect(lena.locator("#gold")).to_have_text("6")
    steps.go_to(lena, "Export")
    check_judgments(exported(lena, "Judgments"))
    check_gold(exported(lena, "Gold"))


def look_at_the_example(page):
    steps.click(page, "Make an example project")
    expect(page.locator("#figures")).to_contain_text("Krippendorff")


def add_texts(page):
    steps.upload(page, "broken.zip", b"PK\x03\x04 and no more")
    expect(page.locator("main .error")).to_contain_text("broken.zip was not imported")
    expect(page.get_by_role("heading", name="No texts yet")).to_be_visible()

    steps.paste_text(page, "ferry", " ".join(FERRY), genre="news")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("harbour.txt", " ".join(HARBOUR))
    steps.upload(page, "more.zip", packed.getvalue(), genre="fiction")
    page.get_by_role("link", name="harbour").click()
    expect(page.locator(".line .words")).to_have_text(HARBOUR)


def cut_into_passages_of_three(page):
    steps.go_to(page, "Settings")
    page.get_by_label("Overlap", exact=True).fill("2")
    page.get_by_label("Passage size").fill("3")
    steps.click(page, "Save")
    steps.go_to(page, "Texts")
    expect(page.get_by_role("link", name="Overlap 2, passages of 3")).to_be_visible()


def label(page, keys):
    for _ in keys:
        sheet = steps.take_batch(page)
        sheet.press(" ".join(keys[page.locator(".project-name").inner_text()]))
        sheet.submit()
    expect(page.get_by_role("heading", name="You have finished")).to_be_visible()


@contextmanager
def celery_held_back(settings):
    """Stop the worker from reading its queue, and see that the job then waits in Redis."""
    with Celery(broker=settings["REDIS_URL"], set_as_current=False) as app:
        one_reply = {"timeout": 30, "limit": 1}
        assert app.control.cancel_consumer("celery", reply=True, **one_reply)
        servers.eventually(lambda: not any(app.control.inspect(**one_reply).active().values()))
        yield
        with Redis.from_url(settings["REDIS_URL"]) as broker:
            waiting = [json.loads(message) for message in broker.lrange("celery", 0, -1)]
        assert {message["headers"]["task"] for message in waiting} == {"clausewise.run_jobs"}
        with closing(psycopg2.connect(settings["DATABASE_URL"])) as database:
            cursor = database.cursor()
            cursor.execute("SELECT 1 FROM jobs_job WHERE state = 'queued'")
            assert cursor.fetchall()
        assert app.control.add_consumer("celery", reply=True, **one_reply)


def read_the_dashboard(page):
    cohen = page.locator("#figures").get_by_role("row", name="Ann : Ben").get_by_role("cell")
    expect(cohen.nth(0)).to_have_text("6")
    expect(cohen.nth(1)).to_have_text(f"{KAPPA:.2f}")
    states = page.locator(".matrix tbody tr").filter(has_text="State")
    states.get_by_role("cell").nth(1).get_by_role("link").click()
    expect(page.locator("main")).to_contain_text("Ann gave State and Ben gave Event")
    expect(page.locator(".result mark")).to_have_text([HARBOUR[0]])


def adjudicate(page):
    steps.go_to(page, "Adjudicate")
    expect(page.locator(".result mark")).to_have_text([FERRY[2], HARBOUR[0], HARBOUR[2]])
    steps.press_and_load(page, "Enter")
    expect(page.get_by_role("heading", name="Split on main referent")).to_be_visible()
    steps.press_and_load(page, "2")
    expect(page.get_by_role("status")).to_contain_text("is saved: State")
    steps.press_and_load(page, "u")
    expect(page.get_by_role("status")).to_have_text("The ruling is undone.")
    steps.press_and_load(page, "1")

    page.keyboard.type("oqsx")
    page.keyboard.type("Every evening.")
    steps.press_and_load(page, "Enter")

    steps.press_and_load(page, "b")
    expect(page.get_by_role("heading", name="Nothing to decide")).to_be_visible()


def exported(page, content):
    """The rows as JSON Lines gives them, after checking that CSV says the same."""
    lines = steps.export(page, content, "JSON Lines").splitlines()
    rows = [json.loads(line) for line in lines]
    table = csv.DictReader(io.StringIO(steps.export(page, content, "CSV")))
    texts = {"ferry": " ".join(FERRY), "harbour": " ".join(HARBOUR)}
    for row, cells in zip(rows, table, strict=True):
        assert row["text"] == texts[row["document"]][row["begin"] : row["end"]]
        assert cells["se_type"] == "+".join(row["se_type"])
        assert all(cells[name] == str(row[name]) for name in ("document", "begin", "end", "text"))
    return rows


def check_judgments(rows):
    types = {STATE: ["STATE"], EVENT: ["EVENT"], GENERIC: ["GENERIC_SENTENCE"]}
    for name, keys in [("Ann", ANN), ("Ben", BEN)]:
        given = [row["se_type"] for row in rows if row["annotator"] == name]
        assert given == [types[each] for each in keys["ferry"] + keys["harbour"]]


def check_gold(rows):
    columns = ("se_type", "source", "adjudicator", "reason", "ambiguous")
    assert [row["text"] for row in rows] == FERRY + HARBOUR
    assert [tuple(row[name] for name in columns) for row in rows] == [
        (["STATE"], "vote", "", "", False),
        (["EVENT"], "vote", "", "", False),
        (["GENERIC_SENTENCE"], "adjudicator", "Judith", "", False),
        (["GENERALIZING_SENTENCE"], "adjudicator", "Judith", "Every evening.", False),
        (["EVENT"], "vote", "", "", False),
        (["GENERIC_SENTENCE", "STATE"], "adjudicator", "Judith", "", True),
    ]

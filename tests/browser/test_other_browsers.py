"""Labelling, working offline, marking spans and adjudicating, in real Firefox and in WebKit.

Playwright drives only its own builds of these two, so this file speaks WebDriver.
"""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from django.conf import settings
from django.core.servers.basehttp import WSGIRequestHandler
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from annotation.models import Edit, Judgment, Ruling
from annotation.work import assignment
from tests.cast import EVENT, STATE, Team, document
from tests.prerequisites import missing
from tests.servers import eventually, running

TYPES = [["STATE"], ["EVENT"], ["GENERIC_SENTENCE"]]


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is missing")


def firefox(stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # no calls home
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    """WebKitGTK has the engine of Safari, and needs a screen."""
    driver, xvfb = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    screen = stack.enter_context(running(xvfb, stdout=subprocess.PIPE))
    environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
    service = webdriver.WebKitGTKService(driver, env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request):
    with ExitStack() as stack, request.param(stack) as driver:
        driver.set_window_size(1280, 800)
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver
        stale = [StaleElementReferenceException]
        self.until = WebDriverWait(driver, 30, 0.05, stale).until

    def find(self, selector):
        return self.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector))

    def expect(self, selector, words):
        self.until(lambda _: words in self.find(selector).text, f"no “{words}” in {selector}")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def press_and_load(self, key, *, holding=None):
        before = self.driver.current_url
        keys = ActionChains(self.driver)
        (
            keys.key_down(holding).send_keys(key).key_up(holding)
            if holding
            else keys.send_keys(key)
        ).perform()
        self._await_other_than(before)

    def open(self, address):
        self.driver.get(address)
        self._await_other_than("about:blank")

    def _await_other_than(self, address):
        """WebKit's driver returns before a page's modules have run, when keys do nothing yet."""
        loaded = "return location.href != arguments[0] && document.readyState == 'complete'"
        # A script that the old page has begun may be cut off by the new one.
        wait = WebDriverWait(self.driver, 30, 0.05, [WebDriverException])
        wait.until(lambda driver: driver.execute_script(loaded, address), f"still at {address}")


@pytest.fixture
def browse(browser, live_server, transactional_db, visit):
    def signed_in(who, path):
        page = Page(browser)
        page.open(f"{live_server.url}/sign-in/")
        session = visit(who).cookies[settings.SESSION_COOKIE_NAME]
        browser.add_cookie({"name": session.key, "value": session.value, "path": "/"})
        page.open(live_server.url + path)
        return page

    yield signed_in
    browser.get("about:blank")


def labelling(browse, team, clauses):
    team.add(document("lions", clauses))
    page = browse(team.ann, team.url(f"batches/{assignment.next_batch(team.ann).pk}/"))
    page.find(".line[aria-current]")
    return page


def stored(page, field):
    page.expect("#save-status", "All saved")
    return [each.values.get(field) for each in Judgment.objects.order_by("item__number")]


def test_a_batch_is_labelled_by_key_and_by_click_and_submitted(browse, team):
    page = labelling(browse, team, 3)
    assert not page.find("#too-old").is_displayed()
    page.press("12")
    page.find("[data-value=generic]").click()
    chosen, other = page.find("[data-value=generic]"), page.find("[data-value=specific]")
    colours = [each.value_of_css_property("background-color") for each in (chosen, other)]
    assert colours[0] not in (colours[1], chosen.value_of_css_property("color"))
    page.press("4")
    assert stored(page, "se_type") == TYPES
    page.press_and_load(Keys.ENTER, holding=Keys.CONTROL)
    assert not Judgment.objects.filter(submitted_at=None).exists()


def test_work_done_offline_survives_leaving_the_page(browse, team, monkeypatch):
    def hang_up(handler):
        handler.close_connection = True

    page = labelling(browse, team, 3)
    address = page.driver.current_url
    with monkeypatch.context() as offline:
        # Also for the connections that are open, and wait for their next request.
        offline.setattr(WSGIRequestHandler, "parse_request", hang_up)
        page.press("124")
        page.expect("#save-status", "3 unsaved · offline")
        page.driver.get("about:blank")
        assert not Edit.objects.exists()
    page.open(address)
    eventually(lambda: Edit.objects.count() == 3)
    assert stored(page, "se_type") == TYPES


def test_spans_are_marked_by_dragging_and_by_key(browse):
    page = labelling(browse, Team.create("entity-class"), ["We 😀 met old José there."])
    page.press(Keys.RIGHT, "w")
    words = {each.text: each for each in page.driver.find_elements(By.CSS_SELECTOR, ".stage .word")}
    ActionChains(page.driver).drag_and_drop(words["old"], words["José"]).perform()
    assert page.driver.execute_script("return String(getSelection())") == ""
    page.press("q")
    [spans] = stored(page, "mentions")
    assert [(each["begin"], each["end"], each["text"]) for each in spans] == [
        (0, 2, "We"),
        (9, 17, "old José"),
    ]


def test_a_dispute_is_ruled_on_by_key(browse, team):
    team.add(document("lions", 1))
    team.label(team.ann, [STATE])
    team.label(team.ben, [EVENT])
    page = browse(team.judith, team.url("queue/"))
    page.press_and_load(Keys.ENTER)
    page.press("rsee table 1", Keys.ENTER)
    page.press_and_load("2")
    ruling = Ruling.objects.get()
    assert (ruling.values["se_type"], ruling.reason) == (["EVENT"], "see table 1")

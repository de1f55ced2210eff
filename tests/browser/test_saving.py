"""No edit is lost, doubled or silently overwritten, whatever the network and the tabs do."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.models import Batch, Edit
from tests.browser import steps
from tests.browser.labelling_page import OUTBOX, LabellingPage

FIVE_KEYS = "1 2 4 6 2"
FIVE_LABELS = ["State", "Event", "Generic sentence", "Generalizing sentence", "Event"]
FIVE_TYPES = [["STATE"], ["EVENT"], ["GENERIC_SENTENCE"], ["GENERALIZING_SENTENCE"], ["EVENT"]]


def types(sheet):
    return [judgment.values.get("se_type") for judgment in sheet.stored()]


def expect_five_stored_once(sheet):
    assert types(sheet) == FIVE_TYPES
    assert Edit.objects.count() == 5
    sheet.expect_labels(*FIVE_LABELS)


def test_work_done_offline_survives_closing_the_tab(labelling, windows):
    windows.tolerate("ERR_INTERNET_DISCONNECTED")
    sheet = labelling(5)
    window, address = sheet.page.context, sheet.page.url
    window.set_offline(True)
    sheet.press(FIVE_KEYS)
    expect(sheet.status).to_contain_text("5 unsaved · offline")
    sheet.page.close()
    assert not Edit.objects.exists()

    window.set_offline(False)
    tab = window.new_page()
    tab.goto(address)
    expect_five_stored_once(LabellingPage(tab))


def test_work_done_after_the_sign_in_expired_is_saved_on_signing_in(labelling, windows):
    windows.tolerate("status of 401")
    sheet = labelling(5)
    Session.objects.all().delete()
    sheet.press(FIVE_KEYS)
    expect(sheet.status).to_have_text("5 unsaved · sign in")
    sheet.status.get_by_role("link").click()
    steps.sign_in(sheet.page, "ann")
    expect_five_stored_once(sheet)


def test_work_is_sent_again_after_a_server_error(labelling, windows):
    windows.tolerate("status of 500")
    sheet = labelling(5)
    sheet.intercept_saves(lambda route: route.fulfill(status=500))
    sheet.press(FIVE_KEYS)
    expect(sheet.status).to_contain_text("5 unsaved · server error")
    sheet.page.unroute(OUTBOX)
    expect_five_stored_once(sheet)


def test_a_batch_submitted_offline_arrives_with_the_connection(labelling, windows):
    windows.tolerate("ERR_INTERNET_DISCONNECTED")
    sheet = labelling(2)
    sheet.page.context.set_offline(True)
    sheet.press("1 2 Control+Enter")
    expect(sheet.status).to_contain_text("offline")
    sheet.page.context.set_offline(False)
    sheet.page.wait_for_url("**/work/")
    assert Batch.objects.get().state == Batch.State.SUBMITTED


def test_edits_confirmed_while_the_page_is_still_loading_are_shown(labelling, windows):
    windows.tolerate("status of 500")
    sheet = labelling(5)
    page = sheet.page
    sheet.intercept_saves(lambda route: route.fulfill(status=500))
    sheet.press(FIVE_KEYS)
    address, tab, held = page.url, page.context.new_page(), []
    page.close()

    tab.route("**/worksheet.js*", lambda route: held.append(route))
    with tab.expect_request("**/worksheet.js*"):
        tab.goto(address, wait_until="commit")
    expect(tab.locator("#save-status")).to_have_text("✓ All saved")
    held[0].continue_()
    expect_five_stored_once(LabellingPage(tab))


def test_an_edit_confirmed_during_a_reload_is_shown_after_it(labelling):
    sheet = labelling(2)
    page, held = sheet.page, []
    sheet.intercept_saves(lambda route: route.continue_() if held else held.append(route))
    with page.expect_request(OUTBOX):
        sheet.press("2")

    def answer_from_before_the_edit(route):
        stale = route.fetch()
        with page.expect_event("requestfinished"):
            held[0].continue_()
        route.fulfill(response=stale)

    page.route(page.url, answer_from_before_the_edit)
    page.reload()
    sheet.expect_labels("Event", "")
    assert types(sheet) == [["EVENT"], None]


@pytest.mark.parametrize(
    ("choice", "label", "stored"),
    [("Keep mine", "Event", ["EVENT"]), ("Discard mine", "State", ["STATE"])],
)
def test_a_stale_tab_shows_the_conflict_and_lets_the_annotator_choose(
    labelling, choice, label, stored
):
    first = labelling(2)
    stale = first.another_tab()
    first.press("1")
    first.expect_saved()

    stale.press("2 4")
    expect(stale.set_aside).to_contain_text("changed in another tab, to “State”")
    expect(stale.status).to_have_text("1 set aside")
    with stale.page.expect_navigation():
        steps.click(stale.page, choice)
    assert types(stale) == [stored, ["GENERIC_SENTENCE"]]
    stale.expect_labels(label, "Generic sentence")
    expect(first.set_aside).to_be_empty()


def test_a_held_key_with_every_save_sent_twice_gives_one_judgment_each(labelling, team):
    team.project.passage_size = 60
    team.project.save()
    sheet = labelling(60)

    def send_twice(route):
        route.fetch()
        route.continue_()

    sheet.intercept_saves(send_twice)
    for _ in range(70):
        sheet.page.keyboard.down("2")
    sheet.page.keyboard.up("2")
    assert types(sheet) == [["EVENT"]] * 60
    assert Edit.objects.count() == 60
    assert Batch.objects.get().state == Batch.State.OPEN

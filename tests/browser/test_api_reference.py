from playwright.sync_api import expect

from tests.browser import axe


def test_a_new_token_tries_a_route_in_the_reference_with_no_request_elsewhere(
    team, browse, live_server
):
    page = browse(team.lena, "/")
    axe.install(page)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.get_by_role("link", name="lena").click()
    page.get_by_role("link", name="Manage tokens").click()
    page.get_by_label("Name").fill("notebook")
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_label("Copy your token").input_value()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == token
    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    for group in ("imports", "projects"):
        page.locator(f".opblock-tag[data-tag={group}]").click()
    page.get_by_text("List your projects").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"slug": "lions"')
    page.locator(".opblock-tag[data-tag=projects]").click()
    page.get_by_text("Upload files with texts").click()
    page.get_by_role("tab", name="Schema").last.click()
    expect(page.locator(".model-box").first).to_be_visible()
    assert axe.violations(page) == []
    assert all(url.startswith((live_server.url, "blob:")) for url in requested)

from playwright.sync_api import expect

from annotation.projects import sizes
from jobs.running import run_pending
from tests.browser import axe
from tests.cast import EVENT, STATE, document


def test_pages_and_files_of_a_large_project_follow_by_themselves(team, browse, monkeypatch):
    team.add(document("lion", 2))
    team.label(team.ann, [STATE, EVENT])
    team.label(team.ben, [STATE, STATE])
    monkeypatch.setattr(sizes, "SMALL", 0)
    page = browse(team.lena, team.url("dashboard/"))
    expect(page.get_by_text("Grouping by metadata…")).to_be_visible()
    run_pending()
    expect(page.get_by_text("Grouping by metadata…")).to_be_hidden()

    def without_reloading(route):
        response = route.fetch()
        route.fulfill(response=response, headers=response.headers | {"refresh": "600"})

    axe.install(page)
    page.route("**/report/", without_reloading, times=1)
    page.goto(team.url("report/"))
    expect(page.get_by_role("heading", name="Writing the report…")).to_be_visible()
    assert axe.violations(page) == []

    page.reload()
    expect(page.get_by_role("heading", name="Writing the report…")).to_be_visible()
    run_pending()
    expect(page.get_by_role("heading", name="Methods")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
        expect(page.get_by_text("The download starts by itself")).to_be_visible()
        run_pending()
    assert download.value.suggested_filename == "lions-agreement.csv"

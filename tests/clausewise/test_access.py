import pytest

from accounts import tokens
from annotation import members
from annotation.crowd import admission
from tests.cast import EVENT, STATE, Team, document, open_crowd, user
from tests.routes import addresses, everything_seen_by, project_routes, routes

OPEN_TO_ALL = {"/sign-in/", "/join/<str:token>/"}
STUDY = {path for path, _ in routes() if path.startswith("/study/<slug:token>/")}
ASKS_FOR_A_TOKEN = {"/api/v1/<path:route>"}


@pytest.fixture
def busy(team):
    team.add(document("lion", ["A secret roar.", "<script>alert(1)</script>"], genre="<b>wild</b>"))
    team.label(team.ann, [STATE, STATE], comment="<i>hm</i>")
    team.label(team.ben, [EVENT, EVENT])
    return team


def test_only_signing_in_joining_and_a_study_need_no_account():
    assert {
        path for path, view in routes() if not getattr(view, "login_required", True)
    } == OPEN_TO_ALL | STUDY | ASKS_FOR_A_TOKEN


def test_every_project_route_refuses_outsiders_and_other_roles(busy, visit, client):
    otto = visit(user("otto"))
    insiders = [(member, visit(member)) for member in (busy.lena, busy.ann, busy.judith)]
    for pattern, view in project_routes():
        address = addresses(pattern, busy.project)[0]
        for method in ("GET", "POST"):
            assert client.generic(method, address).url.startswith("/sign-in/")
            assert otto.generic(method, address).status_code == 404, pattern
            for member, browser in insiders:
                if not set(view.roles) & set(member.roles):
                    assert browser.generic(method, address).status_code == 403, pattern


def test_only_a_study_and_the_outbox_are_open_to_guests():
    marked = {path for path, view in routes() if hasattr(view, "open_to_guests")}
    assert marked == STUDY | {"/outbox/"}


def test_to_every_other_page_and_to_the_api_a_worker_is_nobody(busy, visit, client):
    member = admission.admit(open_crowd(busy.project), "w1").member
    guest = visit(member)
    pages = [addresses(pattern, busy.project)[0] for pattern, _ in project_routes()]
    for address in ["/", "/tokens/", "/new-project/", *pages]:
        assert guest.get(address).url.startswith("/sign-in/"), address
    assert members.find(member.user, busy.project.slug) is None
    bearer = {"Authorization": f"Bearer {tokens.issue(member.user, 'mine')}"}
    assert client.get("/api/v1/projects/", headers=bearer).status_code == 401


def test_an_invitation_does_not_make_a_guest_one_of_the_team(busy, visit):
    guest = visit(admission.admit(open_crowd(busy.project), "w1").member)
    invited, link = members.invite(busy.project, "Ida", ["lead"])
    assert 'type="password"' in guest.post(link).text
    invited.refresh_from_db()
    assert invited.user is None


def test_ids_of_another_project_open_nothing_in_ones_own(busy, visit):
    other = Team.create(name="Tigers")
    seen = everything_seen_by(visit(other.join("Mo", "lead", "annotator")), other.project)
    assert "secret roar" not in seen
    assert "secret roar" in everything_seen_by(visit(busy.lena), busy.project)


def test_markup_in_texts_genres_and_comments_stays_text(busy, visit):
    pages = ["dashboard/", "queue/", "texts/", f"items/{busy.item(2).pk}/", "items/"]
    seen = "".join(visit(busy.lena).get(busy.url(page)).text for page in pages)
    for tag in ("script>alert", "b>wild", "i>hm"):
        assert f"<{tag}" not in seen
        assert f"&lt;{tag.replace('>', '&gt;')}" in seen


def test_only_leads_and_the_administrator_create_projects(busy, visit):
    assert visit(busy.ann).get("/new-project/").status_code == 403
    assert visit(busy.ann).post("/new-example/").status_code == 403
    assert visit(busy.lena).get("/new-project/").status_code == 200


def test_an_expired_sign_in_redirects_the_whole_page_and_not_a_fragment(busy, client):
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{busy.url('dashboard/')}"}
    response = client.get(busy.url("dashboard/"), headers=headers)
    assert response.headers["HX-Redirect"] == "/sign-in/?next=%2Fprojects%2Flions%2Fdashboard%2F"

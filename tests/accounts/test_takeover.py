"""Lena leads one project. Ann works in it and in another, which must stay out of Lena's reach."""

import html
import re

import pytest
from django.contrib.auth import get_user

from accounts import invitations, throttle
from accounts.models import Invitation, ResetLink, User
from annotation import schemes
from annotation.crowd import admission
from annotation.models import Member
from annotation.projects import lifecycle, members
from common.errors import Refused
from tests.api.calls import Api
from tests.cast import PASSWORD, open_crowd, user


@pytest.fixture
def lena(team, visit):
    """Whatever a test does in her browser, Ann's account must come out as it went in."""
    lifecycle.create("Secret", schemes.builtin("genericity"), user("ann"))
    ann = User.objects.filter(username="ann").values()
    before, browser = ann.get(), visit(team.lena)
    yield browser
    assert ann.get() == before
    assert get_user(browser) != user("ann")
    assert browser.get("/projects/secret/settings/").status_code in (302, 404)
    assert not ResetLink.objects.exists()


def link_on(page):
    return html.unescape(re.search(r'id="new-link" readonly value="([^"]+)"', page.text)[1])


@pytest.mark.parametrize("action", ["reset", "deactivate", "anonymise"])
def test_the_administrators_pages_are_shut(team, lena, action):
    form = {"action": action, "username": "ann"}
    assert lena.post(f"/accounts/{team.ann.user_id}/", form).status_code == 403


def test_no_link_is_made_for_her_place_even_after_removing_her(team, lena):
    for state in ("removed", "active"):
        members.set_state(team.ann, state)
        page = lena.post(team.url(f"people/{team.ann.pk}/link/"), follow=True)
        assert "needs no invitation" in page.text
        reply = Api(team.lena).post(f"members/{team.ann.pk}/invitation/")
        assert "needs no invitation" in reply.text
    assert not Invitation.objects.exists()


@pytest.mark.parametrize("name", ["ann", "ANN", "ａｎｎ"])
def test_an_imported_name_that_is_like_her_user_name_does_not_lead_to_her(team, lena, name):
    imported = team.project.members.create(name=name, is_annotator=True)
    link = link_on(lena.post(team.url(f"people/{imported.pk}/link/"), follow=True))
    lena.post("/sign-out/")
    page = lena.post(link, {"username": name, "password": PASSWORD})
    assert "is taken" in page.text


def test_a_link_that_was_made_as_she_joined_does_not_take_her_place(team, lena, visit):
    late, path = invitations.issue("Join.")
    Member.objects.filter(pk=team.ann.pk).update(invitation=late)
    assert "no longer valid" in visit(user("otto")).post(path).text
    team.ann.user = None
    with pytest.raises(Refused):
        members.issue_link(team.ann)
    assert Member.objects.get(pk=team.ann.pk).user == user("ann")


def test_she_is_neither_anonymised_nor_resumed_like_a_worker(team, lena):
    page = lena.post(team.url(f"people/{team.ann.pk}/anonymise/"), follow=True)
    assert "only the administrator can anonymise" in page.text
    access = team.url(f"crowd/people/{team.ann.pk}/access/")
    assert lena.post(access).status_code == 404
    open_crowd(team.project).workers.create(member=team.ann, external_id="ann")
    assert "cannot come back" in lena.post(access, follow=True).text


def test_the_people_of_her_other_project_are_out_of_reach(team, lena):
    worker = admission.admit(open_crowd(lifecycle.named("secret")), "p1").member_id
    for path in (f"people/{worker}/anonymise/", f"crowd/people/{worker}/access/"):
        assert lena.post(team.url(path)).status_code == 404


def test_a_lost_resume_link_gets_past_the_throttle_and_opens_only_the_study(team, lena, client):
    worker = admission.admit(open_crowd(team.project), "p1")
    door = f"/study/{worker.crowd.token}/?PROLIFIC_PID=p1"
    pages = [client.post(door, {"resume_code": "AAAA"}).text for _ in range(throttle.LIMIT + 1)]
    assert ["Too many wrong tries" in page for page in pages[-2:]] == [False, True]
    link = link_on(lena.post(team.url(f"crowd/people/{worker.member_id}/access/")))
    client.post(link, {"resume_code": client.get(link).context["code"]})
    assert get_user(client) == worker.member.user
    assert client.get("/account/").url.startswith("/sign-in/")

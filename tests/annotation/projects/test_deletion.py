from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from accounts.models import Invitation, User
from annotation import exporting
from annotation.crowd import admission
from annotation.gold import rulings
from annotation.models import Project
from annotation.projects import deletion, lifecycle, members
from annotation.work import assignment
from common.errors import Refused
from corpora.models import Document
from jobs import clock
from jobs.running import run_pending
from tests.api.calls import Api
from tests.cast import EVENT, STATE, Team, document, open_crowd


def rows():
    models = [
        m for app in ("agreement", "annotation", "corpora") for m in apps.all_models[app].values()
    ]
    return {model: model.objects.count() for model in [*models, Invitation, User]}


def fill(team):
    team.add(document("lion", 3))
    team.label(team.ann, [STATE] * 3)
    team.label(team.ben, [EVENT] * 3)
    rulings.rule(team.item(1), team.judith, [STATE], revision=0, basis="", reason="So")
    admission.admit(open_crowd(team.project), "w1")
    members.invite(team.project, "Ida", ["annotator"])
    exporting.start(team.lena, format="csv", content="judgments")
    run_pending()


def delete(project, days_ago=0):
    deletion.delete(project, project.name)
    then = timezone.now() - timedelta(days=days_ago)
    Project.objects.filter(pk=project.pk).update(deleted_at=then)


def test_a_project_is_deleted_by_its_name_and_restored_from_the_home_page(team, visit):
    lena, ann = visit(team.lena), visit(team.ann)
    assert "Nothing was deleted" in lena.post(team.url("delete/"), {"name": "L"}, follow=True).text
    home = lena.post(team.url("delete/"), {"name": " Lions "}, follow=True)
    assert "/deleted/lions/restore/" in home.text
    assert team.url() not in home.text
    assert "Lions" not in ann.get("/").text
    assert Api(team.lena).results("/api/v1/projects/") == []
    assert lifecycle.named("lions") is None
    assert team.url() in lena.post("/deleted/lions/restore/", follow=True).text
    assert ann.get(team.url("work/")).status_code == 200


def test_an_invitation_waits_while_its_project_is_deleted(team, visit):
    _, link = members.invite(team.project, "Ida", ["annotator"])
    ida = visit(User.objects.create_user("ida"))
    delete(team.project)
    assert "has been deleted" in ida.post(link).text
    deletion.restore(team.project)
    assert ida.post(link).url == team.url("work/")


def test_the_outbox_holds_edits_while_the_project_is_deleted(team, visit):
    team.add(document("lion", 1))
    batch, ann, item = assignment.next_batch(team.ann), visit(team.ann), team.item(1).pk
    edit = {"batch": batch.pk, "item": item, "seconds": 1, "guideline": 1}
    entries = [
        edit | {"id": "a", "values": EVENT},
        edit | {"id": "b", "values": STATE, "base": "a"},
        {"id": "c", "type": "submit", "batch": batch.pk, "builds_on": {item: "b"}},
    ]

    def send():
        body = {"user": str(team.ann.user.key), "entries": entries}
        return ann.post("/outbox/", body, "application/json").json()["results"]

    delete(team.project)
    assert [answer["held"] for answer in send()] == [True] * 3
    assert batch.judgments.get().values == {}
    deletion.restore(team.project)
    assert send() == [{"saved": True}] * 3
    assert batch.judgments.submitted().get().values["se_type"] == ["STATE"]


def test_after_thirty_days_a_job_erases_all_of_it_and_nothing_else(team, monkeypatch):
    monkeypatch.setattr(deletion, "ROWS_AT_ONCE", 2)
    fill(team)
    delete(team.project, days_ago=29)
    before = rows()
    tigers = Team.create(name="Tigers")
    fill(tigers)
    delete(tigers.project, days_ago=30)
    with pytest.raises(Refused):
        deletion.restore(tigers.project)
    clock.tick.send(None, is_first=True)
    run_pending()
    assert rows() == before
    deletion.restore(team.project)


def test_texts_that_another_project_annotates_are_not_erased(team):
    team.add(document("lion", 1))
    Project.objects.filter(pk=Team.create(name="Tigers").project.pk).update(
        corpus=team.project.corpus
    )
    delete(team.project, days_ago=31)
    clock.tick.send(None, is_first=True)
    run_pending()
    assert Project.objects.get().name == "Tigers"
    assert Document.objects.get().segments.exists()

"""Every route keeps the rule that `rules.py` states for it."""

from itertools import cycle

import pytest

from accounts.models import User
from agreement import background
from agreement.reports import freezing
from annotation import example, exporting
from annotation.crowd import admission
from annotation.projects import deletion, members, tasks
from jobs.models import Job
from jobs.running import run_pending
from tests.access import rules
from tests.access.rules import ANSWERS, VISITORS, Answer
from tests.access.walking import Visitor, address, served
from tests.cast import EVENT, STATE, Team, document, open_crowd, user

RARE_METHODS = ["HEAD", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE"]
UNUSED_ID = 10**6


class World:
    """A project in which every parameter of a route stands for something."""

    def __init__(self, team):
        team.add(document("lion", ["A secret roar.", "It ended."]))
        team.label(team.ann, [STATE, STATE])
        team.label(team.ben, [EVENT, STATE])
        export = exporting.start(team.lena, format="csv", content="judgments")
        task = tasks.start(team.lena, background.preview_gold, {"method": "majority"})
        run_pending()
        crowd, gone = open_crowd(team.project), Team.create(name="Dodos").project
        deletion.delete(gone, "Dodos")
        self.team, self.tigers = team, Team.create(name="Tigers")
        users = [
            *(None, admission.admit(crowd, "w1").member.user, user("otto")),
            self.tigers.join("Mo", "lead", "annotator", "adjudicator").user,
            *(team.ann.user, team.judith.user, team.lena.user),
            User.objects.create_superuser("root"),
        ]
        self.visitors = dict(zip(VISITORS, map(Visitor, users), strict=True))
        frozen = freezing.freeze(team.project, "Paper", team.lena)
        self.ids = {
            **dict.fromkeys(["items", "answers", "repair"], team.item(1).pk),
            **dict.fromkeys(["people", "members"], team.ann.pk),
            **dict.fromkeys(["texts", "documents"], team.project.documents.get().pk),
            "batches": team.ann.batches.get().pk,
            **dict.fromkeys(["runs", "model-runs"], team.project.model_runs.create(context=0).pk),
            "exports": export.pk,
            "webhooks": team.project.webhooks.create(events=[], was_finished=False).pk,
            **dict.fromkeys(["frozen", "frozen-reports"], frozen.pk),
            "tasks": task.pk,
            "workers": team.project.members.get(is_worker=True).pk,
            "imports": team.project.imports.get().pk,
            "jobs": Job.objects.filter(kind="agreement", key=team.project.pk).last().pk,
        }
        self.values = self.ids | {
            **{"projects": team.project.slug, "deleted": gone.slug, "study": crowd.token},
            **{"tokens": team.lena.user.tokens.get().pk, "accounts": team.ann.user_id},
            **{"content": "judgments", "format": "csv", "name": "agreement.csv"},
            **{"version": 1, "token": "unknown"},
        }


@pytest.fixture
def world(team, monkeypatch):
    # The real example takes seconds to make, for each visitor who may.
    monkeypatch.setattr(example, "create", lambda lead: Team.create(name="Example").project)
    return World(team)


def test_every_route_has_a_stated_rule_and_every_rule_a_route():
    assert served().keys() == rules.stated().keys()


def test_every_route_keeps_its_rule_and_only_those_admitted_change_anything(world):
    """Everyone tries GET and POST on a page, and they take turns at the other methods."""
    stated, broken = rules.stated(), []
    for (route, only), pattern in served().items():
        expected = dict(zip(VISITORS, ANSWERS[stated[route, only]], strict=True))
        if "/projects/*/" in route:
            del expected["administrator"]  # They enter as a lead, which has a test of its own.
        tries = [
            (who, method) for who in expected for method in ([only] if only else ["GET", "POST"])
        ]
        refused = [who for who in expected if expected[who] != Answer.IN]
        if not only:
            tries += zip(cycle(refused), RARE_METHODS, strict=False)
        for who, method in tries:
            visit = world.visitors[who].ask(method, address(pattern, world.values))
            if fault := _fault(visit, expected[who], route, method):
                broken.append(f"{method} {route} as {who}: {fault}")
    assert not broken, "\n".join(broken)


def _fault(visit, expected, route, method):
    # Someone who is admitted may still find nothing: this scheme has no stages, say.
    finds_nothing = expected == Answer.IN and visit.answer == Answer.HIDDEN
    # Where the rule is about one row, the method is refused before that is looked up.
    is_wrong_method = (
        "/projects/" not in route
        and expected == Answer.HIDDEN
        and visit.response.status_code == 405
    )
    if visit.answer != expected and not finds_nothing and not is_wrong_method:
        return f"{visit.response.status_code}, and not {expected.value}"
    if expected != Answer.IN and (visit.written or b"secret roar" in visit.body):
        return "refused too late"
    if method == "GET" and (more := visit.written - rules.WRITTEN_BY_GET.get(route, set())):
        return f"wrote to {more}"
    return None


def test_the_api_refuses_every_method_that_has_no_rule(world):
    operations = [(pattern, method) for (_, method), pattern in served().items() if method]
    for pattern in dict(operations):
        known = {method for other, method in operations if other == pattern}
        for method in {"GET", "POST", *RARE_METHODS} - known:
            visit = world.visitors["lead"].ask(method, address(pattern, world.values))
            assert visit.response.status_code == 405, (method, pattern)


def test_an_id_of_another_project_is_answered_like_one_that_does_not_exist(world):
    foreign = world.values | {"projects": world.tigers.project.slug}
    unused = foreign | dict.fromkeys(world.ids, UNUSED_ID)
    for (_, only), pattern in served().items():
        if "/projects/" in pattern and address(pattern, foreign) != address(pattern, unused):
            for method in [only] if only else ["GET", "POST"]:
                real, made_up = (
                    world.visitors["rival"].ask(method, address(pattern, values))
                    for values in (foreign, unused)
                )
                assert real.response.status_code == made_up.response.status_code >= 300, pattern
                assert not real.written, pattern


def test_a_deleted_project_is_hidden_on_every_route(world):
    deletion.delete(world.team.project, "Lions")
    for (route, method), pattern in served().items():
        visitors = ["worker"] if "/study/" in route else ["lead"] * ("/projects/*/" in route)
        for who in visitors:
            visit = world.visitors[who].ask(method or "GET", address(pattern, world.values))
            assert visit.answer == Answer.HIDDEN, route
    assert world.visitors["administrator"].ask("GET", world.team.url()).answer == Answer.HIDDEN


def test_the_administrator_enters_any_project_as_a_lead_whom_its_team_sees(team, visit):
    root = User.objects.create_superuser("root")
    assert visit(root).get(team.url("settings/")).status_code == 200
    assert members.listed(team.project).get(user=root).roles == ["lead"]

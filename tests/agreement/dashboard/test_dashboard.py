import html
import re

from agreement.dashboard import page as dashboard_page
from annotation import example
from annotation.models import Judgment
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, NO_SITUATION, STATE, document, features, user


def test_an_empty_dashboard_says_what_to_do_next(team, visit):
    assert "Add texts" in visit(team.lena).get(team.url("dashboard/")).text


def test_polling_is_answered_with_nothing_until_a_batch_is_counted(team, visit):
    team.add(document("lion", 1))
    run_pending()
    lena = visit(team.lena)
    version = re.search(r'Dashboard-Version": "(.*?)"', lena.get(team.url("dashboard/")).text)[1]
    headers = {"HX-Request": "true", "Dashboard-Version": version}
    assert lena.get(team.url("dashboard/"), headers=headers).status_code == 204
    team.label(team.ann, [STATE])
    assert "Agreement by field" in lena.get(team.url("dashboard/"), headers=headers).text


def test_the_rarer_of_many_labels_share_a_bar(team, visit, monkeypatch):
    monkeypatch.setattr(dashboard_page, "CHART_LABELS", 1)
    team.add(document("lion", 5))
    team.label(team.ann, [EVENT, EVENT, EVENT, STATE, GENERIC])
    chart = visit(team.lena).get(team.url("dashboard/")).context["board"].labels_by_annotator()
    assert re.findall(r"([\w ]+): (\d) \(", chart) == [("Event", "3"), ("rarer labels", "2")]


def test_every_cell_of_every_matrix_opens_as_many_clauses_as_it_says(team, visit):
    double = features("specific generic", "stative", "static")
    team.add(document("lion", 6, genre="cats"), document("wolf", 6, genre="dogs"))
    for _ in range(2):
        team.label(team.ann, [STATE, STATE, EVENT, double, NO_SITUATION, EVENT | {"report": True}])
        team.label(team.ben, [STATE, GENERIC, GENERIC, STATE, STATE, EVENT])
    lena = visit(team.lena)
    for field in team.project.scheme.measured:
        for genre in ("", "cats"):
            page = lena.get(team.url("dashboard/"), {"field": field.name, "genre": genre}).text
            cells = re.findall(r'<a href="([^"]*label=[^"]*)">(\d+)</a>', page)
            assert sum(int(count) for _, count in cells) == (5 if genre else 10)
            for link, count in cells:
                assert lena.get(html.unescape(link)).text.count("<mark>") == int(count)


def test_the_example_has_figures_disputes_and_work_left_and_says_who_labelled_it(db, visit):
    project = example.create(user("lena"))
    run_pending()
    lena = visit(user("lena"))
    dashboard = lena.get(f"/projects/{project.slug}/dashboard/").text
    assert "model-labelled" in dashboard
    assert re.search(r'id="headline">0\.[5-8]', dashboard)
    assert "⚑" in lena.get(f"/projects/{project.slug}/queue/").text
    assert "Get the next batch" in lena.get(f"/projects/{project.slug}/work/").text
    assert "cut by the built-in segmenter" in lena.get(f"/projects/{project.slug}/clauses/").text
    assert not Judgment.objects.filter(oddity__in=["forbidden", "differs"]).exists()

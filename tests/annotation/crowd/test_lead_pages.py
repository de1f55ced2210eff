import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.crowd import admission, questions, roster, standing, terms
from annotation.forms.crowd_terms import TermsForm
from annotation.gold import rulings
from annotation.models import Crowd, Judgment
from annotation.projects import lifecycle
from tests.cast import EVENT, STATE, document, open_crowd, work


@pytest.fixture
def lena(team, visit):
    """Six clauses, of which the first two are known to be states."""
    lifecycle.configure(team.project, passage_size=1)
    team.add(document("lions", 6))
    for item in team.item(1), team.item(2):
        reading = rulings.whole_reading(item, team.lena, STATE)
        rulings.rule(item, team.lena, [reading], revision=0, basis="")
    return visit(team.lena)


@pytest.fixture
def crowd(team, lena):
    questions.choose(team.project, questions.candidates(team.project))
    return open_crowd(team.project, quiz_size=2, question_share=0, price_per_judgment="0.05")


def worker_who_answers(crowd, name, *answers):
    worker = admission.admit(crowd, name)
    for values in answers:
        work(worker, lambda item, values=values: values)
    return worker


def save_terms(team, lena, **changed):
    present = TermsForm(instance=terms.of(team.project)).initial
    data = {name: value for name, value in (present | changed).items() if value is not None}
    return lena.post(team.url("crowd/"), data, follow=True).text


def test_a_lead_is_guided_to_a_link_that_is_ready_for_prolific(team, lena):
    page = lena.get(team.url("crowd/")).text
    assert "no gold questions" in page
    assert "without regard to trust" in page
    lena.post(team.url("crowd/questions/choice/"), {"count": 20})
    assert "too few gold questions" in lena.get(team.url("crowd/")).text
    page = save_terms(team, lena, items_per_worker=30, min_trust=0.8, completion_code="C0DE")
    assert "about 14 gold questions, and there are only 2" in page
    assert "no completion code" not in page

    page = lena.post(team.url("crowd/link/"), {"open": ""}, follow=True).text
    crowd = Crowd.objects.get(is_open=True)
    assert f"http://testserver/study/{crowd.token}/?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}" in page
    lena.post(team.url("crowd/link/"), {"renew": ""})
    assert Crowd.objects.get(is_open=True).token != crowd.token


def test_terms_that_cannot_work_are_not_saved(team, lena):
    assert "quiz alone" in save_terms(team, lena, items_per_worker=4)
    assert "must begin with" in save_terms(team, lena, completion_url="ftp://example.org/done")
    assert not Crowd.objects.exists()


def test_a_higher_threshold_says_whom_it_stops_before_it_does(team, lena, crowd):
    first = worker_who_answers(crowd, "w", STATE, EVENT, STATE)
    standing.finish(first)
    worker_who_answers(crowd, "good", STATE, STATE)
    assert "The settings are saved" in save_terms(team, lena, min_trust=0.8)
    page = save_terms(team, lena, min_trust=1)
    assert "would stop 1 worker," in page
    assert "worker-1: 1 of 2 right, 1 judgment, has the code" in page
    assert (Crowd.objects.get().min_trust, Judgment.objects.counted().count()) == (0.8, 1)

    second = worker_who_answers(Crowd.objects.get(), "meanwhile", EVENT, STATE)
    assert "would stop 2 workers" in save_terms(team, lena, min_trust=1, stop=first.member_id)
    assert "are saved" in save_terms(
        team, lena, min_trust=1, stop=f"{first.member_id} {second.member_id}"
    )
    assert not Judgment.objects.counted().exists()
    text = lena.get(team.url("crowd/workers.csv")).content.decode("utf-8-sig")
    assert [
        (row["status"], row["has_code"].lower()) for row in csv.DictReader(io.StringIO(text))
    ] == [
        ("stopped", "true"),
        ("working", "false"),
        ("stopped", "false"),
    ]


def test_an_unfair_question_shows_and_dropping_it_mends_trust(team, lena, crowd):
    for name in "abcd":
        worker = admission.admit(crowd, name)
        for _ in range(2):
            work(worker, lambda item: STATE if item.number == 1 else EVENT)
    page = lena.get(team.url("crowd/questions/")).text
    assert "100% right (4 of 4)" in page
    assert "0% right (0 of 4)" in page
    assert page.count("unfair?") == 1
    shown = [passage.pk for passage in questions.chosen(team.project).order_by("pk")]
    lena.post(team.url("crowd/questions/choice/"), {"shown": shown, "ticked": shown[:1]})
    assert [record.trust for record in roster.records(crowd)] == [1] * 4


def test_a_lead_who_annotates_neither_sees_nor_chooses_what_they_still_owe(team, lena):
    team.project.members.filter(pk=team.lena.pk).update(is_annotator=True)
    assert "of lions holds" not in lena.get(team.url("crowd/questions/")).text
    lena.post(team.url("crowd/questions/choice/"), {"count": 5})
    assert not questions.chosen(team.project).exists()


def test_workers_are_listed_stopped_reinstated_and_paid(team, lena, crowd):
    good = worker_who_answers(crowd, "=1+1", STATE, STATE, STATE)
    worker_who_answers(crowd, "careless", EVENT, EVENT)
    Judgment.objects.filter(member=good.member).update(seconds=9)
    page = lena.get(team.url("crowd/workers/"), {"order": "-trust"})
    assert [(each.trust, each.is_hasty) for each in page.context["page"]] == [(1, False), (0, True)]
    assert (float(page.context["cost"]), float(page.context["expected_cost"])) == (0.25, 0.6)

    lena.post(team.url(f"crowd/people/{good.member_id}/"), {"stop": ""})
    text = lena.get(team.url("crowd/workers.csv")).content.decode("utf-8-sig")
    row = next(csv.DictReader(io.StringIO(text)))
    wanted = ("worker_id", "status", "judgments", "set_aside", "amount")
    assert [row[name] for name in wanted] == ["'=1+1", "stopped", "3", "1", "0.150"]
    lena.post(team.url(f"crowd/people/{good.member_id}/"), {"reinstate": ""})
    assert Judgment.objects.counted().count() == 1


def test_the_list_of_workers_takes_no_more_queries_for_more_of_them(team, lena, crowd):
    counts = []
    for names in "a", "bcd":
        for name in names:
            worker_who_answers(crowd, name, STATE)
        with CaptureQueriesContext(connection) as queries:
            lena.get(team.url("crowd/workers/"))
        counts.append(len(queries))
    assert counts[0] == counts[1]

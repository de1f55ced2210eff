from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agreement.adjudication.queue import STATUSES, Queue
from agreement.models import QueueCount, Tally
from agreement.snapshots import latest, refreshing, sums, taking
from agreement.snapshots.counting import DocumentCounter
from annotation.items import changes
from annotation.repair import relabelling
from jobs.models import Job
from jobs.queue import enqueue
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, STATE, document


def both_label(team, name, bens=(STATE, EVENT, GENERIC), genre="cats"):
    team.add(document(name, 3, genre=genre))
    team.label(team.ann, [STATE, EVENT, EVENT])
    team.label(team.ben, bens)


@pytest.fixture
def study(team, monkeypatch):
    both_label(team, "lion")
    both_label(team, "wolf", [EVENT, EVENT, GENERIC], "dogs")
    monkeypatch.setattr(taking, "FEW_DOCUMENTS", 0)
    enqueue(refreshing.JOB, team.project.pk)
    run_pending()
    return team


def values(snapshot):
    """What the first job publishes of each group that has documents."""
    return {
        (group["name"], name): (
            [group[key] for key in ("documents", "items", "judged", "gold", "annotators")],
            [field[key] for key in ("labels", "confusions", "disputed", "left_out")],
            [(figure["n"], round(figure["value"] or 0, 9)) for figure in field["figures"]],
        )
        for group in snapshot.content["groups"]
        for name, field in group["fields"].items()
    }


def move(team, name, genre):
    documents = team.project.documents.filter(name=name)
    documents.update(metadata={"genre": genre})
    changes.announce(team.project.pk, documents)


def drop_bens_labels(team):
    team.ben.judgments.filter(item__document__name="lion").update(submitted_at=None)
    changes.announce(team.project.pk, team.project.documents.filter(name="lion"))


def replace_a_document(team):
    team.add(document("lynx", 2, genre="cats"))
    run_pending()
    team.project.documents.get(name="lynx").delete()
    team.add(document("puma", 5, genre="cats"))


@pytest.mark.parametrize(
    "change", [drop_bens_labels, replace_a_document, lambda team: move(team, "wolf", "cats")]
)
def test_values_from_the_sums_are_those_of_all_tallies(study, change):
    change(study)
    refreshing.refresh_values(study.project)
    early = latest.snapshot(study.project)
    run_pending()
    assert not early.is_complete
    assert values(early) == values(study.project.snapshots.get())


def test_the_page_shows_new_values_and_says_that_intervals_follow(study, visit):
    lena, url = visit(study.lena), study.url("dashboard/")
    move(study, "wolf", "wild")
    refreshing.refresh_values(study.project)
    page = lena.get(url, {"genre": "wild"}).text
    assert 'id="finished">3<' in page
    assert "intervals and diagnosis are catching up" in page
    assert "95% interval" in lena.get(url).text.partition('id="headline"')[2][:80]
    run_pending()
    assert "catching up" not in lena.get(url).text


def test_the_first_values_are_shown_before_there_is_any_diagnosis(study, visit):
    study.project.snapshots.all().delete()
    refreshing.refresh_values(study.project)
    assert 'id="finished">6<' in visit(study.lena).get(study.url("dashboard/")).text


def test_values_that_arrive_while_intervals_are_computed_stay(study, monkeypatch):
    summarize = taking.summarize

    def overtaken(project, divide, **options):
        content = summarize(project, divide, **options)
        drop_bens_labels(study)
        refreshing.refresh_values(project)
        return content

    monkeypatch.setattr(taking, "summarize", overtaken)
    taking.take(study.project)
    assert latest.snapshot(study.project).content["groups"][0]["finished"] == 3


def test_values_are_published_by_whoever_follows_a_worker_that_died_after_summing(study):
    drop_bens_labels(study)
    refreshing.recount(study.project)
    sums.update(study.project)
    refreshing.refresh_values(study.project)
    groups = latest.snapshot(study.project).content["groups"]
    assert [group["finished"] for group in groups] == [3, 0, 3]


def test_a_late_recount_leaves_a_newer_one_alone(study):
    late = study.project.documents.get(name="lion")
    drop_bens_labels(study)
    run_pending()
    counter = DocumentCounter(study.project)
    [portion] = counter.read([late])
    [settlement] = counter.settle(portion)
    refreshing.settle_and_store(counter, [counter.count(settlement, portion.records)])
    assert Tally.objects.get(document=late).revision == late.revision + 1


def test_the_queue_counts_its_entries_before_and_after_a_recount(study):
    def counted_one_by_one():
        return {name: Queue(study.judith, name).entries().count() for name in STATUSES}

    assert Queue(study.judith).counts() == counted_one_by_one()
    assert counted_one_by_one()["open"] == 3
    study.project.documents.get(name="wolf").items.filter(number=1).update(
        retired_at="2026-01-01T00:00Z"
    )
    move(study, "wolf", "dogs")
    QueueCount.objects.filter(document__name="lion").delete()
    assert Queue(study.judith).counts() == counted_one_by_one()
    run_pending()
    assert Queue(study.judith).counts()["open"] == 2


def test_among_many_documents_the_queue_finds_one_by_its_name(study, visit, monkeypatch):
    monkeypatch.setattr("agreement.forms.adjudication.MOST_DOCUMENTS_OFFERED", 1)
    page = visit(study.judith).get(study.url("queue/"), {"name": "WOL"}).text
    assert "all documents" not in page
    assert page.count("<mark>") == 2


def test_the_dashboard_and_the_queue_ask_no_more_of_a_larger_project(study, visit):
    judith = visit(study.judith)

    def queries():
        counts = []
        for page in ("dashboard/", "queue/"):
            with CaptureQueriesContext(connection) as captured:
                judith.get(study.url(page))
            counts.append(len(captured))
        return counts

    queries()  # fills the caches
    small = queries()
    both_label(study, "hawk", genre="birds")
    assert queries() == small == [10, 14]


def test_intervals_wait_out_their_rest_even_if_nobody_asked_while_they_ran(study, monkeypatch):
    monkeypatch.setitem(refreshing.REST_FACTOR, refreshing.INTERVALS_JOB, 10**6)
    monkeypatch.setitem(refreshing.LONGEST_REST, refreshing.INTERVALS_JOB, timedelta(hours=1))
    for genre, is_complete in (("fables", True), ("tales", False)):
        move(study, "lion", genre)
        run_pending()
        snapshot = latest.snapshot(study.project)
        assert genre in [group["name"] for group in snapshot.groups]
        assert snapshot.is_complete == is_complete
    Job.objects.update(not_before=None)
    run_pending()
    assert latest.snapshot(study.project).is_complete


def test_the_running_sums_forget_a_label_that_was_renamed(study):
    relabelling.rename(study.project, "se_type", "EVENT", name="DEED", label="Deed")
    summed = refreshing.refresh_values(study.project)
    assert not summed.is_complete
    assert "EVENT" not in summed.content["groups"][0]["fields"]["se_type"]["categories"]
    assert values(summed) == values(taking.take(study.project))

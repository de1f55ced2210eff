"""What an annotator asks of the database does not depend on how many labels the server holds.

SQLite counts the steps that it takes, and chooses the same plans for a database of any size.
"""

import pytest
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from annotation import anaphors
from annotation.items import passages
from annotation.models import Member, Round
from annotation.projects import lifecycle
from annotation.work import assignment, tiebreak
from corpora.formats import SourceDocument, SourceJudgment
from jobs.running import run_pending
from tests.annotation.crowd.test_worker_pages import joined, sheet_in
from tests.cast import EVENT, STATE, Team, document, new_key, open_crowd

pytestmark = pytest.mark.sqlite_only
NEIGHBOURS = 2000


def steps_of(act):
    """What it wrote is undone, so that it can be done again."""
    steps = []
    with transaction.atomic():
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        try:
            act()
        finally:
            connection.connection.set_progress_handler(None, 0)
        transaction.set_rollback(True)
    return 10 * len(steps)


def assert_unmoved_by_a_neighbour(act):
    alone = steps_of(act)
    text = document("long", NEIGHBOURS)
    for segment in text.segments:
        segment.judgments.append(SourceJudgment("Zoe", STATE))
    Team.create(name="Tigers").add(text)
    assert steps_of(act) < alone + NEIGHBOURS


def a_batch_by(team, member, values, round):
    client = Client()
    client.force_login(member.user)

    def act():
        client.get(team.url("work/"))
        sheet = sheet_in(client.post(team.url("work/"), follow=True).text)
        assert assignment.open_batch(member).passage.round.kind == round
        about = {"batch": sheet["batch"], "values": values, "seconds": 3, "guideline": 1}
        edits = [about | {"id": new_key(), "item": item} for item in sheet["judgments"]]
        builds_on = {edit["item"]: edit["id"] for edit in edits}
        entries = [*edits, about | {"id": new_key(), "type": "submit", "builds_on": builds_on}]
        sent = {"user": str(member.user.key), "entries": entries}
        answers = client.post("/outbox/", sent, "application/json").json()["results"]
        assert all(answer["saved"] for answer in answers)

    return act


@pytest.fixture
def begun(team):
    team.add(document("lion", 2), document("tiger", 60))
    team.label(team.ann, [STATE, STATE])
    return team


def test_the_main_round_after_training(begun):
    Member.objects.update(passed_training_at=timezone.now())
    assert_unmoved_by_a_neighbour(a_batch_by(begun, begun.ben, STATE, "main"))


def test_a_tie_break(begun):
    tiebreak.configure(begun.project, is_on=True, fields=["se_type"])
    begun.label(begun.ben, [STATE, EVENT])
    assert_unmoved_by_a_neighbour(a_batch_by(begun, begun.join("Cleo"), STATE, "tie-break"))


def test_a_second_look(begun):
    begun.project.rounds.filter(kind=Round.Kind.SECOND).update(is_on=True)
    round, first = begun.project.round(Round.Kind.SECOND), begun.ann.batches.get().passage
    passages.follow(first, round, [begun.item(1, "lion").pk], 1)
    assert_unmoved_by_a_neighbour(a_batch_by(begun, begun.ben, STATE, "second"))


def test_a_stage(db):
    team = Team.create("shell-nouns")
    team.add(SourceDocument("bridge", "It will close. Traders regret this decision.", "bridge.txt"))
    anaphors.add(team.project.documents.get(), [((30, 43), {"noun": "decision"})])
    run_pending()
    assert_unmoved_by_a_neighbour(a_batch_by(team, team.ann, {"sentence": "none"}, "main"))


def test_a_worker_with_a_quota(team):
    lifecycle.configure(team.project, passage_size=2)
    team.add(document("lion", 8))
    visitor = joined(open_crowd(team.project, items_per_worker=6))
    assert_unmoved_by_a_neighbour(lambda: visitor.answer(STATE, STATE))

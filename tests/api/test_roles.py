"""Blindness, on every route. Roles are in `tests/access/rules.py`."""

import re

import pytest

from annotation import anaphors
from annotation.gold import rulings
from annotation.work import assignment, tiebreak
from corpora.formats import SourceDocument
from jobs.models import Job
from jobs.running import run_pending
from tests.api.calls import Api, everything_told_to
from tests.cast import EVENT, GENERIC, STATE, Team, document

SECRETS = r"a private remark|GENERIC_SENTENCE|\bEVENT\b"
NAMES = r"\bAnn\b|\bBen\b"


@pytest.fixture
def disputed(team):
    tiebreak.configure(team.project, is_on=True, fields=["se_type"])
    team.add(document("lion", ["A secret roar.", "It ended."]))
    team.label(team.ann, [GENERIC, GENERIC], comment="a private remark")
    team.label(team.ben, [EVENT, GENERIC])
    return team


def labels_told_to(member):
    """The scheme names every label, and gives nobody's away."""
    api = Api(member)
    for content in ("judgments", "gold"):
        api.post("exports/", {"format": "csv", "content": content})
    run_pending()
    return everything_told_to(api).replace(api.get("scheme/").text, "")


def test_a_tie_breaker_finds_no_label_comment_or_name_of_the_first_two(disputed):
    cleo = disputed.join("Cleo")
    assignment.next_batch(cleo)
    told = labels_told_to(cleo)
    assert "A secret roar." in told
    assert not re.search(f"{SECRETS}|{NAMES}", told)
    found = set(re.findall(f"{SECRETS}|{NAMES}", labels_told_to(disputed.judith)))
    assert found == {"a private remark", "GENERIC_SENTENCE", "EVENT", "Ann", "Ben"}


@pytest.mark.parametrize("role", ["adjudicator", "lead"])
def test_a_reviewer_who_annotates_finds_no_label_or_gold_until_they_have_submitted(team, role):
    team.add(document("lion", 1))
    team.label(team.ann, [GENERIC], comment="a private remark")
    said = {"revision": 0, "basis": "", "reason": "a private reason"}
    rulings.rule(team.item(1), team.judith, [GENERIC], **said)
    both = team.join("Cleo", "annotator", role)
    team.label(both, [], submit=False)
    assert not re.search(f"{SECRETS}|a private reason", labels_told_to(both))
    team.label(both, [STATE])
    told = labels_told_to(both)
    assert "a private remark" in told
    assert "a private reason" in told


def test_a_lead_who_annotates_is_not_told_the_answer_to_a_stage_that_they_owe(db):
    team = Team.create("shell-nouns")
    team.add(SourceDocument("vote", "The town has voted. We regret this decision.", "vote.txt"))
    anaphors.accept(team.project, anaphors.find(team.project, ["decision"]))
    answer = {"sentence": {"begin": 0, "end": 19}}
    rulings.answer(team.item(1), team.judith, values=answer, reason="Plain.", revision=0)
    run_pending()
    (told,) = Api(team.lena).results("items/", stage=1)
    assert told["given"]["sentence"]["text"] == "The town has voted."
    (told,) = Api(team.join("Cleo", "annotator", "lead")).results("items/", stage=1)
    assert (told["given"], told["options"]) == (None, {})


def test_ids_of_another_project_open_nothing_in_ones_own(disputed):
    mo = Team.create(name="Tigers").join("Mo", "lead", "annotator", "adjudicator")
    assert not re.search(f"secret roar|{SECRETS}", labels_told_to(mo))
    ids = [each["id"] for each in Api(mo).results("jobs/", kind="agreement")]
    assert not Job.objects.filter(pk__in=ids).exclude(key=mo.project_id).exists()
    assert disputed.ann.batches.get().state == "submitted"


def test_an_annotator_cannot_write_in_anothers_batch(team):
    team.add(document("lion", 1))
    batch = assignment.next_batch(team.ann)
    edits = {"judgments": [{"item": team.item(1).pk, "values": STATE}]}
    assert Api(team.ben).post(f"batches/{batch.pk}/judgments/", edits).status_code == 404
    assert Api(team.ben).post(f"batches/{batch.pk}/submit/").status_code == 404

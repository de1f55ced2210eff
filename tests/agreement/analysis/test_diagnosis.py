import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from agreement import reports
from annotation.items import changes
from annotation.models import Judgment
from annotation.projects import lifecycle
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, HABIT, NO_SITUATION, STATE, Team, document

QUESTION = {"speech_act": "question"}


def detail(team, field="se_type"):
    return team.project.snapshots.get().content["groups"][0]["fields"][field]


@pytest.fixture
def trio(team):
    lifecycle.configure(team.project, overlap=3)
    cleo = team.join("Cleo")
    texts = ["You never know.", "You live here.", "You win some.", "It broke.", "Why?", "Title"]
    for name, genre in [("lion", "cats"), ("wolf", "dogs")]:
        team.add(document(name, texts, genre=genre))
        team.label(team.ann, [STATE, STATE, HABIT, EVENT, QUESTION, NO_SITUATION])
        team.label(team.ben, [STATE, STATE, EVENT, EVENT, QUESTION, NO_SITUATION])
        team.label(cleo, [GENERIC, GENERIC, EVENT, EVENT, QUESTION, STATE])
    return team


def test_every_linked_number_opens_as_many_clauses_as_it_says(trio, visit):
    lena = visit(trio.lena)
    pages = [
        "diagnosis/",
        "diagnosis/?genre=cats&field=speech_act",
        "diagnosis/words/?field=se_type",
    ]
    for page in pages:
        text = lena.get(trio.url(f"dashboard/{page}")).text
        links = re.findall(r'<a href="([^"]*/dashboard/items/[^"]*)">([\d.]+)(%?)</a>', text)
        assert links
        for link, number, is_share in links:
            of = 6 if "genre=" in link else 12
            expected = round(float(number) * of / 100) if is_share else int(number)
            assert lena.get(html.unescape(link)).text.count("<mark>") == expected, link


def test_disputes_on_the_type_are_traced_to_features(trio):
    causes = {tuple(cause["fields"]): cause["share"] for cause in detail(trio)["causes"]}
    assert causes == pytest.approx({("main_referent",): 2 / 3, ("habituality",): 1 / 3})


def test_the_odd_one_out_is_named_with_the_direction(trio):
    ann, ben, cleo = detail(trio)["odd_ones"]
    assert (ann["count"], ben["count"], cleo["count"]) == (2, 0, 4)
    assert (cleo["directions"][0]["own"], cleo["directions"][0]["others"]) == (
        "GENERIC_SENTENCE",
        "STATE",
    )
    assert cleo["alpha_without"] > ann["alpha_without"]


def test_a_word_of_the_disputed_clauses_stands_out(trio, visit):
    found = (
        visit(trio.lena).get(trio.url("dashboard/diagnosis/words/?field=se_type")).context["words"]
    )
    assert [(word["text"], word["disputed"], word["items"]) for word in found] == [("you", 6, 6)]


def test_a_blind_lead_gets_no_clause_from_a_number(trio, visit):
    lifecycle.configure(trio.project, overlap=4)
    both = visit(trio.join("Dov", "lead", "annotator"))
    assert "<mark>" not in both.get(trio.url("dashboard/items/?field=se_type&disputed=True")).text


@pytest.mark.parametrize("documents", [1, 8])
def test_drift_shows_by_day_and_by_version_and_is_a_finding_if_documents_bear_it_out(
    team, visit, documents
):
    sheets = [[STATE, EVENT] * 2, [STATE, EVENT, EVENT, STATE]]
    for version, bens in enumerate(sheets, start=1):
        for number in range(documents):
            team.add(document(f"text {version}.{number}", 4))
            team.label(team.ann, sheets[0], guideline_version=version)
            team.label(team.ben, bens, guideline_version=version)
    Judgment.objects.filter(guideline_version=1).update(submitted_at=timezone.now() - timedelta(3))
    changes.announce(team.project.pk, team.project.documents.all())
    run_pending()
    for rows in (detail(team)["over_time"], detail(team)["by_version"]):
        assert [row["figure"]["value"] for row in rows] == pytest.approx([1, 1 / 8 / documents])
    page = visit(team.lena).get(team.url("dashboard/diagnosis/")).text
    assert ("50% of the clauses are disputed, and before that 0% were" in page) == (documents > 1)


def test_skew_gets_a_note_with_ac1_and_the_label_shares(db, visit):
    team = Team.create("genericity")
    lifecycle.configure(team.project, passage_size=100)
    team.add(document("lion", 100))
    yes, no = {"subject": "generic", "clause": "generic"}, {"subject": "non-generic"}
    team.label(team.ann, [no] * 96 + [yes, yes, no, no])
    team.label(team.ben, [no] * 96 + [no, no, yes, yes])
    found = {
        f["measure"]: f for f in reports.build(team.project).figures if f["field"] == "subject"
    }
    assert found["cohen_kappa"]["observed"] == pytest.approx(0.96)
    assert [round(found[name]["value"], 3) for name in ("cohen_kappa", "gwet_ac1")] == [
        -0.020,
        0.958,
    ]
    page = visit(team.lena).get(team.url("dashboard/?field=subject")).text
    assert "skewed (98%, 2%)" in page  # One document cannot show which label is the usual one.
    assert "AC1 is 0.958" in page

import pytest

from agreement import estimates
from agreement.estimates import Method
from agreement.models import QueueEntry
from annotation.gold import rulings
from annotation.items import changes
from annotation.models import Gold, Judgment
from annotation.projects import lifecycle
from annotation.repair import relabelling
from annotation.work import tiebreak
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, NO_SITUATION, STATE, document
from tests.gold_page import answered, previewed

TRUTH = [STATE, EVENT, GENERIC] * 4


@pytest.fixture
def study(team):
    """Ann and Ben are careful, and Cy calls all a state. On clause 14, all three differ."""
    lifecycle.configure(team.project, overlap=3)
    team.add(document("lion", 14))
    team.label(team.ann, [*TRUTH, NO_SITUATION, EVENT])
    team.label(team.ben, [*TRUTH, NO_SITUATION, GENERIC])
    team.label(team.join("Cy"), [STATE] * 12 + [NO_SITUATION, NO_SITUATION])
    return team


def stored():
    return {each.item.number: (each.source, each.values) for each in Gold.objects.all()}


def apply(team, method, **options):
    estimates.apply(team.project, method, **options)
    run_pending()


def rule(team, number, values):
    rulings.rule(team.item(number), team.judith, [values], revision=0, basis="")


@pytest.mark.parametrize("method", Method)
def test_the_preview_is_what_stands_after_applying_and_recounting(study, visit, method):
    lena, before = visit(study.lena), stored()
    preview = previewed(lena, study, method).context["preview"]
    assert stored() == before
    assert "is applied" in answered(lena, study, method=method).text
    applied = stored()
    changes.announce_document(study.item(1).document)
    run_pending()
    assert stored() == applied
    assert preview.with_gold == len(applied)
    assert (preview.gained, preview.lost) == (
        len(applied.keys() - before.keys()),
        len(before.keys() - applied.keys()),
    )
    assert preview.unsettled == QueueEntry.objects.filter(vote="unsettled").count()
    assert lena.get(study.url("gold/")).context["in_use"] == method


@pytest.mark.parametrize("method", [Method.DAWID_SKENE, Method.MACE])
def test_a_model_follows_the_careful_annotators_and_derives_the_type(study, visit, method):
    preview = previewed(visit(study.lena), study, method).context["preview"]
    referent = {name: shares[0] for name, shares in preview.reliability}
    assert referent["Cy"] < 0.8 < referent["Ann"]
    apply(study, method)
    assert [(stored()[number][0], stored()[number][1]["se_type"]) for number in (1, 2, 3, 13)] == [
        ("model", ["STATE"]),
        ("model", ["EVENT"]),
        ("model", ["GENERIC_SENTENCE"]),
        ("model", []),
    ]


def test_going_back_to_a_vote_removes_the_models_gold(study):
    voted = stored()
    apply(study, Method.MACE)
    apply(study, Method.MAJORITY)
    assert stored() == voted


def test_a_models_gold_gives_way_to_the_vote_when_a_judgment_changes(study):
    apply(study, Method.DAWID_SKENE)
    agreed = Judgment.objects.get(item=study.item(2), member=study.ann).values
    Judgment.objects.filter(item=study.item(2)).update(values=agreed)
    changes.announce_document(study.item(2).document)
    run_pending()
    assert [stored()[number][0] for number in (1, 2)] == ["model", "vote"]


def test_no_ruling_is_replaced_not_even_one_made_meanwhile(study):
    rule(study, 1, EVENT)
    plan = estimates.plan(study.project, Method.MACE, replace_imported=True)
    rule(study, 2, GENERIC)
    estimates.write(study.project, plan.steps)
    assert [stored()[1], stored()[2]] == [("adjudicator", EVENT), ("adjudicator", GENERIC)]
    assert stored()[3][0] == "model"


def test_imported_gold_is_replaced_only_on_request_and_only_by_a_label(study):
    Gold.objects.update(source="import")
    apply(study, Method.MACE)
    assert stored()[1][0] == "import"
    apply(study, Method.UNANIMOUS, replace_imported=True)
    assert [stored()[number][0] for number in (1, 2)] == ["vote", "import"]


def test_unfinished_and_tied_items_get_no_gold(team):
    team.add(document("lion", 2), document("tiger", 2))
    tiebreak.configure(team.project, is_on=True, fields=["se_type"])
    team.label(team.ann, [STATE, EVENT])
    team.label(team.ben, [STATE, STATE])
    team.label(team.ann, [STATE, EVENT])
    steps = estimates.plan(team.project, Method.MACE).steps
    assert sorted(step.outcome for step in steps) == ["model", *["waiting"] * 3]


def test_an_even_split_is_left_to_the_adjudicator(team):
    team.add(document("lion", 2))
    team.label(team.ann, [STATE, GENERIC])
    team.label(team.ben, [GENERIC, STATE])
    assert [step.unsettled for step in estimates.plan(team.project, Method.MACE).steps] == [
        True,
        True,
    ]


def test_examples_leave_out_what_the_lead_still_has_to_judge(study, visit):
    lou = visit(member := study.join("Lou", "lead"))
    page = previewed(lou, study, "unanimous")
    assert "<mark>Clause 2 of lion" in page.text
    Judgment.objects.filter(member=study.ann).first().batch.passage.batches.update(state="open")
    study.project.members.filter(pk=member.pk).update(is_annotator=True)
    assert "<mark>" not in lou.get(page.wsgi_request.get_full_path()).text
    assert "<mark>" not in previewed(lou, study, "unanimous").text


def test_a_preview_is_not_shown_with_labels_that_are_gone(study, visit):
    lena = visit(study.lena)
    address = previewed(lena, study, "unanimous").wsgi_request.get_full_path()
    relabelling.rename(study.project, "se_type", "EVENT", name="HAPPENING", label="Happening")
    assert "has changed since this preview" in lena.get(address).text


def test_the_page_waits_for_the_worker_and_methods_are_applied_one_at_a_time(study, visit):
    lena, before = visit(study.lena), stored()
    page = lena.post(study.url("gold/"), {"method": "mace"}, follow=True)
    assert "Applying" in page.text
    assert stored() == before
    assert "Wait for it" in lena.post(study.url("gold/"), {"method": "majority"}, follow=True).text
    poll = page.wsgi_request.get_full_path()
    assert "HX-Refresh" not in lena.get(poll, headers={"HX-Request": "true"})
    run_pending()
    assert "HX-Refresh" in lena.get(poll, headers={"HX-Request": "true"})
    assert stored()[1][0] == "model"


def test_an_empty_project_says_what_to_do_and_an_unknown_method_is_refused(team, visit):
    lena = visit(team.lena)
    assert "No gold yet" in previewed(lena, team, "dawid_skene").text
    assert (
        "Select a valid choice"
        in lena.post(team.url("gold/"), {"method": "dice"}, follow=True).text
    )

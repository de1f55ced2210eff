import json

import pytest

from agreement import reports
from agreement.measures import seats
from agreement.models import Tally
from agreement.reports import methods
from annotation.gold import rulings
from annotation.importing import model_labels
from annotation.projects import lifecycle
from annotation.work import batches
from common.errors import Refused
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, NO_SITUATION, STATE, document, features


def figure(team, measure="cohen_kappa", field="se_type", group="all", **options):
    wanted = {"measure": measure, "field": field, "group": group}
    found = reports.build(team.project, **options).figures
    return next(figure for figure in found if wanted.items() <= figure.items())


def both_label(team, name, anns, bens, **metadata):
    team.add(document(name, len(anns), **metadata))
    team.label(team.ann, anns)
    team.label(team.ben, bens)


def test_two_people_with_no_document_in_common_get_a_reason_and_no_number(team, visit):
    lifecycle.configure(team.project, overlap=1)
    team.add(document("lion", 2), document("tiger", 2))
    team.label(team.ann, [STATE, EVENT])
    team.label(team.ben, [STATE, EVENT])
    for measure in ("cohen_kappa", "fleiss_kappa", "krippendorff_alpha"):
        found = figure(team, measure)
        assert (found["n"], found["value"], found["reason"]) == (0, None, "no_pairable_items")
    assert "No items in common" in visit(team.lena).get(team.url("dashboard/")).text


@pytest.mark.sqlite_only
def test_a_large_team_is_compared_in_the_pairs_that_share_most(team, monkeypatch):
    monkeypatch.setattr(seats, "MOST_PAIRS", 2)
    cleo, dov = team.join("Cleo"), team.join("Dov")
    for clauses, pair in enumerate([(team.ann, team.ben), (cleo, dov), (team.ben, cleo)], start=1):
        team.add(document(f"text {clauses}", clauses))
        for member in pair:
            team.label(member, [STATE] * clauses)
    report = reports.build(team.project)
    kappas = [f for f in report.figures if (f["measure"], f["field"]) == ("cohen_kappa", "se_type")]
    assert [(f["annotators"], f["n"]) for f in kappas] == [
        (["Ben", "Cleo"], 3),
        (["Cleo", "Dov"], 2),
    ]
    assert "only for pairs with items in common" in methods.paragraph(report)


def test_one_label_throughout_is_full_agreement_and_an_undefined_kappa(team, visit):
    both_label(team, "lion", [STATE] * 20, [STATE] * 20)
    text = visit(team.lena).get(team.url("report.json")).text
    report = json.loads(text, parse_constant=pytest.fail)
    # AC1 takes chance from the declared categories, so it alone is defined here.
    found = [f for f in report["figures"] if f["field"] == "se_type" and f["measure"] != "gwet_ac1"]
    assert {(f["observed"], f["value"], f["reason"]) for f in found} == {(1, None, "one_category")}
    assert "only one label was used" in visit(team.lena).get(team.url("dashboard/")).text


def test_counts_are_pooled_over_documents_and_kappas_never_averaged(team):
    both_label(team, "lion", [STATE] * 10, [STATE] * 9 + [EVENT], genre="cats")
    both_label(team, "wolf", [EVENT] * 10, [EVENT] * 9 + [STATE], genre="dogs")
    values = [figure(team, group=name, by="genre")["value"] for name in ("cats", "dogs", "all")]
    assert values == pytest.approx([0, 0, 0.8])


def test_rulings_and_models_do_not_move_kappa(team):
    both_label(team, "lion", [STATE, EVENT, STATE], [STATE, EVENT, EVENT])
    before = reports.build(team.project).figures
    rulings.rule(team.item(3), team.judith, [GENERIC], revision=0, basis="")
    model_labels.store(team.project, "Parser", {team.item(n).pk: GENERIC for n in (1, 2, 3)})
    run_pending()
    after = reports.build(team.project).figures
    assert [figure for figure in after if figure["group"] != "models"] == before


def test_only_submitted_work_counts(team):
    team.add(document("lion", 2))
    team.label(team.ann, [STATE, EVENT])
    batch = team.label(team.ben, [STATE, EVENT])
    assert figure(team, "krippendorff_alpha")["n"] == 2
    batches.reopen(batch)
    run_pending()
    assert figure(team, "krippendorff_alpha")["n"] == 0


def test_undecided_is_missing_and_an_unset_option_is_a_category(team):
    undecided, fact = features("", "dynamic", "episodic"), STATE | {"abstract_entity": "fact"}
    both_label(team, "lion", [undecided, fact, GENERIC], [EVENT, STATE, GENERIC])
    assert figure(team, field="main_referent")["n"] == 2
    abstract = figure(team, field="abstract_entity")
    assert (abstract["n"], abstract["observed"]) == (3, pytest.approx(2 / 3))


def test_two_readings_are_a_category_of_their_own(team):
    double = features("specific generic", "stative", "static")
    both_label(team, "lion", [double, double], [double, STATE])
    assert figure(team, field="main_referent")["observed"] == 0.5


def test_a_segmentation_mark_is_missing_for_one_or_by_option_for_all(team):
    lifecycle.configure(team.project, overlap=3)
    both_label(team, "lion", [STATE, EVENT, STATE], [STATE, EVENT, EVENT])
    team.label(team.join("Cleo"), [STATE, EVENT, NO_SITUATION])
    assert (figure(team)["n"], figure(team, "fleiss_kappa")["n"]) == (3, 2)
    assert figure(team, drop_problems=True)["n"] == 2
    assert "se_type: 1 with a segmentation problem" in reports.as_table(reports.build(team.project))


def test_a_batch_recounts_only_its_own_document(team):
    both_label(team, "lion", [STATE], [STATE])
    Tally.objects.update(counts=Tally.objects.get().counts | {"untouched": True})
    both_label(team, "wolf", [STATE], [EVENT])
    assert "untouched" in Tally.objects.get(document__name="lion").counts
    assert figure(team)["n"] == 2


def test_grouping_by_an_unknown_key_names_the_known_ones(team):
    both_label(team, "lion", [STATE], [STATE], genre="cats")
    with pytest.raises(Refused, match="Known keys: genre"):
        reports.build(team.project, by="topic")

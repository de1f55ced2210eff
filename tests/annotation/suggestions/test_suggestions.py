import csv
import io
import json
import random

import pytest
from click.testing import CliRunner

from agreement import reports
from agreement.analysis import suggestion_effects
from agreement.reports import methods
from agreement.snapshots import taking
from annotation import example, schemes
from annotation.exporting import writing
from annotation.exporting.source import Export
from annotation.importing import predictions
from annotation.learner import upkeep
from annotation.models import Gold, Item, Judgment, Project, Round, Suggestion
from annotation.repair import merging, relabelling, rescheming
from annotation.suggestions import offering, sample
from annotation.work import assignment, worksheet
from clausewise.cli.agree import agree
from common.errors import Refused
from jobs.running import run_pending
from tests.annotation.importing.test_tables import send
from tests.annotation.schemes.test_parts import LINES, SOURCE
from tests.api.calls import Api
from tests.cast import EVENT, STATE, Team, document, user
from tests.clausewise.test_archive import archived, restored


def suggest(team, values=STATE, share=50):
    labels = dict.fromkeys(Item.objects.of(team.project).values_list("pk", flat=True), values)
    predictions.store(team.project, "Owl", labels)
    offering.turn_on(team.project, "Owl", share)


def shown_to(member):
    return worksheet.of(assignment.next_batch(member))["suggestions"]


def alpha(figures):
    key = ("all", "se_type", "krippendorff_alpha")
    found = next(f for f in figures if (f["group"], f["field"], f["measure"]) == key)
    return found["n"], pytest.approx(found["value"])


@pytest.fixture
def pulled(team):
    """Ann and Ben take every suggestion, and guess where there is none."""
    team.add(document("lions", 40))
    suggest(team)
    guess = random.Random(1)
    for member in (team.ann, team.ben):
        shown, items = shown_to(member), Item.objects.of(team.project).order_by("number")
        labels = [STATE if item.pk in shown else guess.choice([STATE, EVENT]) for item in items]
        team.label(member, labels, seconds=2)
    team.project.refresh_from_db()
    team.unaided = 40 - len(shown)
    return team


def test_both_annotators_go_without_on_the_same_items_and_nothing_is_judged_yet(team):
    team.add(document("lions", 40))
    suggest(team)
    shown = shown_to(team.ann)
    assert 12 < len(shown) < 28
    assert shown == shown_to(team.ben)
    assert {each["se_type"][0] for each in shown.values()} == {"STATE"}
    assert not team.ann.judgments.exclude(values={}).exists()


def test_a_batch_keeps_what_it_was_taken_with(team):
    team.add(document("lions", 20))
    assert shown_to(team.ann) == {}
    suggest(team)
    assert shown_to(team.ann) == {}
    shown = shown_to(team.ben)
    suggest(team, EVENT, 5)
    offering.turn_off(team.project)
    assert shown_to(team.ben) == shown != {}


def test_a_tie_break_comes_without(team):
    team.add(document("lions", 12))
    suggest(team, share=5)
    team.project.rounds.filter(kind=Round.Kind.TIE_BREAK).update(is_on=True, fields=["se_type"])
    team.label(team.ann, [STATE] * 12)
    team.label(team.ben, [EVENT] * 12)
    batch = assignment.next_batch(team.join("Cem"))
    assert batch.passage.round.kind == Round.Kind.TIE_BREAK
    assert not Suggestion.objects.filter(judgment__batch=batch).exists()


def test_agreement_comes_from_the_unaided_items_and_gold_from_all(pulled, visit):
    report = reports.build(pulled.project)
    assert alpha(report.figures)[0] == pulled.unaided
    assert {figure["n"] for figure in report.content["models"]} <= {*range(pulled.unaided + 1)}
    aided = Gold.objects.filter(sample.outside(pulled.project, "item__"))
    assert aided.count() == 40 - pulled.unaided
    paper = reports.write(pulled.project, "markdown")
    assert "a suggestion from the model “Owl”" in paper
    assert f"50% of the clauses, on which nobody saw a suggestion ({pulled.unaided} " in paper
    page = visit(pulled.lena).get(pulled.url("dashboard/"))
    assert [row["judged"] for row in page.context["progress"]] == [40, 40]
    assert "Progress and gold count them all" in page.text
    values_alone = taking.take_values(pulled.project).groups[0]
    assert values_alone["outside"] == page.context["board"].group["outside"]
    accepted = suggestion_effects.of(pulled.project)["effects"][1]
    assert accepted["shown"]["value"] == 1
    assert accepted["difference"]["low"] > 0


@pytest.mark.parametrize("layout", ["long", "wide"])
def test_an_export_gives_the_same_figure_to_agree_and_to_an_import(pulled, tmp_path, layout):
    honest = alpha(reports.build(pulled.project).figures)
    options = writing.Options("csv", layout=layout)
    content = b"".join(writing.write(Export(pulled.project), options))
    (file := tmp_path / "labels.csv").write_bytes(content)
    printed = CliRunner().invoke(agree, [str(file), "--format", "json"])
    assert alpha(json.loads(printed.stdout)["figures"]) == honest
    again = Team.create(name="Again")
    send(again, {"labels.csv": content.decode("utf-8-sig")})
    assert alpha(reports.build(again.project).figures) == honest
    assert Judgment.objects.counted().filter(round__project=again.project).count() == 80
    if layout == "long":
        rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
        shown = [json.loads(row["shown_suggestion"]) for row in rows if row["suggested_by"]]
        assert [each["se_type"] for each in shown] == [["STATE"]] * 2 * (40 - pulled.unaided)


def test_a_suggestion_follows_a_renamed_and_a_merged_label(team):
    team.add(document("lions", 10))
    suggest(team)
    shown_to(team.ann)
    project = team.project
    relabelling.rename(project, "aspectual_class", "stative", name="still", label="Still")
    assert {each["aspectual_class"][0] for each in shown_to(team.ann).values()} == {"still"}
    builds_on = rescheming.fingerprint(project)
    merging.merge(project, "main_referent", "specific", "generic", builds_on=builds_on)
    found = {(s["main_referent"][0], s["se_type"][0]) for s in shown_to(team.ann).values()}
    assert found == {("generic", "GENERIC_SENTENCE")}


def test_a_suggestion_moves_with_shuffled_parts(db):
    team = Team.create(schemes.parse(SOURCE))
    send(team, {"pairs.jsonl": LINES})
    suggest(team, {"better": ["a"]}, 5)
    shown = shown_to(team.ann)
    orders = dict(team.ann.judgments.values_list("item", "part_order"))
    parts = team.project.scheme.parts
    assert {each["better"][0] for each in shown.values()} == {"a", "b"}
    assert {parts.as_stored(each, orders[item])["better"][0] for item, each in shown.items()} == {
        "a"
    }


def test_a_source_that_cannot_suggest_is_refused(team):
    team.add(document("lions", 2))
    with pytest.raises(Refused, match="no model called “Ann”"):
        offering.turn_on(team.project, "Ann")
    with pytest.raises(Refused, match="through the fields behind it"):
        suggest(team, {"se_type": ["STATE"]})
    with pytest.raises(Refused, match="5% to 80%"):
        suggest(team, share=0)
    with pytest.raises(Refused, match="marks in the text"):
        offering.turn_on(Team.create("coreference", "Chains").project)
    assert not team.project.suggests


def test_an_archive_keeps_the_suggestions_and_the_sample(pulled):
    copy = restored(archived(pulled.project))
    assert alpha(reports.build(copy).figures) == alpha(reports.build(pulled.project).figures)
    assert suggestion_effects.of(copy) == suggestion_effects.of(pulled.project)


def test_the_api_turns_them_on_and_gives_none_that_is_withheld(team):
    team.add(document("lions", 20))
    suggest(team)
    lead = Api(team.lena)
    assert not lead.send("patch", "suggestions/", {"is_on": False}).json()["is_on"]
    state = lead.send("patch", "suggestions/", {"is_on": True, "unaided_share": 40}).json()
    assert (state["model"], state["unaided_share"], state["agreement_share"]) == ("Owl", 40, 100)
    team.project.refresh_from_db()
    shown = shown_to(team.ann)
    given = {each["item"]: each["suggestion"] for each in Api(team.ann).results("judgments/")}
    assert {item: each["values"] for item, each in given.items() if each} == shown
    assert len(shown) < Suggestion.objects.count() == 20


def test_a_lead_chooses_on_the_page_and_sees_what_they_did(pulled, visit):
    client, page = visit(pulled.lena), pulled.url("suggestions/")
    assert client.post(page, {"model": "Owl", "share": 100}).context["form"].errors
    assert client.post(page, {"model": "Owl", "share": 30}).status_code == 302
    client.post(page, {"stop": 1})
    project = Project.objects.get(pk=pulled.project.pk)
    assert (project.suggests, project.unaided_share, project.agreement_share) == (False, 30, 50)
    rows = dict(client.get(pulled.url("dashboard/suggestions/")).context["rows"])
    assert [value for value, _ in rows["Seconds a judgment"]] == ["2.0", "2.0", "0.0"]


def test_the_parts_of_a_split_item_keep_its_lot(team):
    team.add(document("lions", 1))
    suggest(team)
    Item.objects.update(lot=77)
    whole = team.item(1)
    part = whole.document.items.create(number=2, begin=7, end=whole.end, overlap=2)
    part.predecessors.add(whole)
    sample.draw_all(team.project, team.project.documents.all())
    assert set(Item.objects.values_list("lot", flat=True)) == {77}


def test_the_example_has_them_with_no_set_up(db):
    project = example.create(user("lena"))
    run_pending()
    assert shown_to(project.members.get(is_lead=True))

    with pytest.raises(Refused, match="Turn them off first"):
        upkeep.stop(project)

    # The lead's first batch shrinks the sample, which must still be enough for a verdict.
    lead = project.members.get(is_lead=True)
    Team(project, lead, None, None, None).label(lead, [STATE] * 12)
    project.refresh_from_db()
    said = methods.paragraph(reports.build(project))
    assert "come only from a seeded random" in said
    assert "Clausewise learner did not pass" in said
    assert "“Clausewise learner” is a linear model" in said

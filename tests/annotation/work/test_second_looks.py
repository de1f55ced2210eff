import random

import pytest
from sklearn.metrics import cohen_kappa_score

from agreement import reports
from agreement.reports import procedure
from annotation.learner import outlook, upkeep
from annotation.models import Gold, Item, Judgment, Passage, Round
from annotation.projects import lifecycle
from annotation.work import assignment, overlaps, second_looks, tiebreak, worksheet
from clausewise.api.resources.judgments import visible_to
from common.errors import Refused
from jobs.models import Job
from jobs.running import run_pending
from tests.annotation.learner.made_up import TONE, labelled, truth
from tests.cast import Team, to_do
from tests.clausewise.test_archive import archived, restored

MISTAKEN = {name: (n + 1, n + 11, n + 21) for n, name in enumerate("abcde")}


def catch_up():
    Job.objects.update(not_before=None)
    run_pending()


def work(team, member):
    """Label rightly all that the member is given. Returns the batches."""
    done = []
    while batch := assignment.next_batch(member):
        texts = {line["item"]: line["text"] for line in worksheet.of(batch)["lines"]}
        done.append(team.label(member, [truth(texts[each.item_id]) for each in to_do(batch)]))
        catch_up()
    return done


@pytest.fixture
def team(db, monkeypatch):
    """Ann has labelled five documents of 30 clauses, each with three mistakes."""
    monkeypatch.setattr(upkeep, "WORTHWHILE", 10)  # Training once is quicker.
    team = Team.create(TONE)
    team.add(*(labelled(name, 30, MISTAKEN[name]) for name in "abcde"))
    lifecycle.configure(team.project, overlap=2, single_judgments_are_gold=True)
    lifecycle.configure_second_looks(team.project, is_on=True, budget=15, sample_share=30)
    catch_up()
    return team


def test_mistakes_are_found_and_kappa_comes_from_the_sample_alone(team):
    tiebreak.configure(team.project, is_on=True, fields=["tone"])
    sample = set(Item.objects.filter(overlap=2))
    assert 30 < len(sample) < 60
    assert not assignment.next_batch(team.ann)
    assert not assignment.next_batch(team.join("Both", "annotator", "adjudicator"))

    assert len(work(team, team.ben)) == 5
    looks = team.ben.judgments.all()
    assert {each.item for each in looks.filter(round__kind="main")} == sample
    assert looks.filter(round__kind="second").count() == (150 - len(sample)) * 15 // 100
    assert {each.round_told for each in visible_to(team.ben)} == {"second"}
    assert {each.round_told for each in visible_to(team.lena)} == {"main", "second"}

    pairs = [
        [member.judgments.get(item=item).values["tone"][0] for item in sample]
        for member in (team.ann, team.ben)
    ]
    [kappa] = [f for f in reports.build(team.project).figures if f["measure"] == "cohen_kappa"]
    assert (kappa["n"], kappa["value"]) == (len(sample), pytest.approx(cohen_kappa_score(*pairs)))
    assert "agreement is computed on it alone" in "".join(procedure.second_looks(team.project))

    work(team, team.join("Cem"))
    assert Judgment.objects.filter(round__kind="tie-break").count() == 15
    for gold in Gold.objects.select_related("item__document__version"):
        item = gold.item
        assert gold.values == truth(item.document.version.text[item.begin : item.end])
        assert gold.source == ("single" if item.judgments.count() == 1 else "vote")
    assert Gold.objects.count() == 150
    none, *_, most = second_looks.standing(team.project).outlooks
    outside = Item.objects.filter(overlap=1)
    assert none.lowest < sum(i.number in MISTAKEN[i.document.name] for i in outside) < none.highest
    assert most.mistakes == 0


def test_a_sample_with_an_overlap_of_three_gets_two_more_people(team):
    lifecycle.configure(team.project, overlap=3)
    catch_up()
    work(team, team.ben)
    work(team, team.join("Cem"))
    counts = {item.judgments.counted().count() for item in Item.objects.filter(overlap=3)}
    assert counts == {3}
    assert not Passage.objects.filter(taken=0).exists()


def test_a_larger_budget_goes_back_to_passages_that_were_visited(team):
    work(team, team.ben)
    lifecycle.configure_second_looks(team.project, is_on=True, budget=50, sample_share=30)
    catch_up()
    work(team, team.ben)
    outside = Item.objects.filter(overlap=1).count()
    assert second_looks.standing(team.project).doubted == outside // 2


def test_turning_it_off_withdraws_what_is_untaken(team):
    in_hand = assignment.next_batch(team.ben)
    with pytest.raises(Refused, match="Turn that off first"):
        upkeep.stop(team.project)
    lifecycle.configure_second_looks(team.project, is_on=False, budget=15, sample_share=100)
    catch_up()
    assert [*Passage.objects.filter(round__kind=Round.Kind.SECOND)] == [in_hand.passage]
    work(team, team.ben)
    work(team, team.join("Cem"))
    assert all(item.judgments.counted().count() >= 2 for item in Item.objects.all())


def test_the_page_changes_nothing_until_the_box_is_ticked(db, visit):
    team = Team.create(TONE)
    lena, entered = visit(team.lena), {"sample_share": 10, "budget": 25}
    lena.post(team.url("second-looks/"), entered)
    team.project.refresh_from_db()
    assert team.project.sample_share == 100
    lena.post(team.url("second-looks/"), entered | {"is_on": "on"})
    assert "only the sample goes out" in lena.get(team.url("second-looks/")).text


def test_the_interval_for_remaining_mistakes_covers():
    draw, covered = random.Random(0), 0
    for _ in range(300):
        items = [
            (doubt := draw.random() ** 3, draw.random() < doubt / 2 + 0.02) for _ in range(2000)
        ]
        sample, rest = [outlook.Sampled(*each) for each in items[:300]], sorted(items[300:])
        found = outlook.at(25, [doubt for doubt, _ in rest], sample)
        left = sum(wrong for _, wrong in rest[: len(rest) - found.looks])
        covered += found.lowest <= left <= found.highest
    assert 0.92 < covered / 300 < 0.99


def test_the_passage_that_the_learner_is_least_sure_of_goes_out_first(db):
    team = Team.create(TONE)
    team.add(*(labelled(name) for name in "abcd"))
    known, strange = labelled("known"), labelled("strange")
    for word in ("owl", "cat", "fox", "hen", "saw", "axe", "awl", "hoe"):
        strange.text = strange.text.replace(word, "yak")
    for segment in (*known.segments, *strange.segments):
        segment.judgments = []
    team.add(known, strange)
    lifecycle.configure(team.project, informative_first=True)
    catch_up()
    assert assignment.next_batch(team.ben).passage.document.name == "strange"


@pytest.mark.parametrize("share", [70, 30])
def test_a_sample_that_is_raised_late_holds_its_doubted_items_too(team, share):
    """Without them, kappa would come from the easy ones. Raising it by mistake changes nothing."""
    work(team, team.ben)
    for each in (70, share):
        lifecycle.configure_second_looks(team.project, is_on=True, budget=15, sample_share=each)
        catch_up()
    work(team, team.ben)
    lots = {i: overlaps._lot(team.project, i.document.name, i.begin) for i in Item.objects.all()}
    sample = {item for item, lot in lots.items() if lot % 100 < share}
    assert {each.item for each in team.ben.judgments.counted()} == sample
    [kappa] = [f for f in reports.build(team.project).figures if f["measure"] == "cohen_kappa"]
    assert kappa["n"] == len(sample)


def test_the_methods_name_all_that_agreement_comes_from(team):
    work(team, team.ben)
    sampled = Item.objects.filter(overlap=2).count()
    lifecycle.configure_second_looks(team.project, is_on=False, budget=15, sample_share=100)
    work(team, team.join("Cem"))
    said = " ".join(procedure.second_looks(team.project))
    assert f"A random sample of {sampled} clauses" in said
    assert "on it and on the 150 clauses of passages that" in said


def test_a_later_import_of_first_judgments_joins_the_sample(team):
    before = set(Item.objects.filter(overlap=2))
    team.add(labelled("f", 30))
    sample = Item.objects.filter(overlap=2)
    assert set(sample.exclude(document__name="f")) == before
    assert sample.filter(document__name="f").exists()


def test_a_first_import_of_first_judgments_leaves_the_overlap_to_the_sample(db):
    team = Team.create(TONE)
    lifecycle.configure(team.project, overlap=2)
    lifecycle.configure_second_looks(team.project, is_on=True, budget=15, sample_share=30)
    team.add(labelled("a", 30))
    team.project.refresh_from_db()
    assert team.project.overlap == 2
    assert 0 < Item.objects.filter(overlap=2).count() < 30


def test_they_go_on_in_a_project_from_an_archive(team):
    copy = restored(archived(team.project))
    assert upkeep.predictions(copy).count() == 150

"""Values from the sums are those of a count from scratch, for every kind of field."""

import random

import pytest

from agreement.figures.figure import figures_within
from agreement.models import Tally
from agreement.snapshots import latest, refreshing, taking
from agreement.tallies.patterns import FIRST_RATER
from annotation.gold import rulings
from annotation.judgments import fingerprints
from annotation.models import Batch, Item
from annotation.projects import lifecycle
from annotation.repair import texts, typos
from annotation.work import batches, stages
from jobs.running import run_pending
from tests import simulated
from tests.cast import Team
from tests.study_machine import undone_afterwards

LATER = {"low", "high", "interval", "interval_reason", "lowest"}
# Spans with and without a vote, links between spans and between clauses, chains, picks in stages.
SCHEMES = ["entity-class", "specificity", "entities-relations", "discourse-relations"]
SCHEMES += ["coreference", "shell-nouns"]


def alike(values):
    if isinstance(values, dict):
        return {key: alike(each) for key, each in values.items() if key not in LATER}
    if isinstance(values, list | tuple):
        return [*map(alike, values)]
    return pytest.approx(values, abs=1e-11) if isinstance(values, float) else values


def within(whole, part):
    """`whole` with only the keys that `part` has."""
    if isinstance(part, dict):
        return {key: within(whole[key], part[key]) for key in part}
    if isinstance(part, list | tuple):
        return [within(*both) for both in zip(whole, part, strict=True)]
    return whole


def check(project):
    refreshing.recount(project)
    refreshing.recount(project)  # what has moved on to its next stage
    project.refresh_from_db()
    groups = alike(taking.take_values(project).content["groups"])
    with undone_afterwards():
        Tally.objects.all().delete()
        refreshing.recount(project)
        counted = taking.summarize(project, lambda study: study.grouped_by("genre"))["groups"]
    by_name = {group["name"]: group for group in counted}
    groups = [group for group in groups if group["documents"]]
    assert {group["name"] for group in groups} == by_name.keys()
    for group in groups:
        assert within(by_name[group["name"]], group) == group
        assert len([*figures_within(by_name[group["name"]]["marked"])]) == len(
            [*figures_within(latest_group(project, group["name"])["marked"])]
        )


def latest_group(project, name):
    return next(each for each in latest.snapshot(project).groups if each["name"] == name)


def at_work(name, chance):
    """Five texts at overlap 3. Abe joins last, but is first by name."""
    team = Team.create(name)
    abe, *experts = map(team.join, ["Abe", "Eve", "Ed"])
    lifecycle.configure(team.project, overlap=3)
    stages.appoint_experts(team.project, experts)
    simulated.add_texts(team, ["wolf", "Lion", "owl", "ant", "eel"], 3, chance, ["wild", "tame"])
    people = [team.ann, team.ben, abe, *experts[: len(team.project.scheme.stages)]]
    for member in people:
        member.refresh_from_db()
    return team, people


@pytest.mark.parametrize("name", SCHEMES)
def test_values_follow_every_change(db, name):
    chance = random.Random(1)
    team, people = at_work(name, chance)
    project, documents = team.project, team.project.documents
    check(project)
    for member in people[:2]:
        simulated.submit_a_batch(member, chance)
    check(project)
    for _ in range(max(1, len(project.scheme.stages))):
        for member in people:
            while simulated.submit_a_batch(member, chance):
                pass
        check(project)
    assert any(each["value"] for each in figures_within(latest_group(project, "all")["marked"]))

    batches.take_back(Batch.objects.filter(passage__stage=0).latest("pk"))
    item = team.item(1, "owl")
    values = simulated.answer(project.scheme, item, item.document.version.text, chance)
    basis = fingerprints.basis_of(fingerprints.votes_on(Item.objects.filter(pk=item.pk))[item.pk])
    reading = rulings.whole_reading(item, team.judith, values)
    rulings.rule(item, team.judith, [reading], revision=item.ruling_revision, basis=basis)
    check(project)

    item = team.item(1, "wolf")
    words = item.document.version.text[item.begin : item.end]
    typos.correct(item, f"{words} indeed", version=item.document.version_id)
    texts.rename(documents.get(name="ant"), "zebra")
    texts.set_genre(documents.get(name="Lion"), "wild")
    check(project)

    project.members.filter(name="Ann").update(name="Zoe")
    check(project)
    texts.remove(documents.get(name="owl"))
    check(project)


@pytest.mark.parametrize("name", ["entities-relations", "coreference", "shell-nouns"])
def test_the_page_shows_new_values_with_and_without_earlier_intervals(db, visit, monkeypatch, name):
    monkeypatch.setattr(taking, "FEW_DOCUMENTS", 0)
    chance = random.Random(2)
    team, people = at_work(name, chance)
    lena = visit(team.lena)

    def shown():
        assert not refreshing.refresh_values(team.project).is_complete
        assert "catching up" in lena.get(team.url("dashboard/")).text
        return [*figures_within(latest_group(team.project, "all")["marked"])]

    simulated.submit_a_batch(people[2], chance)
    for member in people[:2]:
        while simulated.submit_a_batch(member, chance):
            pass
    team.project.snapshots.all().delete()
    first = shown()
    assert any(each["n"] for each in first)
    assert not any(each["interval"] or each["interval_reason"] for each in first)
    run_pending()
    simulated.submit_a_batch(people[2], chance)
    assert any(each["interval"] for each in shown())


@pytest.mark.parametrize("name", ["genericity", "entities-relations"])
def test_a_crowd_is_summed_without_who_gave_which_label(db, name):
    chance = random.Random(3)
    team, people = at_work(name, chance)
    for member in people:
        while last := simulated.submit_a_batch(member, chance):
            batch = last
    team.project.members.filter(name__in=["Ann", "Ben"]).update(is_worker=True)
    check(team.project)
    assert latest_group(team.project, "all")["workers"] == 2
    patterns = [p for each in team.project.sums.all() for p in each.counts["panels"]["main"]]
    assert team.ben.pk not in {rater for p in patterns for rater in p[FIRST_RATER::2]}
    batches.take_back(batch)
    check(team.project)

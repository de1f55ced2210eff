"""A change to a whole project reads first and takes the project's turn late. People work on."""

import pytest

from annotation.gold import rulings
from annotation.items import changes
from annotation.judgments import fingerprints, rewriting
from annotation.models import Edit, Gold, Item, Judgment, Project, Ruling
from annotation.projects import lifecycle, replanning, sizes
from annotation.repair import merging, relabelling, rescheming
from annotation.schemes.merging import mergeable, with_merged
from annotation.work import assignment, overlaps
from common.errors import Refused
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, STATE, Team, document, save, to_do


def just_before(monkeypatch, module, name, act):
    """Do something once, when this function is next called."""
    function = getattr(module, name)

    def interrupted(*arguments):
        monkeypatch.setattr(module, name, function)
        act()
        return function(*arguments)

    monkeypatch.setattr(module, name, interrupted)


def rename(project):
    relabelling.rename(project, "main_referent", "generic", name="kind", label="Kind")


def merge(project):
    builds_on = rescheming.fingerprint(project)
    merging.merge(project, "main_referent", "generic", "specific", builds_on=builds_on)


def referents(rows):
    return {name for each in rows for name in each.values.get("main_referent", [])}


@pytest.fixture
def labelled(team):
    for name in ("a", "b", "c"):
        team.add(document(name, 2))
    for member in (team.ann, team.ben):
        team.label(member, [GENERIC, EVENT])
    return team


@pytest.mark.parametrize(("change", "left"), [(rename, {"kind"}), (merge, set())])
def test_what_is_stored_after_the_reading_is_changed_too(labelled, monkeypatch, change, left):
    team = labelled
    draft = to_do(team.label(team.ben, [GENERIC, GENERIC], submit=False))[0]
    ruled = Item.objects.get(gold__isnull=False, number=1)

    def work():
        save(draft, EVENT)
        team.label(team.ann, [GENERIC, GENERIC])
        team.label(team.ann, [GENERIC], submit=False)
        basis = fingerprints.basis_of(fingerprints.votes_on([ruled])[ruled.pk])
        rulings.rule(ruled, team.judith, [GENERIC], revision=0, basis=basis)

    just_before(monkeypatch, changes, "lock_project", work)
    change(team.project)
    for model in (Judgment, Gold, Ruling):
        assert referents(model.objects.all()) - {"specific"} == left
    draft.refresh_from_db()
    assert draft.values["habituality"] == ["episodic"]
    assert fingerprints.current([ruled.document]) == [ruled.pk]
    merged = Edit.objects.filter(key__startswith=Edit.MERGED)
    assert merged.count() == (6 if change is merge else 0)


@pytest.mark.parametrize("change", [rename, merge])
def test_a_change_that_breaks_off_stores_nothing(labelled, monkeypatch, change):
    def stored():
        return [list(m.objects.order_by("pk").values()) for m in (Project, Judgment, Gold, Edit)]

    before = stored()
    just_before(monkeypatch, rewriting, "plan_in_hand", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        change(labelled.project)
    assert stored() == before


def test_a_renaming_keeps_a_label_that_was_added_meanwhile(labelled, monkeypatch):
    def add():
        relabelling.add(Project.objects.get(), "se_type", name="WISH", label="Wish")

    just_before(monkeypatch, changes, "lock_project", add)
    rename(labelled.project)
    assert "WISH" in Project.objects.get().scheme.fields["se_type"].by_name
    assert referents(Judgment.objects.all()) == {"kind", "specific"}


def test_a_scheme_is_refused_for_a_draft_that_was_saved_after_the_check(team, monkeypatch):
    team.add(document("a", 1))
    scheme = team.project.scheme
    without = with_merged(scheme, mergeable(scheme)["main_referent"], "generic", "specific")
    [draft] = to_do(team.label(team.ann, [STATE], submit=False))
    just_before(monkeypatch, sizes, "is_small", lambda: save(draft, GENERIC))
    with pytest.raises(Refused, match="in use has another name"):
        rescheming.replace(team.project, without.source, rescheming.fingerprint(team.project))
    assert Project.objects.get().scheme_source == scheme.source


def passages_of(team):
    return sorted(
        (sorted(each.items.values_list("document__name", "number", "overlap")), each.priority)
        for each in team.project.main_round.passages.all()
    )


def test_passages_that_are_cut_in_portions_are_those_that_are_cut_at_once(team, monkeypatch):
    monkeypatch.setattr(replanning, "DOCUMENTS_AT_ONCE", 1)
    twin = Team.create(name="Twin")
    for each, later in [(team, True), (twin, False)]:
        each.add(*(document(name, 6) for name in "abcd"))
        lifecycle.configure(each.project, plan_later=later, sample_share=40, sample_first=True)
        run_pending()
        batch = assignment.next_batch(each.ann)
        lifecycle.configure(each.project, plan_later=later, passage_size=2)
        run_pending()
        assert batch.passage.items.count() == 6
    assert len(passages_of(team)) == 10
    assert passages_of(team) == passages_of(twin)


def test_cutting_begins_again_with_a_size_that_was_set_meanwhile(team, monkeypatch):
    monkeypatch.setattr(replanning, "DOCUMENTS_AT_ONCE", 4)
    team.add(*(document(f"post {number}", 1) for number in range(12)), document("long", 6))
    lifecycle.configure(team.project, plan_later=True, passage_size=2)
    just_before(
        monkeypatch, overlaps, "overlap_steps", lambda: Project.objects.update(passage_size=3)
    )
    run_pending()
    cut = [items for items, _ in passages_of(team)]
    assert (
        sum(map(len, cut)) == Item.objects.filter(passages__isnull=False).distinct().count() == 18
    )
    assert [len(items) for items in cut if items[0][0] == "long"] == [3, 3]
    assert max(map(len, cut)) == 3

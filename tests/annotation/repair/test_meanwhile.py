"""A change to a whole project reads first and takes the project's turn late. People work on."""

import pytest

from agreement.snapshots import refreshing
from annotation import exporting
from annotation.exporting import source
from annotation.gold import cases, rulings
from annotation.importing import predictions
from annotation.items import changes
from annotation.judgments import fingerprints, rewriting, saving
from annotation.models import Batch, Edit, Gold, Item, Judgment, Project, Ruling, Suggestion
from annotation.projects import lifecycle, replanning, sizes
from annotation.repair import boundaries, merging, relabelling, rescheming, typos
from annotation.schemes.merging import mergeable, with_merged
from annotation.suggestions import offering
from annotation.work import assignment, batches, overlaps, worksheet
from common.errors import Refused
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, STATE, Team, document, edited, new_key, save, to_do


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


@pytest.mark.parametrize(
    ("change", "referent", "entity"),
    [(rename, "kind", "GENERIC_SENTENCE"), (merge, "specific", "STATE")],
)
@pytest.mark.parametrize("is_saved_late", [False, True])
def test_a_submit_that_waited_for_the_change_gets_the_new_labels(
    labelled, change, referent, entity, is_saved_late
):
    batch = labelled.label(labelled.ann, [GENERIC, GENERIC], submit=False)
    earlier = labelled.project.scheme
    assert batch.member.project.scheme == earlier
    change(Project.objects.get())
    if is_saved_late:
        late = to_do(batch)[0]
        saving.save(late, earlier, saving.Change(new_key(), late.last_edit, GENERIC))
        shown = worksheet.of(Batch.objects.get(pk=batch.pk))["judgments"][late.item_id]
        assert shown["values"]["main_referent"] == [referent]
    batches.submit(batch, new_key())
    given = [(j.values["main_referent"], j.values["se_type"]) for j in batch.judgments.submitted()]
    assert given == [([referent], [entity])] * 2


@pytest.mark.parametrize("change", [rename, merge])
def test_a_ruling_that_waited_for_the_change_stores_no_old_label(labelled, change):
    item = labelled.item(2, "a")
    reading = rulings.whole_reading(item, labelled.judith, GENERIC)
    change(Project.objects.get())
    with pytest.raises(Refused, match="scheme changed while you were looking"):
        rulings.rule(item, labelled.judith, [reading], revision=0, basis="")
    assert not Ruling.objects.exists()


def test_a_batch_that_waited_for_a_renaming_is_suggested_the_new_name(team):
    team.add(document("a", 2))
    predictions.store(team.project, "robot", {team.item(n).pk: GENERIC for n in (1, 2)})
    offering.turn_on(team.project, "robot")
    rename(Project.objects.get())
    assignment.next_batch(team.ann)
    assert referents(Suggestion.objects.all()) == {"kind"}


@pytest.mark.parametrize("step", [(cases, "read"), (refreshing, "settle_and_store")])
def test_a_count_that_a_renaming_overtakes_begins_again(team, monkeypatch, step):
    team.add(document("a", 1))
    team.label(team.ann, [GENERIC])
    batches.submit(team.label(team.ben, [GENERIC], submit=False), new_key())
    just_before(monkeypatch, *step, lambda: rename(Project.objects.get()))
    refreshing.recount(team.project)
    assert referents(Gold.objects.all()) == {"kind"}


def correct_a_typo(project):
    item = Item.objects.get(document__name="c", number=1)
    typos.correct(item, "A much longer first clause.", version=item.document.version_id)


@pytest.mark.parametrize("change", [rename, merge, correct_a_typo])
@pytest.mark.parametrize("format", ["csv", "uima"])
def test_an_export_does_not_mix_what_was_before_a_change_with_what_came_after(
    labelled, monkeypatch, change, format
):
    def between_documents(done, total):
        if done == 1:
            change(Project.objects.get())

    def written(export):
        return b"".join(exporting.write(export, exporting.Options(format)))

    monkeypatch.setattr(source, "DOCUMENTS_AT_ONCE", 1)
    with pytest.raises(Refused, match="Export it again"):
        written(exporting.Export(labelled.project, progress=between_documents))
    assert written(exporting.Export(Project.objects.get()))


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


def test_a_late_draft_with_a_label_that_is_gone_can_be_opened_and_mended(team):
    team.add(document("a", 1))
    earlier = team.project.scheme
    batch = team.label(team.ann, [STATE], submit=False)
    without = edited("situation-entities", 'name = "future"', 'name = "later"').source
    rescheming.replace(team.project, without, rescheming.fingerprint(team.project))
    [draft] = to_do(batch)
    change = saving.Change(new_key(), draft.last_edit, STATE | {"coercion": ["future"]})
    saving.save(draft, earlier, change)
    assert worksheet.of(batch)["judgments"][draft.item_id]["values"]["coercion"] == ["future"]
    with pytest.raises(Refused, match="Clause 1: The values do not fit"):
        batches.submit(batch, new_key())
    save(draft, STATE)
    batches.submit(batch, new_key())
    assert batch.judgments.submitted().count() == 1


def test_a_late_draft_with_an_earlier_name_hinders_no_later_change(team):
    team.add(document("a", 1))
    project, earlier = team.project, team.project.scheme
    [draft] = to_do(team.label(team.ann, [STATE], submit=False))
    rename(project)
    saving.save(draft, earlier, saving.Change(new_key(), draft.last_edit, GENERIC))
    rescheming.replace(project, f"{project.scheme_source}\n", rescheming.fingerprint(project))
    builds_on = rescheming.fingerprint(project)
    merging.merge(project, "main_referent", "kind", "specific", builds_on=builds_on)
    draft.refresh_from_db()
    assert (draft.values["main_referent"], draft.values["se_type"]) == (["specific"], ["STATE"])


def test_a_model_s_labels_are_refused_if_an_item_was_split_while_they_waited(team):
    team.add(document("a", 2))
    labels, item = {team.item(number).pk: STATE for number in (1, 2)}, team.item(2)
    boundaries.split(item, item.begin + 7, version=item.document.version_id)
    with pytest.raises(Refused, match="has just been repaired"):
        predictions.store(team.project, "robot", labels)
    assert not Judgment.objects.exists()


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

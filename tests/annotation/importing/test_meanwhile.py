"""What others can do in the middle of an import or an export."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from annotation import exporting, importing
from annotation.exporting import source
from annotation.gold import rulings
from annotation.importing import documents, predictions, storing
from annotation.importing.planning import Plan
from annotation.models import ExportFile, Gold, Import, Judgment, Project, UploadedFile
from annotation.repair import merging, relabelling, rescheming, texts
from annotation.work import assignment
from corpora.formats import BadInput, Reading, SourceFile, SourceJudgment
from jobs import running
from jobs.models import Job
from tests.cast import EVENT, STATE, Team, document, save, to_do

FILES = [SourceFile(f"{name}.txt", f"The {name} sleeps.".encode()) for name in ("cat", "dog", "ox")]


@pytest.fixture(autouse=True)
def _a_step_for_each_document(monkeypatch):
    monkeypatch.setattr(storing, "DOCUMENTS_AT_ONCE", 1)


@pytest.fixture
def team(transactional_db):
    team = Team.create()
    team.add(document("lion", 1), document("tiger", 1))
    running.run_pending()
    return team


@pytest.fixture
def at_each_step(monkeypatch):
    """Has something done on another connection, while the job stands still and waits for it."""

    def arrange(action):
        def elsewhere():
            try:
                action()
            finally:
                connection.close()

        def step(job, done, steps):
            if job.attempts == 1:
                pool.submit(elsewhere).result(timeout=30)
            report(job, done, steps)

        monkeypatch.setattr(Job, "report_progress", step)

    report = Job.report_progress
    with ThreadPoolExecutor(1) as pool:
        yield arrange


def shown(team):
    return sorted(team.project.documents.live().values_list("name", flat=True))


def test_saves_get_through_in_mid_import(team, at_each_step):
    [judgment] = to_do(assignment.next_batch(team.ann))
    at_each_step(lambda: save(judgment, STATE))
    importing.start_upload(team.project, FILES)
    running.run_pending()
    assert (judgment.edits.count(), len(shown(team))) == (3, 5)


def test_saves_get_through_in_mid_export(team, at_each_step, monkeypatch):
    monkeypatch.setattr(source, "DOCUMENTS_AT_ONCE", 1)
    [judgment] = to_do(assignment.next_batch(team.ann))
    at_each_step(lambda: save(judgment, STATE))
    exporting.start(team.lena, format="csv")
    running.run_pending()
    assert (judgment.edits.count(), ExportFile.objects.get().state) == (2, "done")


def test_a_worker_that_was_taken_for_dead_leaves_its_successor_s_import_alone(team, at_each_step):
    def take_over():
        Job.objects.update(leased_until=timezone.now())
        running.run_pending()

    at_each_step(take_over)
    upload = importing.start_upload(team.project, FILES)
    running.run_pending()
    assert shown(team) == ["cat", "dog", "lion", "ox", "tiger"]
    assert team.project.documents.count() == 5
    assert Import.objects.get(pk=upload.pk).state == "done"
    assert not UploadedFile.objects.exists()


def test_an_import_that_has_lost_a_hidden_document_shows_none(team):
    def tidy_up(done, steps):
        team.project.documents.filter(name="cat").delete()

    reading = Reading([document("cat", 1), document("dog", 1)])
    with pytest.raises(BadInput, match="interrupted"):
        importing.import_reading(team.project.imports.create(title="pets"), reading, tidy_up)
    assert team.project.documents.count() == 2


def labelled(name, annotator="Zoe", gold=None):
    source = document(name, 1)
    source.segments[0].judgments.append(SourceJudgment(annotator, STATE))
    source.segments[0].gold = gold
    return source


def planned(team, *sources):
    upload = Project.objects.get().imports.create(title="more")
    return Plan(upload, Reading(list(sources)))


def rename_stative():
    relabelling.rename(Project.objects.get(), "aspectual_class", "stative", name="s", label="S")


@pytest.mark.parametrize("name", ["lion", "cat"])
def test_an_import_stores_no_label_that_was_renamed_while_it_ran(team, name):
    plan = planned(team, labelled(name))
    rename_stative()
    with pytest.raises(BadInput, match="scheme has just changed"):
        documents.carry_out(plan)
    assert (shown(team), Judgment.objects.count()) == (["lion", "tiger"], 0)


def test_bare_texts_come_in_although_a_label_was_renamed(team):
    plan = planned(team, document("cat", 1))
    rename_stative()
    documents.carry_out(plan)
    assert shown(team) == ["cat", "lion", "tiger"]


def test_a_model_s_labels_get_the_name_that_they_have_when_they_are_stored(team):
    rename_stative()  # which `team.project` has not heard of
    predictions.store(team.project, "robot", {team.item(1, "lion").pk: STATE})
    assert Judgment.objects.get().values["aspectual_class"] == ["s"]


def test_a_model_s_merged_labels_can_be_replaced(team):
    project, item = team.project, team.item(1, "lion").pk
    predictions.store(project, "robot", {item: STATE})
    merging.merge(
        project, "main_referent", "specific", "generic", builds_on=rescheming.fingerprint(project)
    )
    assert Judgment.objects.get().edits.count() == 2
    predictions.store(project, "robot", {item: EVENT})
    judgment = Judgment.objects.get()
    assert (judgment.values["aspectual_class"], judgment.edits.count()) == (["dynamic"], 0)


@pytest.mark.parametrize(
    ("submit", "cause"), [(True, "already has other labels"), (False, "unsubmitted work")]
)
def test_an_import_notices_what_its_annotator_did_since_it_compared(team, submit, cause):
    plan = planned(team, labelled("lion", "Ann"), labelled("tiger", "Ann"))
    team.label(team.ann, [EVENT], submit=submit)
    with pytest.raises(BadInput, match=cause):
        documents.carry_out(plan)
    assert Judgment.objects.get().values["aspectual_class"] == ["dynamic"]


def test_imported_gold_takes_the_place_of_a_vote_that_came_since_but_not_of_a_ruling(team):
    plan = planned(team, labelled("lion", gold=STATE))
    team.label(team.ann, [EVENT])
    team.label(team.ben, [EVENT])
    assert Gold.objects.get().source == "vote"
    documents.carry_out(plan)
    assert Gold.objects.get().source == "import"
    plan = planned(team, labelled("tiger", gold=STATE))
    rulings.rule(team.item(1, "tiger"), team.judith, [EVENT], revision=0, basis="")
    with pytest.raises(BadInput, match="the gold already has other labels"):
        documents.carry_out(plan)


def test_an_import_keeps_the_genre_that_a_lead_gave_meanwhile(team):
    source = labelled("lion")
    source.metadata["year"] = "1999"
    plan = planned(team, source)
    texts.set_genre(team.project.documents.get(name="lion"), "fable")
    documents.carry_out(plan)
    assert team.project.documents.get(name="lion").metadata == {"genre": "fable", "year": "1999"}

import io
import json
import zipfile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from agreement import estimates, reports
from agreement.adjudication.comparison import Comparison
from agreement.adjudication.queue import Queue
from annotation import exporting
from annotation.gold import rulings
from annotation.importing import model_labels
from annotation.models import Edit, Item, Judgment, Project
from annotation.repair import proposals
from annotation.work import batches, tiebreak
from clausewise import archive
from clausewise.archive.tables import PROJECT, TABLES
from corpora.formats import BadInput
from corpora.models import Document
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, STATE, document


def rule(team, number, values):
    item = team.item(number, "lion")
    basis = Comparison(item, team.judith).basis
    reading = team.project.scheme.assess(values).values
    rulings.rule(
        item, team.judith, [reading], revision=item.ruling_revision, basis=basis, reason="So"
    )


@pytest.fixture
def study(team):
    """A bit of everything, with one ruling that is current and one that needs another look."""
    team.add(document("lion", ["Müller’s \x0c\x01café 😀", "two", "three", "four"], genre="cats"))
    apart = {"segmentation": "with_other", "belongs_with": team.item(1).pk}
    team.label(team.ann, [STATE, STATE, EVENT, apart], comment="=hm", flagged=True)
    team.label(team.ben, [EVENT, GENERIC, EVENT, apart])
    for number, values in [(1, GENERIC), (1, STATE), (2, STATE)]:
        rule(team, number, values)
    batches.reopen(team.ben.batches.get())
    team.label(team.ben, [EVENT, EVENT, EVENT, apart])
    model_labels.store(team.project, "Parser", {team.item(3).pk: EVENT})
    team.add(document("wolf", 2))
    tiebreak.configure(team.project, is_on=True, fields=["se_type"])
    team.label(team.ann, [STATE, STATE])
    team.label(team.ben, [STATE, EVENT])
    team.label(team.join("Cleo"), [GENERIC], submit=False)
    run_pending()
    return team


def archived(project):
    file = io.BytesIO()
    archive.write(project, file)
    return file


def restored(file, **options):
    project = archive.restore(file, "lions.zip", **options)
    run_pending()
    return project


def exported(project, content):
    """The export, with the ids of this server replaced by the items' numbers."""
    numbers = dict(Item.objects.values_list("pk", "number"))
    table = exporting.CONTENTS[content](exporting.Export(project))
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return [row | {key: numbers.get(row[key]) for key in ("item", "belongs_with")} for row in rows]


def test_a_dismissed_merge_stays_dismissed(study):
    (proposal,) = proposals.open_to(study.lena)
    proposals.dismiss(proposal.item, proposal.other)

    project = restored(archived(study.project))

    assert proposals.open_to(project.members.get(name=study.lena.name)) == []


def test_every_table_of_a_project_is_archived_or_known_to_be_left():
    stored = {
        m for name in ("agreement", "annotation", "corpora") for m in apps.all_models[name].values()
    }
    left = {model.__name__ for model in stored - {table.model for table in (PROJECT, *TABLES)}}
    assert left == {
        "Corpus",
        "ExportFile",
        "ExportPiece",
        "Learner",
        "Prediction",
        "Prepared",
        "QueueCount",
        "QueueEntry",
        "Snapshot",
        "Task",
        "Sum",
        "Summand",
        "Tally",
        "UploadedFile",
    }


def test_authors_labels_comments_gold_and_kappa_survive(study):
    copy = restored(archived(study.project))
    for content in ("judgments", "gold"):
        assert exported(copy, content) == exported(study.project, content)
    assert reports.build(copy).figures == reports.build(study.project).figures
    assert all(t.rows_of(copy).count() == t.rows_of(study.project).count() for t in TABLES)
    times = [
        Edit.objects.filter(judgment__member__project=p).latest("pk").made_at
        for p in (copy, study.project)
    ]
    assert times[0] == times[1]


def test_rulings_keep_their_standing_and_can_be_undone(study):
    judith = restored(archived(study.project)).members.get(name="Judith")
    assert [entry.item.number for entry in Queue(judith, "changed").entries()] == [2]
    first = Item.objects.of(judith.project).get(document__name="lion", number=1)
    rulings.undo(first, judith, revision=first.ruling_revision)
    assert (first.gold.values["se_type"], first.gold.ruling.author) == (
        ["GENERIC_SENTENCE"],
        judith,
    )


def test_what_a_ruling_replaced_is_still_current_when_it_comes_back(team):
    team.add(document("lion", 3))
    for member in (team.ann, team.ben):
        team.label(member, [STATE, EVENT, GENERIC])
    estimates.apply(team.project, estimates.Method.MACE)
    for values in (EVENT, GENERIC):
        rule(team, 1, values)
    judith = restored(archived(team.project)).members.get(name="Judith")
    item = Item.objects.of(judith.project).get(number=1)

    rulings.undo(item, judith, revision=item.ruling_revision)
    assert not Comparison(item, judith).needs_another_look
    rulings.undo(item, judith, revision=item.ruling_revision + 1)
    run_pending()
    assert Comparison(item, judith).gold.source == "model"


def test_a_lead_downloads_and_opens_it_and_nobody_else_gets_in(study, visit):
    lena = visit(study.lena)
    data = lena.get(study.url("archive.zip")).getvalue()
    address = lena.post("/open-archive/", {"archive": SimpleUploadedFile("lions.zip", data)}).url
    assert "Judith" in lena.get(address).text
    assert visit(study.judith).get(address).status_code == 404


def changed(file, name, change):
    result = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(result, "w") as new:
        for entry in old.namelist():
            text = old.read(entry).decode()
            new.writestr(entry, change(text) if entry == name else text)
    return result


def with_foreign_batch(text):
    header, first, *rest = text.splitlines()
    row = json.loads(first)
    row[json.loads(header).index("batch")] = 10**6
    return "\n".join([header, json.dumps(row), *rest])


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("manifest.json", lambda text: text.replace('"version": 1', '"version": 2'), "upgrade"),
        ("judgments.jsonl", with_foreign_batch, "judgments.jsonl, line 2: “batch”"),
        ("judgments.jsonl", lambda text: text.replace("stative", "odd"), "'odd' is not a value"),
        ("edits.jsonl", lambda text: text[:-9], "is not JSON"),
        ("gold.jsonl", lambda text: text.splitlines()[0], "rows are missing"),
        ("texts.jsonl", lambda text: text.replace(" three four", ""), "past the end"),
    ],
)
def test_a_damaged_archive_is_explained_and_leaves_nothing(study, name, change, complaint):
    before = [model.objects.count() for model in (Project, Document, Judgment)]
    with pytest.raises(BadInput, match=complaint):
        restored(changed(archived(study.project), name, change))
    assert [model.objects.count() for model in (Project, Document, Judgment)] == before

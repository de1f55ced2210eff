from itertools import pairwise

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import importing
from annotation.importing import storing
from annotation.models import Edit, Item, Judgment, Member, ProjectDocument, UploadedFile
from annotation.work import assignment, batches
from corpora.formats import BadInput, Reading, SourceFile, SourceJudgment, limits, read
from corpora.models import Document, Segment
from jobs.running import run_pending
from tests.cast import EVENT, STATE, document, features, save
from tests.corpora.formats import samples


def labelled(name, *rows):
    """A document with a clause for each row, which maps annotators to values."""
    source = document(name, len(rows))
    for line, (segment, row) in enumerate(zip(source.segments, rows, strict=True), start=1):
        segment.line = line
        segment.judgments = [SourceJudgment(*judgment) for judgment in row.items()]
    return source


@pytest.fixture
def upload(team, visit):
    def send(files=(), **fields):
        sources = [SimpleUploadedFile(name, data) for name, data in dict(files).items()]
        lena = visit(team.lena)
        lena.post(team.url("texts/"), {"sources": sources, **fields})
        run_pending()
        return lena.get(team.url("texts/")).text

    return send


def test_an_uploaded_text_is_cut_into_clauses_that_slice_it(team, upload):
    text = "She left\r\nbecause it rained.\r\n\r\nWe 😀 met José."
    page = upload({"rain.txt": text.encode()}, genre="fiction")
    stored = ProjectDocument.objects.get()
    assert "added 1 document" in page
    assert (stored.version.text, stored.genre) == (text, "fiction")
    clauses = [text[item.begin : item.end] for item in stored.items.order_by("number")]
    assert clauses == ["She left", "because it rained.", "We 😀 met José."]
    assert not UploadedFile.objects.exists()


def test_a_pasted_text_is_named_by_its_first_words(upload):
    upload(text="Owls hunt at night and sleep by day.")
    assert ProjectDocument.objects.get().name == "Owls hunt at night and sleep"


def test_only_the_first_sentences_become_items_if_the_lead_says_so(upload):
    upload(text="Owls hunt. Mice hide. Foxes wait.", first_sentences=2)
    assert Item.objects.count() == 2


def test_another_language_gets_sentences_and_a_note(upload):
    page = upload(
        text="Der Hund bellt, weil er Hunger hat. Die Katze schläft auf dem Sofa.",
        language="German",
    )
    assert "does not look like English" in page
    assert Item.objects.count() == 2


@pytest.mark.parametrize(
    ("name", "data"),
    [("empty.txt", b""), ("photo.txt", b"\x89PNG\r\n\x1a\n"), ("broken.zip", b"PK\x03\x04 no")],
)
def test_a_bad_file_is_named_and_leaves_nothing_behind(upload, name, data):
    page = upload({"good.txt": b"Owls hunt.", name: data})
    assert f"<li>{name}: " in page
    assert not Document.objects.exists()
    assert not UploadedFile.objects.exists()


def test_the_same_document_is_not_added_twice_and_a_namesake_is_renamed(team):
    team.add(document("lion", 2))
    team.add(document("lion", 2), document("lion", 3))
    team.add(document("lion", 3))
    assert sorted(ProjectDocument.objects.values_list("name", flat=True)) == ["lion", "lion (2)"]


def test_an_import_is_hidden_while_it_runs_and_gone_if_it_fails(team, monkeypatch):
    monkeypatch.setattr(storing, "DOCUMENTS_AT_ONCE", 1)

    def fail_halfway(done, total):
        assert ProjectDocument.objects.count() == 1
        assert assignment.next_batch(team.ann) is None
        raise KeyboardInterrupt

    reading = Reading([document("lion", 2), labelled("tiger", {"Zoe": STATE})])
    with pytest.raises(KeyboardInterrupt):
        importing.import_reading(team.project.imports.create(), reading, fail_halfway)
    assert not Document.objects.exists()
    assert not Member.objects.filter(name="Zoe").exists()


def test_labels_that_the_scheme_lacks_are_refused_by_file_and_line(team):
    with pytest.raises(BadInput, match=r"lion\.txt, line 2: 'often' is not a value of habituality"):
        team.add(labelled("lion", {"A": STATE}, {"A": {"habituality": ["often"]}}))
    assert not Document.objects.exists()


def test_odd_labels_are_kept_as_given_counted_and_linked(team, visit):
    rows = [
        STATE,
        STATE | {"se_type": ["EVENT"]},
        features("specific", "stative", "episodic"),
        features("", "dynamic", "episodic"),
    ]
    summary = team.add(labelled("lion", *({"A": values} for values in rows))).summary
    assert summary["oddities"] == {"differs": 1, "forbidden": 1, "incomplete": 1}
    types = [judgment.values["se_type"] for judgment in Judgment.objects.order_by("item")]
    assert types == [["STATE"], ["EVENT"], [], ["EVENT"]]
    assert "<mark>Clause 2 of" in visit(team.lena).get(team.url("items/?oddity=differs")).text


def test_imported_items_take_the_commonest_overlap_of_the_project(team):
    team.add(labelled("lion", {"A": STATE, "B": STATE}))
    team.add(labelled("tiger", *[dict.fromkeys("ABC", STATE)] * 2))
    assert set(Item.objects.values_list("overlap", flat=True)) == {3}


def test_an_imported_label_enters_the_history_when_it_is_first_changed(team):
    team.add(labelled("lion", {"Ann": STATE}))
    judgment = Judgment.objects.get()
    batches.reopen(judgment.batch)
    save(judgment, EVENT)
    assert [edit.values["se_type"] for edit in Edit.objects.order_by("pk")] == [
        ["STATE"],
        ["EVENT"],
    ]


def test_a_corpus_is_previewed_and_stored_under_the_names_of_members(team):
    label = '<annotation annotator="ann" seType="STATE"/>'
    markup = samples.xml(samples.segment(0, 9, label))
    files = [samples.file("owl.xml", markup), samples.file("owl.txt", "Owls hunt")]
    upload = importing.start_upload(team.project, files)
    run_pending()
    upload.refresh_from_db()
    assert (upload.summary["annotators"], upload.summary["judgments"]) == (["Ann"], 1)
    importing.read_again(upload, {"confirmed": True})
    run_pending()
    assert Judgment.objects.get(member=team.ann).values["se_type"] == ["STATE"]


def test_a_large_document_is_written_in_short_transactions(team, monkeypatch):
    monkeypatch.setattr(storing, "ROWS_AT_ONCE", 4)
    team.project.passage_size = 2
    tables, counts = (Segment, Item, Judgment), [0]

    def guard():
        counts.append(sum(table.objects.count() for table in tables))

    reading = Reading([labelled("lion", *[{"Zoe": STATE}, {"Zoe": EVENT}] * 6)])
    importing.import_reading(team.project.imports.create(), reading, guard=guard)
    assert max(after - before for before, after in pairwise(counts)) == 4
    stored = Judgment.objects.order_by("item__number").values_list("item__number", "values")
    assert [number for number, values in stored if values == stored[0][1]] == [1, 3, 5, 7, 9, 11]
    assert len(stored) == 12


def test_a_text_with_more_clauses_than_it_seemed_to_have_is_refused(team, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CLAUSES", 1)
    reading = read([SourceFile("a.txt", b"Owls hunt at night because mice come out then.")])
    with pytest.raises(BadInput, match="a document is over the limit of 1 clauses"):
        importing.import_reading(team.project.imports.create(), reading)
    assert not Document.objects.exists()

"""`import` reads the tables that `agree` reads, and puts each label on the right clause."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Gold, Import, Item, Judgment
from jobs.running import run_pending
from tests.annotation.importing.test_tables import clauses, send, texts, types
from tests.cast import Team, document
from tests.clausewise.agreeing import csv, workbook
from tests.corpora.formats.samples import zipped

CLAUSES = ["Owls don't sleep.", "She shut the door.", "The lake is cold."]
LABELS = {"Zoe": ["GENERIC_SENTENCE", "EVENT", "STATE"], "Yan": ["STATE", "EVENT", "EVENT"]}
EXPECTED = {(n, who): label for who, own in LABELS.items() for n, label in enumerate(own, 1)}
LONG = [(n, CLAUSES[n - 1], who, label) for (n, who), label in sorted(EXPECTED.items())]
WIDE = list(zip(range(1, 4), CLAUSES, *LABELS.values(), strict=True))


def own(who):
    return [("id", "text", "label"), *((n, t, x) for n, t, person, x in LONG if person == who)]


SAVED = {
    "wide": {"t.csv": csv(["id", "text", *LABELS], *WIDE)},
    "wide with a vote": {
        "t.csv": csv(["id", "text", *LABELS, "MERGED"], *((*r, r[2]) for r in WIDE))
    },
    "long": {"t.csv": csv(["id", "text", "coder", "Typ"], *LONG)},
    "a row counter": {
        "t.csv": csv(
            ["id", "text", "annotator", "se_type"], *((i, *r[1:]) for i, r in enumerate(LONG))
        )
    },
    "a curly apostrophe": {
        "t.csv": csv(["id", "text", "annotator", "se_type"], *LONG).replace(
            "'t sleep.,Zoe", "’t sleep.,Zoe"
        )
    },
    "merged cells": {
        "t.xlsx": workbook(
            merged=[f"{c}{2 * n}:{c}{2 * n + 1}" for n in (1, 2, 3) for c in "AB"],
            data=[("id", "text", "coder", "label"), *LONG],
        )
    },
    "a sheet each": {"t.xlsx": workbook(Zoe=own("Zoe"), Yan=own("Yan"))},
    "a file each": {"t.zip": zipped({f"{who}.csv": csv(*own(who)) for who in LABELS})},
    "a long file each": {
        f"{who}.csv": csv(["id", "text", "coder", "se_type"], *(r for r in LONG if r[2] == who))
        for who in LABELS
    },
    "two header rows": {"t.csv": ",,Zoe,Yan\n" + csv(["id", "text", "se_type", "se_type"], *WIDE)},
    "workers in turns": {
        "t.csv": csv(
            ["text", "worker1", "label1", "worker2", "label2"],
            *((t, "Zoe", z, "Yan", y) if n % 2 else (t, "Yan", y, "Zoe", z) for n, t, z, y in WIDE),
        )
    },
    "raters in rows": {"t.csv": csv(["coder", *CLAUSES], *((w, *x) for w, x in LABELS.items()))},
    "MTurk": {"t.csv": csv(["HITId", "Input.text", "WorkerId", "Answer.type.label"], *LONG)},
    "a wrapped list": {
        "t.json": json.dumps(
            {"version": 2, "data": [{"text": t, "Zoe": z, "Yan": y} for _, t, z, y in WIDE]}
        )
    },
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_labels_are_stored_however_the_table_lies(team, way):
    assert send(team, SAVED[way]).problems == []
    assert (clauses(team), types(team)) == (CLAUSES, EXPECTED)
    assert not Gold.objects.filter(source="import").exists()


def test_one_id_for_two_texts_is_refused_until_the_lead_says_which_counts(team):
    rows = [(4 - n if who == "Zoe" else n, text, who, x) for n, text, who, x in LONG]
    files = {"t.csv": csv(["id", "text", "annotator", "se_type"], *rows)}
    [problem] = send(team, files).problems
    assert all(words in problem for words in (CLAUSES[0], CLAUSES[2], "--match text"))
    send(team, files, match="text")
    assert types(team) == EXPECTED


TWICE = ["It rained.", "We left.", "It rained.", "We stayed."]


@pytest.mark.parametrize("is_known", [True, False])
def test_a_label_for_the_second_of_two_equal_sentences_lands_on_the_second(team, is_known):
    rows = [("day", text, "Zoe", "STATE") for text in TWICE[1:3]]
    if is_known:
        team.add(document("day", TWICE))
    else:
        rows += [("day", text, "Yan", "EVENT") for text in TWICE]
    send(team, {"t.csv": csv(["document", "clause", "annotator", "se_type"], *rows)})
    assert clauses(team) == TWICE
    assert [number for number, who in sorted(types(team)) if who == "Zoe"] == [2, 3]


@pytest.mark.parametrize("text", [{}, {"day.txt": " ".join(TWICE)}], ids=["known", "beside"])
def test_a_label_that_fits_either_of_two_sentences_is_refused(team, text):
    if not text:
        team.add(document("day", TWICE))
    table = "document,clause,annotator,se_type\nday,It rained.,Zoe,STATE"
    [problem] = send(team, {"t.csv": table, **text}).problems
    assert "“It rained.” is there several times" in problem


def test_rows_with_no_text_are_left_out_and_counted(team):
    rows = [*WIDE, (4, "", "STATE", "STATE"), (5, "", "", "")]
    upload = send(team, {"t.csv": csv(["number", "text", *LABELS], *rows)})
    assert types(team) == EXPECTED
    assert "t.csv: rows with no text were left out: 2" in upload.summary["notes"]


def test_blank_texts_in_json_lines_are_counted(team):
    upload = send(team, {"t.jsonl": '{"text": "Lions roar."}\n{"text": " "}\n{"text": ""}'})
    assert "t.jsonl: empty rows were left out: 2" in upload.summary["notes"]


def test_documents_keep_the_order_of_their_file(team, visit):
    names = ["zebra", "10", "9", "ant"]
    send(team, {"t.csv": csv(["id", "text"], *((name, f"About {name}.") for name in names))})
    page = visit(team.lena).get(team.url("texts/")).context["page"]
    assert [each.name for each in page] == names


def test_a_table_of_texts_keeps_its_other_columns_and_asks_nothing(team):
    rows = [(n, f"Text {n}.", f"u{n % 2}", n % 3, ["pos", "neg"][n % 2]) for n in range(8)]
    assert not send(team, {"t.csv": csv(["id", "text", "user", "stars", "label"], *rows)}).problems
    assert team.project.documents.get(name="1").metadata == {
        "user": "u1",
        "stars": "1",
        "label": "neg",
    }


def test_an_empty_brat_file_is_asked_about(db):
    team = Team.create("entity-class")
    files = {f"{who}/{name}.txt": "Owls hunt." for who in LABELS for name in "ab"}
    files |= {name.replace(".txt", ".ann"): "T1\tGEN 0 4\tOwls\n" for name in files}
    files["Yan/b.ann"] = ""
    assert "--empty-files finished" in send(team, files).problems[0]
    send(team, files, empty_files="unread")
    assert Judgment.objects.count() == 3
    send(team, files, empty_files="finished")
    assert (
        Judgment.objects.get(member__name="Yan", item__document__name="b").values["mentions"] == []
    )


class Preview:
    """The preview page, with its form sent back as a browser would send it."""

    def __init__(self, team, client, name, content):
        content = content if isinstance(content, bytes) else content.encode()
        client.post(team.url("texts/"), {"sources": SimpleUploadedFile(name, content)})
        self.client, self.url = client, team.url(f"imports/{Import.objects.get().pk}/preview/")
        self._load()

    def send(self, **changes):
        form = self.page.context["form"]
        self.client.post(self.url, {f.name: f.value() or "" for f in form} | changes)
        return self._load()

    def field(self, label):
        return next(f.name for f in self.page.context["form"] if f.label == label)

    def _load(self):
        run_pending()
        self.page = self.client.get(self.url, follow=True)
        return self.page.text


def stored(field):
    return {(j.item.number, j.member.name): j.values.get(field) for j in Judgment.objects.all()}


def test_the_preview_maps_codes_by_field_and_a_mark_to_no_label(db, visit):
    team = Team.create("genericity")
    table = (
        "Text,Subject (A),Clause (A),Subject (B),Clause (B)\nOwls hunt.,1,0,1,?\nI left.,0,1,NA,NA"
    )
    preview = Preview(team, visit(team.lena), "t.csv", table)
    choices = {"“1” in Subject": "generic", "“0” in Subject": "non-generic"}
    choices |= {
        "“0” in Clause": "generic",
        "“1” in Clause": "non-generic",
        "“?” in Clause": "(no label)",
    }
    page = preview.send(**{preview.field(label): new for label, new in choices.items()})
    assert "3 judgments by A, B" in page
    assert "<div>B: Subject = generic</div>" in page
    preview.send(confirm="")
    assert stored("clause") == {(1, "A"): ["generic"], (2, "A"): ["non-generic"], (1, "B"): None}


def test_the_preview_gives_two_columns_to_one_annotator(db, visit):
    team = Team.create("genericity")
    preview = Preview(team, visit(team.lena), "t.csv", "Text,x,y\nOwls hunt.,g,n\nI left.,h,m")
    preview.send(column_1="subject", whose_1="Zoe", column_2="clause", whose_2="Zoe")
    labels = {"“g” in Subject": "generic", "“h” in Subject": "non-generic"}
    labels |= {"“n” in Clause": "generic", "“m” in Clause": "non-generic"}
    preview.send(**{preview.field(label): new for label, new in labels.items()})
    preview.send(confirm="")
    assert stored("subject") == {(1, "Zoe"): ["generic"], (2, "Zoe"): ["non-generic"]}


def test_the_preview_offers_each_reading_and_forgets_a_wrong_one(team, visit):
    book = workbook(
        pilot=[("text", *LABELS), ("Hi.", "STATE", "STATE")], main=[("id", "text", *LABELS), *WIDE]
    )
    preview = Preview(team, visit(team.lena), "t.xlsx", book)
    assert "Read only “main”" in preview.page.text
    assert "--sheet" not in preview.page.text
    assert "2 judgments" in preview.send(answer="0-0")
    assert "Which is right?" in preview.send(forget="")
    assert not texts(team)
    preview.send(answer="0-1")
    preview.send(confirm="")
    assert types(team) == EXPECTED


def test_columns_with_unknown_codes_are_asked_about_and_never_dropped_in_silence(team, visit):
    table = csv(["text", *LABELS], *((t, z[0], y[0]) for _, t, z, y in WIDE))
    preview = Preview(team, visit(team.lena), "t.csv", table)
    assert "They are annotators" in preview.page.text
    preview.send(answer="0-0")
    field = team.project.scheme.headline.label
    preview.send(**{preview.field(f"“{x[0]}” in {field}"): x for x in LABELS["Zoe"]})
    preview.send(confirm="")
    assert types(team) == EXPECTED
    assert not any(item.metadata for item in Item.objects.all())

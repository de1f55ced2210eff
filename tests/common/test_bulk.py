import json

import pytest
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from annotation.models import Import, Item, Judgment, Passage, UploadedFile
from common.bulk import delete_rows, insert_rows
from corpora.models import Corpus, Document
from tests.cast import EVENT, STATE, document

AWKWARD = ["", "\\N", "a\tb", "one\r\ntwo\n\\.\n", 'C:\\new "folder"', "100%s 😀"]


def test_rows_come_back_as_they_were_given(db):
    corpus = Corpus.objects.create(name="Owls")
    rows = [(text, json.dumps({"key": text}), None) for text in AWKWARD]
    insert_rows(Document, ["text", "metadata", "corrects_id"], rows, corpus_id=corpus.pk, name="\t")
    stored = Document.objects.order_by("pk").values_list("name", "text", "metadata", "corrects")
    assert list(stored) == [("\t", text, {"key": text}, None) for text in AWKWARD]


def test_bytes_stay_bytes_and_other_columns_take_their_defaults(team):
    same = {"project_id": team.project.pk, "touched_at": timezone.now()}
    insert_rows(Import, ["title"], [("owls.zip",)], **same)
    upload = Import.objects.get(title="owls.zip")
    insert_rows(UploadedFile, ["name", "data"], [("a", bytes(range(256)))], upload_id=upload.pk)
    assert (upload.problems, upload.first_sentences, upload.for_training) == ([], None, False)
    assert bytes(upload.files.get().data) == bytes(range(256))


@pytest.mark.parametrize("model", [Passage, Item, Judgment])
def test_deleting_rows_takes_along_what_django_would(team, model):
    def remaining():
        tables = apps.get_models(include_auto_created=True)
        return {each: set(each._base_manager.values_list("pk", flat=True)) for each in tables}

    team.project.rounds.filter(kind="tie-break").update(is_on=True, fields=["se_type"])
    team.add(document("lion", 2), document("tiger", 2))
    for _ in range(2):
        team.label(team.ann, [STATE, STATE])
        team.label(team.ben, [STATE, EVENT])
    assert Passage.objects.exclude(follows=None).count() == 2
    before = remaining()
    doomed = model.objects.filter(pk=min(before[model]))
    with transaction.atomic():
        doomed.all().delete()
        expected = remaining()
        transaction.set_rollback(True)
    delete_rows(doomed)
    assert remaining() == expected != before

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts import once
from accounts.models import SentForm
from annotation.models import Import
from jobs.running import run_pending
from tests.api.calls import Api

ZOE = {"name": "Zoe", "roles": ["annotator"]}


def keyed(member):
    api = Api(member)
    api.client.defaults["HTTP_IDEMPOTENCY_KEY"] = "one"
    return api


@pytest.fixture
def lead(team):
    return keyed(team.lena)


def test_a_repeat_gets_the_first_reply_whose_secret_is_not_readable_in_the_database(team, lead):
    first, second = lead.post("members/", ZOE), lead.post("members/", ZOE)
    assert (first.status_code, second.status_code) == (201, 201)
    assert first.json() == second.json()
    assert "Zoe" not in str(list(SentForm.objects.values()))
    assert keyed(team.lena).post("members/", ZOE).status_code == 422  # another token: a second Zoe


def test_an_upload_is_known_by_its_content_and_is_still_read_whole(team, lead):
    def send(text):
        return lead.upload("imports/", files=SimpleUploadedFile("a.txt", text))

    assert send(b"Otters swim.").json() == send(b"Otters swim.").json()
    assert "another request" in send(b"Otters dive.").json()["detail"]
    run_pending()
    assert Import.objects.count() == 1
    assert [item["text"] for item in lead.results("items/")] == ["Otters swim."]


def test_a_refusal_does_not_use_up_the_key(lead):
    assert lead.post("members/", ZOE | {"name": "Ann"}).status_code == 422
    assert lead.post("members/", ZOE).status_code == 201


def test_a_request_without_a_reply_is_not_acted_on_again(lead, monkeypatch):
    lead.post("members/", ZOE)
    SentForm.objects.update(answer="")
    monkeypatch.setattr(once, "PATIENCE_SECONDS", 0.01)
    assert lead.post("members/", ZOE).status_code == 409

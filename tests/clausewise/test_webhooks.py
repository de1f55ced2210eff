"""Messages reach a real receiver, which checks them with the specification's own library."""

import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import standardwebhooks
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from annotation.gold import rulings
from annotation.projects import lifecycle
from annotation.work import batches, tiebreak
from clausewise import addresses
from clausewise.models import Delivery, Webhook
from clausewise.webhooks import hooks
from common.errors import Refused
from jobs.models import Job
from jobs.running import run_pending
from tests.api.calls import Api
from tests.cast import EVENT, STATE, document, new_key


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        message = standardwebhooks.Webhook(server.secret).verify(body, dict(self.headers))
        server.got.append(message | {"id": self.headers["webhook-id"], "path": self.path})
        self.send_response(server.statuses.pop(0) if server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver(team, settings):
    team.add(document("lion", 2))
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        settings.WEBHOOK_ORIGINS = addresses.webhook_origins(origin)
        added = Api(team.lena).post("webhooks/", {"url": f"{origin}/hook"}).json()
        server.secret, server.id, server.got, server.statuses = added["secret"], added["id"], [], []
        server.types = lambda: [each["type"] for each in server.got]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def let_time_pass():
    run_pending()
    Job.objects.update(not_before=None)
    run_pending()


def test_each_event_is_told_once_in_order_and_without_labels(team, receiver):
    batch = team.label(team.ann, [STATE, STATE])
    batches.submit(batch, batch.submission)
    team.label(team.ben, [STATE, EVENT])
    let_time_pass()
    values = team.item(2).judgments.first().values
    ruling = rulings.rule(team.item(2), team.judith, [values], revision=0, basis="")
    let_time_pass()
    assert receiver.types() == [*["batch.submitted"] * 2, "project.finished", "ruling.made"]
    submitted = {"batch": batch.pk, "member": team.ann.pk, "round": "main"}
    ruled = {"ruling": ruling.pk, "item": team.item(2).pk, "member": team.judith.pk}
    assert receiver.got[0]["data"] == {"project": "lions", **submitted}
    assert receiver.got[3]["data"] == {"project": "lions", **ruled}


def test_a_refused_submit_is_not_told(team, receiver):
    with pytest.raises(Refused):
        batches.submit(team.label(team.ann, [STATE], submit=False), new_key())
    assert not Delivery.objects.exists()


def test_a_project_is_finished_after_its_tie_breaks_and_again_after_more_texts(team, receiver):
    tiebreak.configure(team.project, is_on=True, fields=["se_type"])
    team.label(team.ann, [STATE, STATE])
    team.label(team.ben, [STATE, EVENT])
    let_time_pass()
    assert "project.finished" not in receiver.types()
    team.label(team.join("Cleo"), [STATE])
    let_time_pass()
    assert receiver.types().count("project.finished") == 1
    team.add(document("tiger", 1))
    team.label(team.ann, [STATE])
    team.label(team.ben, [STATE])
    let_time_pass()
    assert receiver.types().count("project.finished") == 2


def test_a_message_is_repeated_with_its_id_and_no_redirect_is_followed(team, receiver, visit):
    receiver.statuses += [500, 307]
    team.label(team.ann, [STATE, STATE])
    team.label(team.ben, [STATE, STATE])
    assert len(receiver.got) == 1
    assert "status 500" in visit(team.lena).get(team.url("webhooks/")).text
    let_time_pass()
    waiting = Job.objects.get(finished_at=None).not_before - timezone.now()
    assert timedelta(seconds=15) < waiting <= timedelta(seconds=30)
    visit(team.lena).post(team.url(f"webhooks/{receiver.id}/trial/"))
    run_pending()
    ids = [each["id"] for each in receiver.got]
    assert [ids.count(each) for each in dict.fromkeys(ids)] == [3, 1, 1]
    assert {each["path"] for each in receiver.got} == {"/hook"}
    assert not Delivery.objects.filter(ended_at=None).exists()


def test_a_host_that_is_struck_off_is_not_called_and_its_messages_are_given_up(
    team, receiver, settings
):
    settings.WEBHOOK_ORIGINS = []
    team.label(team.ann, [STATE, STATE])
    Delivery.objects.update(happened_at=timezone.now() - timedelta(hours=25))
    let_time_pass()
    [listed] = Api(team.lena).results(f"webhooks/{receiver.id}/deliveries/")
    assert listed["ended_at"]
    assert "no longer lists" in listed["error"]
    assert not receiver.got
    assert not Job.objects.filter(finished_at=None).exists()


def test_the_secret_is_shown_once_and_goes_with_the_project(team, receiver, visit, settings):
    lena, url = visit(team.lena), f"{settings.WEBHOOK_ORIGINS[0]}/second"
    assert "whsec_" in lena.post(team.url("webhooks/"), {"url": url, "events": "ruling.made"}).text
    assert (
        "whsec_" not in lena.get(team.url("webhooks/")).text + Api(team.lena).get("webhooks/").text
    )
    Api(team.lena).post(f"webhooks/{receiver.id}/trial/")
    run_pending()
    assert receiver.types() == ["webhook.test"]
    lifecycle.erase(team.project)
    assert not Webhook.objects.exists()


def test_only_a_listed_host_is_allowed(settings):
    settings.WEBHOOK_ORIGINS = addresses.webhook_origins("Hooks.example.org/, http://lab.test:9000")
    good = ["https://hooks.example.org", "https://HOOKS.example.org/a?b", "http://lab.test:9000/"]
    tails = [".other.test/", "@other.test/", ":8443/", "\\@other.test/", "/a\nHost: b", "/ü"]
    bad = ["http://hooks.example.org/", "http://lab.test:90001/", *(good[0] + t for t in tails)]
    assert list(filter(hooks.is_allowed, good + bad)) == good
    with pytest.raises(ImproperlyConfigured):
        addresses.webhook_origins("*.example.org")

"""Links by mail, through a real SMTP server."""

import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from accounts import passwords
from accounts.models import Invitation, User
from clausewise import addresses
from jobs.models import Job
from jobs.running import run_pending
from tests.api.calls import Api
from tests.cast import PASSWORD, Team
from tests.servers import free_port

SITE = "https://labels.example.org"
NEW_PASSWORD = "another long password"


class Mailbox:
    def __init__(self):
        self.mails = []

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link_to(self, address):
        run_pending()
        [mail], self.mails = self.mails, []
        assert mail["To"] == address
        return re.search(rf"^{SITE}(\S+)", mail.get_content(), re.MULTILINE)[1]

    def stays_empty(self):
        run_pending()
        return not self.mails


@pytest.fixture
def mailbox(settings):
    server = Controller(box := Mailbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.SENDS_MAIL, settings.ORIGIN = True, SITE
    for name, value in addresses.mail_settings(f"smtp://127.0.0.1:{server.port}").items():
        setattr(settings, name, value)
    yield box
    server.stop()


@pytest.fixture
def ann(team):
    User.objects.filter(pk=team.ann.user_id).update(email="ann@example.org")
    return User.objects.get(pk=team.ann.user_id)


def invite(client, team, address):
    sent = {"name": "Cleo", "roles": "annotator", "email": address}
    return client.post(team.url("people/"), sent, follow=True).text


def forget(address):
    return Client().post("/forgotten/", {"address": address}, follow=True)


def test_someone_is_invited_by_mail_and_later_resets_their_own_password(db, visit, mailbox):
    team = Team.create(name="Löwen\nBcc: otto@example.org")
    assert "/join/" not in invite(visit(team.lena), team, "cleo@example.org")
    link = mailbox.link_to("cleo@example.org")
    assert "cleo@example.org is mine" in Client().get(link).text
    Client().post(link, {"username": "cleo", "password": PASSWORD, "is_own_address": "on"})
    assert not Invitation.objects.exclude(email="").exists()

    forget("Cleo@Example.org ")
    Client().post(mailbox.link_to("cleo@example.org"), {"new_password": NEW_PASSWORD})
    cleo = team.project.members.get(name="Cleo").user
    assert cleo.check_password(NEW_PASSWORD)
    assert cleo.email == "cleo@example.org"


def test_a_lead_who_passes_on_a_mailed_invitation_gets_no_way_into_an_account(team, visit, mailbox):
    otto, other = User.objects.create_user("otto"), Team.create(name="Tigers")
    invite(visit(team.lena), team, "lena@example.org")
    visit(otto).post(mailbox.link_to("lena@example.org"), {"is_own_address": "on"})
    invite(visit(team.lena), other, "lena@example.org")
    Client().post(mailbox.link_to("lena@example.org"), {"username": "cleo", "password": PASSWORD})
    assert User.objects.filter(memberships__name="Cleo", email="").count() == 2


def test_a_lead_sees_that_a_mail_failed_and_sends_it_again(team, visit, mailbox):
    lena = visit(team.lena)
    assert "mail queued" in invite(lena, team, "nobody@example.org")
    assert mailbox.stays_empty()
    assert "the mail failed" in lena.get(team.url("people/")).text
    cleo = team.project.members.get(name="Cleo")
    renewed = Api(team.lena).post(f"members/{cleo.pk}/invitation/", {"email": "cleo@example.org"})
    assert renewed.json()["link"] is None
    assert Client().get(mailbox.link_to("cleo@example.org")).status_code == 200
    assert "the mail failed" not in lena.get(team.url("people/")).text


def test_asking_for_a_reset_tells_nothing_and_cannot_flood(ann, mailbox):
    known, unknown = forget("ann@example.org"), forget("otto@example.org")
    said = [[str(each) for each in page.context["messages"]] for page in (known, unknown)]
    assert said[0] == said[1] != []
    link = mailbox.link_to("ann@example.org")
    forget("ann@example.org")
    assert mailbox.stays_empty()
    assert Client().get(link).status_code == 200


@pytest.mark.parametrize("change", [{"is_active": False}, {"password": "!"}])
def test_a_closed_account_or_one_of_a_provider_gets_no_link(ann, mailbox, change):
    User.objects.filter(pk=ann.pk).update(**change)
    forget("ann@example.org")
    assert mailbox.stays_empty()


def test_an_address_needs_the_password_and_the_link_and_voids_mailed_resets(ann, visit, mailbox):
    client, new = visit(ann), {"address": "new@example.org"}
    forget("ann@example.org")
    reset = mailbox.link_to("ann@example.org")
    client.post("/account/address/", new | {"current_password": "wrong"})
    assert mailbox.stays_empty()
    client.post("/account/address/", new | {"current_password": PASSWORD})
    link = mailbox.link_to("new@example.org")
    visit(User.objects.get(username="ben")).post(link)
    client.get(link)
    assert not User.objects.filter(email="new@example.org").exists()
    client.post(link)
    assert User.objects.get(email="new@example.org") == ann
    assert Client().get(reset).status_code == 410
    client.post("/account/address/", {"remove": ""})
    assert not User.objects.exclude(email="").exists()


def test_the_administrator_mails_a_link_or_recovers_an_account_from_its_address(
    ann, visit, mailbox
):
    visit(User.objects.create_superuser("root")).post(f"/accounts/{ann.pk}/", {"action": "mail"})
    assert Client().get(mailbox.link_to("ann@example.org")).status_code == 200
    Client().post(passwords.issue_reset_link(ann), {"new_password": NEW_PASSWORD})
    assert User.objects.get(pk=ann.pk).email == ""


def test_without_a_mail_server_links_are_shown_and_no_mail_is_promised(ann, team, visit):
    assert "/forgotten/" not in Client().get("/sign-in/").text
    assert "Ask the administrator" in forget("ann@example.org").text
    asked = {"name": "Cleo", "roles": ["annotator"], "email": "cleo@example.org"}
    assert "EMAIL_URL" in Api(team.lena).post("members/", asked).text
    assert "/join/" in invite(visit(team.lena), team, "")
    assert not Job.objects.exists()


def test_a_mail_address_is_read_with_its_usual_port_and_an_escaped_password():
    read = addresses.mail_settings("smtp+tls://lab@example.org:p%2Fss@mail.example.org")
    named = [read[f"EMAIL_{name}"] for name in ("HOST_USER", "HOST_PASSWORD", "PORT", "USE_TLS")]
    assert named == ["lab@example.org", "p/ss", 587, True]


@pytest.mark.parametrize(
    "url",
    ["example.org", "smtps://h", "smtp://a:s3cr3t@h", "smtp+tls://a:s3cr3t#@h", "smtp://h:99999"],
)
def test_an_unclear_or_unsafe_mail_address_is_refused_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as refusal:
        addresses.mail_settings(url)
    assert "s3cr3t" not in str(refusal.value)

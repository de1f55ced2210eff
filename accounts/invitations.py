"""One-time links: for the first administrator, and for people invited to a project."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone

from accounts import mail
from accounts.digests import digest
from accounts.models import Invitation, User
from common.errors import Refused
from common.translation import stored, tr
from jobs import queue
from jobs.models import Job

VALID_FOR = timedelta(days=14)
JOB = "invitation"

accepted = Signal()
"""Sent with `invitation` and `user`, inside the transaction.

A receiver may raise Refused, or return the path of the page that the invitation leads to.
"""


def issue(purpose: str, *, makes_administrator: bool = False) -> tuple[Invitation, str]:
    """A new invitation and the path of its link, which cannot be recovered later."""
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        token_hash=digest(token),
        purpose=purpose,
        makes_administrator=makes_administrator,
        expires_at=timezone.now() + VALID_FOR,
    )
    return invitation, reverse("join", args=[token])


@transaction.atomic
def issue_for_first_administrator() -> str | None:
    """The path of a link that creates the administrator, unless there is one already."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    Invitation.objects.filter(makes_administrator=True).delete()
    return issue(stored("Create the administrator's account."), makes_administrator=True)[1]


def send(invitation: Invitation, address: str) -> None:
    """Have a job mail it. The job makes a link of its own, so that none is ever stored."""
    if not settings.SENDS_MAIL:
        raise Refused(mail.NO_SERVER)
    invitation.email = address
    invitation.save(update_fields=["email"])
    queue.enqueue(JOB, invitation.pk)


def has_failed(invitation: Invitation | None) -> bool:
    """Whether it was to go by mail, and did not."""
    job = queue.latest(JOB, invitation.pk) if invitation and invitation.email else None
    return job is not None and job.state == Job.State.FAILED


@queue.handles(JOB)
def _mail(job: Job) -> None:
    token, unsent = secrets.token_urlsafe(24), _open().filter(pk=int(job.key), mailed_at=None)
    if unsent.update(token_hash=digest(token)) and (invitation := unsent.first()):
        mail.send_link(
            invitation.email,
            "An invitation to Clausewise",
            reverse("join", args=[token]),
            before=invitation.purpose,
            after=f"The link works once, for {VALID_FOR.days} days.",
        )
        unsent.update(mailed_at=timezone.now())


def find(token: str) -> Invitation | None:
    return _open().filter(token_hash=digest(token)).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> str:
    """Use up the invitation for `user`, who is saved here if new, and say where it leads."""
    user.is_superuser |= invitation.makes_administrator
    try:
        if not user.pk and User.named(
            user.username
        ):  # under SQLite's lock, unlike the form's check
            raise IntegrityError
        # Saving all of a known user could bring back a password that has just been changed.
        user.save(update_fields=["is_superuser"] if user.pk else None)
    except IntegrityError as error:  # as after a double click
        raise Refused(
            tr("That user name has just been taken. If it was by you, sign in.")
        ) from error
    if not _open().filter(pk=invitation.pk).update(accepted_by=user, email=""):
        raise Refused(tr("This link has just been used."))
    answers = accepted.send(Invitation, invitation=invitation, user=user)
    return next((path for _, path in answers if path), reverse("home"))


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(accepted_by=None, expires_at__gt=timezone.now())

"""Change a password, or choose a new one through a one-time link."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts import browsers, mail
from accounts.digests import digest
from accounts.models import Identity, ResetLink, User
from common.errors import Refused
from jobs import queue
from jobs.models import Job

LINK_VALID_FOR = timedelta(hours=24)
JOB = "reset link"
# So that a stranger can neither flood a mailbox nor keep voiding the link in it.
BETWEEN_MAILS = timedelta(minutes=15)


def change(user: User, password: str) -> None:
    """Sessions are tied to the password, so this ends them."""
    user.set_password(password)  # slow by design, and so outside the transaction
    with transaction.atomic():
        _store_password(user)


def issue_reset_link(user: User, mailed_to: str = "") -> str:
    """The path of a link that cannot be recovered later. It voids the one before."""
    if user.is_guest:
        raise Refused("A crowd worker has no password. Their lead can give them a resume link.")
    if not user.is_active:
        raise Refused(f"The account {user.username} is deactivated. Activate it first.")
    token = secrets.token_urlsafe(24)
    link = {"token_hash": digest(token), "expires_at": timezone.now() + LINK_VALID_FOR}
    ResetLink.objects.update_or_create(user=user, defaults=link | {"mailed_to": mailed_to})
    return reverse("reset-password", args=[token])


def ask_for_reset_link(address: str) -> None:
    """Says nothing of whether an account has the address.

    One with no password gets no link, which would be a way around its OpenID provider.
    """
    for user in User.objects.filter(email__iexact=address, is_active=True):
        last = queue.latest(JOB, user.pk)
        is_recent = last and not last.error and last.queued_at > timezone.now() - BETWEEN_MAILS
        if user.has_usable_password() and not is_recent:
            mail_reset_link(user)


def mail_reset_link(user: User) -> None:
    queue.enqueue(JOB, user.pk)


@queue.handles(JOB)
def _mail(job: Job) -> None:
    if user := User.objects.filter(pk=int(job.key), is_active=True).exclude(email="").first():
        mail.send_link(
            user.email,
            "A new password for Clausewise",
            issue_reset_link(user, mailed_to=user.email),
            before=f"Open this link to choose a new password for {user.username}:",
            after="It works once, for 24 hours. If you did not ask for it, ignore this message.",
        )


def find_reset_link(token: str) -> ResetLink | None:
    return _open().filter(token_hash=digest(token)).select_related("user").first()


def reset(link: ResetLink, password: str) -> None:
    """Use up the link, and close every other way in: someone else may have had the account."""
    link.user.set_password(password)
    with transaction.atomic():
        used, _ = _open().filter(token_hash=link.token_hash).delete()
        if not used:
            raise Refused("This link has just been used.")
        _store_password(link.user)
        browsers.forgive(link.user)
        link.user.tokens.all().delete()
        Identity.objects.filter(user=link.user).delete()
        User.objects.filter(pk=link.user_id).exclude(email=link.mailed_to).update(email="")


def _store_password(user: User) -> None:
    user.save(update_fields=["password"])
    ResetLink.objects.filter(user=user).delete()


def _open() -> QuerySet[ResetLink]:
    return ResetLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)

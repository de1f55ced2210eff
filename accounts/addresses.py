"""An account's e-mail address. It can reset the password, so only its owner can set it."""

from django.core import signing
from django.db import transaction
from django.urls import reverse

from accounts import mail, throttle
from accounts.models import ResetLink, User
from accounts.passwords import LINK_VALID_FOR
from common.errors import Refused
from common.translation import tr


def propose(user: User, address: str) -> None:
    """Nothing changes until the link has come back, or a typing mistake would give a key away."""
    throttle.count(f"mail from {user.pk}")
    mail.send_link(
        address,
        tr("Confirm your address for Clausewise"),
        reverse("confirm-address", args=[signing.dumps(address, salt=_salt(user))]),
        before=tr("Open this link while you are signed in as %(name)s:", name=user.username),
        after=tr("It works for 24 hours. If you did not ask for it, ignore this message."),
    )


def proposed(user: User, token: str) -> str:
    try:
        return str(signing.loads(token, salt=_salt(user), max_age=LINK_VALID_FOR))
    except signing.BadSignature as error:
        raise Refused(tr("This link is for another account, or no longer valid.")) from error


@transaction.atomic
def store(user: User, address: str) -> None:
    user.email = address
    user.save(update_fields=["email"])
    ResetLink.objects.filter(user=user).exclude(mailed_to="").delete()


def _salt(user: User) -> str:
    """A new password or address voids the links that are under way."""
    return f"{__name__} {user.pk} {user.password} {user.email}"

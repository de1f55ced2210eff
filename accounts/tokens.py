"""Personal keys to the API. A token acts as its owner, with the owner's roles."""

import secrets
from datetime import timedelta

from django.utils import timezone

from accounts.digests import digest
from accounts.models import Token, User

# Makes a token that was left in a script or a log easy to search for.
PREFIX = "cw_"
# Noting every use would make each read wait for SQLite's write lock.
NOTE_USE_EVERY = timedelta(minutes=5)


def issue(user: User, name: str) -> str:
    """A new token, which cannot be recovered later."""
    secret = PREFIX + secrets.token_urlsafe(32)
    user.tokens.create(name=name, token_hash=digest(secret))
    return secret


def revoke(token: Token) -> None:
    token.delete()


def owner_of(secret: str) -> User | None:
    known = Token.objects.filter(
        token_hash=digest(secret), user__is_active=True, user__is_guest=False
    )
    token = known.select_related("user").first()
    if token is None:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > NOTE_USE_EVERY:
        known.update(used_at=now)
    return token.user

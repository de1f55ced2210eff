"""Limit guesses at a secret. The count is in the database, so all web processes share it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Guesses
from common.errors import Refused
from common.translation import plural

LIMIT = 10
PERIOD = timedelta(minutes=15)


@contextmanager
def guess_at(target: str) -> Iterator[None]:
    """Run a check that raises if the guess is wrong, or refuse if too many have been.

    The guess is counted first and given back if right, so a burst cannot outrun the count.
    """
    key = _key(target)
    _count(key)
    yield
    Guesses.objects.filter(key=key, count__gt=0).update(count=F("count") - 1)


def count(target: str) -> None:
    """The same limit, for something that is to be rare even when it succeeds."""
    _count(_key(target))


def forgive(target: str) -> None:
    Guesses.objects.filter(key=_key(target)).delete()


@transaction.atomic
def _count(key: str) -> None:
    now = timezone.now()
    Guesses.objects.filter(since__lte=now - PERIOD).delete()
    guesses, _ = Guesses.objects.get_or_create(key=key, defaults={"since": now})
    if not Guesses.objects.filter(key=key, count__lt=LIMIT).update(count=F("count") + 1):
        minutes = math.ceil((guesses.since + PERIOD - now) / timedelta(minutes=1))
        raise Refused(
            plural(
                "Too many wrong tries. Try again in %(count)s minute.",
                "Too many wrong tries. Try again in %(count)s minutes.",
                minutes,
            )
        )


def _key(target: str) -> str:
    # Keyed, because people type their password where the name belongs.
    return salted_hmac(__name__, target, algorithm="sha256").hexdigest()

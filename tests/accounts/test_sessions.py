from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User
from tests.cast import user

ENDINGS = {
    "expires": lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
    "is deleted": lambda: Session.objects.all().delete(),
    "loses its account": lambda: User.objects.update(is_active=False),
    "has an old password": lambda: User.objects.update(password="!"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_very_next_request_is_signed_out_when_a_session(db, visit, ending):
    client = visit(user("ann"))
    assert client.get("/").wsgi_request.user.username == "ann"
    ENDINGS[ending]()
    assert client.get("/").wsgi_request.user.is_anonymous

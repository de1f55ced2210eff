"""The two lookups that begin every request: its session, and that session's user.

They are Django's own, with the SQL written out. Building them was a large part of a save.
Caching instead would let a session outlive signing out in another process.
"""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.db import connection
from django.utils import timezone

from accounts.models import User
from common import lookups


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT session_data FROM django_session "
                "WHERE session_key = %s AND expire_date > %s",
                [self.session_key, now],
            )
            row = cursor.fetchone()
        return self.decode(row[0]) if row else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        found = lookups.first((User,), 'accounts_user "user" WHERE id = %s', [user_id])
        return next((user for user in found if self.user_can_authenticate(user)), None)

from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from clausewise import long_lists


class SiteConfig(AppConfig):
    name = "clausewise"

    def ready(self) -> None:
        connection_created.connect(_advise_planner)
        long_lists.register()
        import_module("accounts.invitations")  # handles the jobs that mail them
        import_module("accounts.passwords")  # likewise, for reset links
        import_module("clausewise.archive.offering")  # writes archives for export jobs
        import_module("clausewise.upkeep.schedule")  # follows the clock, and handles backups
        import_module("clausewise.webhooks.sending")  # listens for events, and delivers them
        # Celery is slow to import, so only a site that uses it pays for that.
        if settings.REDIS_URL:
            import_module("clausewise.celery")


def _advise_planner(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Not options of the connection, which a pooler such as PgBouncer would refuse.

    PostgreSQL would take longer to compile our queries than to run them. And a document's rows lie
    together, which it cannot know: by its default costs, it would read all judgments to find them.
    It would also start a process, in 10 ms, to share the reading of a few documents.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SET jit = off; SET random_page_cost = 1.1; SET parallel_setup_cost = 10000"
            )

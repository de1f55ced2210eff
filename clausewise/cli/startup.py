"""Get Django and the database ready, so that any command works on an empty data folder."""

import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager

from clausewise.cli.console import explained, tell


@contextmanager
def django_ready(*, migrate: bool = True) -> Iterator[None]:
    """Inside, models can be imported and users' mistakes are explained."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError, connections

    from common.errors import Refused
    from corpora.formats import BadInput

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clausewise.settings")
    with explained(BadInput, ImproperlyConfigured, OperationalError, Refused):
        django.setup()
        atexit.register(connections.close_all)  # Only then is all that SQLite has in its one file.
        with _damage_explained():
            if migrate:
                from clausewise.backup import upgrading

                upgrading.upgrade(tell)
            yield


@contextmanager
def _damage_explained() -> Iterator[None]:
    from django.db import DatabaseError

    from clausewise.backup import database
    from common.errors import Refused

    try:
        yield
    except DatabaseError as error:
        if not database.is_damage(error):
            raise
        remedy = "`clausewise restore FILE --overwrite` replaces it with a backup"
        raise Refused(f"{database.sqlite_file()} is damaged ({error}); {remedy}.") from error

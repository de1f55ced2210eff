"""Migrations mend what is stored, and end where a new database begins."""

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection
from django.db.migrations.loader import MigrationLoader

from agreement.models import QueueEntry
from annotation.models import Judgment
from clausewise.backup import database, upgrading
from jobs.running import run_pending
from tests.cast import EVENT, STATE, document

GONE = 999_999


def schema():
    """Without the order of the columns, and without the names that SQLite's introspection makes."""
    found, look = {"migrations": database.applied_migrations()}, connection.introspection
    with connection.cursor() as cursor:
        # Django's own migrations give this unused table a longer id than its model does.
        for table in set(database.tables()) - {"auth_group_permissions"}:
            columns = sorted(look.get_table_description(cursor, table), key=lambda each: each.name)
            rules = look.get_constraints(cursor, table).items()
            named = [("" if name.startswith(("__", "fk_")) else name, rule) for name, rule in rules]
            found[table] = columns, sorted(map(repr, named))
    return found


def test_a_new_database_has_the_tables_that_the_migrations_lead_to(transactional_db):
    with database.one_transaction():
        database.drop_tables()
        call_command("migrate", verbosity=0)
    migrated = schema()
    with database.one_transaction():
        database.drop_tables()
    upgrading.upgrade(print)
    assert schema() == migrated
    assert len(migrated) > 50


def test_rows_that_point_nowhere_do_not_keep_foreign_keys_from_their_constraints(team):
    team.label(team.ben, [EVENT, STATE])
    team.add(document("wolf", 1))
    team.label(team.ann, [STATE])
    team.label(team.ben, [EVENT])
    run_pending()
    judgments, entries = Judgment.objects.order_by("pk"), QueueEntry.objects.order_by("pk")
    before = list(judgments.values())
    one, two, three = (entry.item for entry in entries.all())
    mistakes = [
        lambda: judgments.filter(item=one, member=team.ann).update(member=GONE),
        lambda: judgments.filter(item=two, member=team.ben).update(round=GONE),
        lambda: entries.filter(item=one).update(item=GONE),
        lambda: entries.filter(item=two).update(document=GONE),
    ]
    try:
        call_command("migrate", "agreement", "0004", verbosity=0)
        call_command("migrate", "annotation", "0004", verbosity=0)
        assert [mistake() for mistake in mistakes] == [1] * 4
        state = MigrationLoader(connection).project_state(("annotation", "0004_longer_quiz"))
        as_it_was = state.apps.get_model("annotation", "Judgment").objects
        as_it_was.create(**as_it_was.values().last() | {"id": GONE, "member_id": GONE})  # a stray
    finally:
        upgrading.migrate()

    assert list(judgments.values()) == before
    assert [entry.item for entry in entries] == [three]
    for rows, field in [
        (judgments, "member"),
        (judgments, "round"),
        (entries, "item"),
        (entries, "document"),
    ]:
        with pytest.raises(IntegrityError, match=r"(?i)foreign key"):
            rows.filter(pk=rows[0].pk).update(**{field: GONE})

"""Upgrades to a next release, which has one more migration than this one."""

import subprocess
import zipfile

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from clausewise.backup import database, upgrading
from tests.clausewise.backup.restorer import backed_up, restore

NEXT_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = {latest}
    operations = [
        migrations.RunSQL("UPDATE accounts_user SET first_name = first_name || 'migrated'"),
        migrations.RenameField("user", "first_name", "nickname"),
        migrations.AddField("user", "stars", models.IntegerField(default=3)),
        migrations.AddField("user", "rank", models.IntegerField(null=True, db_index=True)),
    ]
"""
NEXT_PACKAGE = "import accounts.migrations\n__path__ += accounts.migrations.__path__\n"
NEXT_SETTINGS = (
    "from clausewise.settings import *\nMIGRATION_MODULES = {'accounts': 'next_release'}"
)


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """The environment in which a command is of the next release."""
    package = tmp_path / "code" / "next_release"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(NEXT_PACKAGE)
    latest = MigrationLoader(None).graph.leaf_nodes()
    (package / "9999_next.py").write_text(NEXT_MIGRATION.format(latest=latest))
    (package.parent / "next_settings.py").write_text(NEXT_SETTINGS)
    monkeypatch.syspath_prepend(package.parent)
    return {"PYTHONPATH": str(package.parent), "DJANGO_SETTINGS_MODULE": "next_settings"}


def test_an_older_backup_is_migrated_and_also_takes_an_upgrade_back(team, next_release, settings):
    data = backed_up()
    settings.MIGRATION_MODULES = {"accounts": "next_release"}
    try:
        restore(data, overwrite=True)
        assert database.query("SELECT nickname, stars FROM accounts_user") == [("migrated", 3)] * 4
    finally:
        settings.MIGRATION_MODULES = {}
        restore(data, overwrite=True)
    assert database.query("SELECT first_name FROM accounts_user") == [("",)] * 4


def test_an_upgrade_that_dies_before_it_is_noted_leaves_the_old_database(
    transactional_db, next_release, settings, monkeypatch
):
    """Django notes a migration that adds an index only after it has committed the rest."""

    def die(*arguments):
        raise KeyboardInterrupt

    settings.MIGRATION_MODULES = {"accounts": "next_release"}
    monkeypatch.setattr(MigrationRecorder, "record_applied", die)
    with pytest.raises(KeyboardInterrupt):
        upgrading.upgrade(print)
    assert "nickname" not in database.columns_of("accounts_user")


def test_two_commands_at_once_back_up_and_migrate_once(team, next_release, installation, settings):
    """They run on the test database itself, so on PostgreSQL too."""
    data, address = backed_up(), connection.settings_dict
    installation.settings["DATABASE_URL"] = (
        f"sqlite:///{address['NAME']}"
        if connection.vendor == "sqlite"
        else "postgres://{USER}@{HOST}:{PORT}/{NAME}".format(**address)
    )
    command = installation.command("manage", "version")
    options = {"env": installation.environment | next_release, "stderr": subprocess.PIPE}
    try:
        both = [subprocess.Popen(command, text=True, **options) for _ in range(2)]
        told = "".join(each.communicate()[1] for each in both)
        assert [each.returncode for each in both] == [0, 0], told
        assert database.query("SELECT nickname FROM accounts_user") == [("migrated",)] * 4
        refusal = installation.run("migrate", check=False)  # as `serve` does first
    finally:
        restore(data, overwrite=True)
    assert refusal.returncode == 1
    assert refusal.stderr.startswith("Error: The database was upgraded by a newer Clausewise")
    assert refusal.stderr.count("\n") == 1
    assert told.count("The backup is") == 1
    with zipfile.ZipFile(*installation.home.glob("backups/*")) as kept:
        users = kept.read("tables/accounts_user.jsonl")
    assert b'"lena"' in users
    assert b"migrated" not in users

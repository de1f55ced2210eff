"""Scheduled backups, the Server page and `clausewise doctor`."""

import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from accounts.models import User
from clausewise.backup import writing
from clausewise.models import Machine
from clausewise.upkeep import doctor, shelf
from jobs import clock
from jobs.models import Job
from jobs.running import run_pending
from tests.servers import eventually, free_port

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.BACKUP_FOLDER = tmp_path / "backups"
    return settings.BACKUP_FOLDER


@pytest.fixture
def root(visit):
    return visit(User.objects.create_superuser("root"))


@pytest.fixture
def later(monkeypatch):
    """`later(hours)` moves the clock on, and lets a worker do what falls due."""

    def move(hours):
        now = timezone.now() + timedelta(hours=hours)
        monkeypatch.setattr(timezone, "now", lambda: now)
        clock.tick.send(None, is_first=False)
        run_pending()

    return move


def with_free_space(monkeypatch, megabytes):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=megabytes * 10**6))


def test_one_backup_is_made_each_day_and_only_the_oldest_of_these_go(root, later, folder, settings):
    settings.BACKUPS_KEPT = 2
    later(0)
    [first] = shelf.kept()
    others = {folder / "before-upgrade.zip", folder / "scheduled-abcdef-2020-01-01-000000.zip"}
    for path in [*others, first.path.with_suffix(".zip.0a.part")]:
        path.touch()
    later(23)
    assert shelf.kept() == [first]
    for _ in range(3):
        root.post("/server/")
        later(0.1)
    assert len(shelf.kept()) == 4
    later(25)
    later(25)
    later(3)
    assert len(shelf.kept()) == 2
    assert set(folder.iterdir()) == others | {each.path for each in shelf.kept()}
    assert Machine.objects.get().backup_at == shelf.kept()[-1].made_at
    assert "made and checked" in root.get("/server/").text
    assert "See what to do" not in root.get("/").text


def test_an_empty_server_and_one_that_is_told_so_make_none(later, settings):
    later(0)
    User.objects.create_user("ann")
    settings.BACKUP_HOURS = 0
    later(1)
    assert not Job.objects.exists()


def test_a_damaged_backup_is_reported_and_replaces_no_good_one(root, later, settings, monkeypatch):
    settings.BACKUPS_KEPT = 1
    later(0)
    good = shelf.kept()
    with monkeypatch.context() as patch:
        patch.setattr(writing, "write", lambda file: file.write(b"PK cut short"))
        later(25)
    later(0.5)
    assert [*settings.BACKUP_FOLDER.iterdir()] == [good[0].path]
    assert "cut short" in root.get("/").text
    later(1)
    assert shelf.kept() != good
    assert "cut short" not in root.get("/").text


def test_a_filling_disk_is_reported_and_no_backup_takes_the_rest(root, visit, later, monkeypatch):
    with_free_space(monkeypatch, 1500)
    later(0)
    assert "Only 1.5 GB are free" in root.get("/").text
    assert "are free" not in visit(User.objects.create_user("ann")).get("/").text
    with_free_space(monkeypatch, 150)
    later(25)
    assert len(shelf.kept()) == 1
    assert "could fill the disk" in root.get("/server/").text


def test_the_doctor_says_what_to_do(root, settings, monkeypatch):
    monkeypatch.setattr(doctor, "SECONDS_TO_ANSWER", 0.1)
    settings.CLAUSEWISE_URL = settings.ORIGIN = f"http://127.0.0.1:{free_port()}"
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    monkeypatch.setattr("jobs.queue.wake_celery", lambda: None)
    settings.SENDS_MAIL, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", free_port()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with_free_space(monkeypatch, 10)
    found = {each.part: each.state for each in doctor.examine() if each.remedy}
    failed = dict.fromkeys(["Broker", "Worker", "Disk", "Address", "Mail"], "failed")
    assert found == failed | {"Backup": "warning"}
    assert not Job.objects.exists()


@pytest.mark.sqlite_only
def test_a_real_server_backs_itself_up_and_satisfies_the_doctor(installation, tmp_path):
    before = installation.run("doctor", check=False)
    assert (before.returncode, "There is none" in before.stdout) == (1, True)
    shutil.rmtree(installation.home)
    (text := tmp_path / "lion.txt").write_text("The lion roars.", encoding="utf-8")
    installation.run("import", "lions", text, "--scheme", "situation-entities")
    installation.settings["CLAUSEWISE_JOB_LEASE"] = "1"
    with installation.serving() as (url, _):
        [backup] = eventually(lambda: list(installation.home.glob("backups/scheduled-*.zip")))
        installation.settings = {"CLAUSEWISE_URL": url}
        said = installation.run("doctor").stdout
    assert all(words in said for words in ("took a job", "made and checked", f"{url} answers"))
    assert "Projects: 1" in installation.run("restore", "--check", backup).stderr

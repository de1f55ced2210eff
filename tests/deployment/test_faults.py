"""Each kind of fault once, with real processes. `python -m benchmarks.faults` has many."""

import sys
from random import Random

import pytest

from benchmarks.faults import checks, kinds, moments
from benchmarks.faults.annotators import at_work
from benchmarks.faults.rig import POSTGRESQL, SQLITE, rigged, wait_for
from benchmarks.site import call
from tests.prerequisites import missing


def running_site(database, tmp_path_factory):
    if sys.platform != "linux":
        missing("the faults are made with Linux's /proc and prlimit")
    # With no small disk, so that it needs no privileges and leaves no mount if it is killed.
    return rigged(database, tmp_path_factory.mktemp(database) / "log", clauses=900)


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    with running_site(SQLITE, tmp_path_factory) as rig:
        yield rig


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_site(POSTGRESQL, tmp_path_factory) as rig:
        call(rig.installation, "fault_scene", "leave_a_message_with_the_worker")
        yield rig


@pytest.mark.parametrize(
    ("site", "fault", "moment"),
    [
        ("server", kinds.kill_redis, moments.submit),
        ("server", kinds.kill_worker, moments.model_run),
        ("server", kinds.kill_web, moments.ruling),
        ("server", kinds.kill_postgresql, moments.repair),
        ("laptop", kinds.kill_web, moments.save),
        ("laptop", kinds.kill_worker, moments.import_),
        ("laptop", kinds.lose_replies, moments.repair),
        ("laptop", kinds.fill_disk, moments.ruling),
    ],
)
def test_nothing_is_lost(request, site, fault, moment):
    rig = request.getfixturevalue(site)
    violations = kinds.inflict(
        fault, moment, rig, Random(1), recount=fault == kinds.kill_postgresql
    )
    assert violations == [], rig.log.read_text("utf-8")[-5000:]


def test_the_checks_notice_damage(laptop):
    """It comes last, since it spoils the site."""
    ann = laptop.annotators[0]
    with at_work(laptop.annotators):
        upload = laptop.upload(2, 3)
        wait_for("a submit", lambda: ann.submitted)
    checks.wait_for_jobs(laptop)
    lost = ann.confirmed[0]
    laptop.sql(f"DELETE FROM annotation_edit WHERE key = '{lost['id']}'")
    laptop.sql(
        "UPDATE annotation_judgment SET submitted_at = NULL, revision = revision + 1 "
        f"WHERE batch_id = {lost['batch']} AND item_id = {lost['item']}"
    )
    laptop.sql("DELETE FROM annotation_item WHERE id = (SELECT max(id) FROM annotation_item)")
    laptop.rulings.pop()
    laptop.splits.pop()
    edit, judgment, ruling, repair, texts, figures = checks.violations(laptop)
    assert edit == f"Confirmed edit {lost['id']} is stored 0 times."
    assert judgment.startswith(f"The judgment of item {lost['item']} is not as")
    assert ruling.startswith("The rulings end with")
    assert repair.startswith("Repairs are not as")
    assert texts == f"Import {upload} shows (2, 5), not (2, 6)."
    assert figures.startswith("The dashboard differs from a recomputation")

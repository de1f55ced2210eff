"""Each kind of fault once, with real processes. `python -m benchmarks.faults` has a hundred."""

import sys
from random import Random

import pytest

from benchmarks.faults import checks, kinds
from benchmarks.faults.annotators import at_work
from benchmarks.faults.rig import POSTGRESQL, SQLITE, rigged, wait_for
from tests.prerequisites import missing


def running_site(database, tmp_path_factory):
    if sys.platform != "linux":
        missing("the faults are made with Linux's /proc and prlimit")
    # With no small disk, so that it needs no privileges and leaves no mount if it is killed.
    return rigged(database, tmp_path_factory.mktemp(database) / "log", clauses=1800)


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    with running_site(SQLITE, tmp_path_factory) as rig:
        yield rig


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_site(POSTGRESQL, tmp_path_factory) as rig:
        yield rig


@pytest.mark.parametrize(
    ("site", "fault"),
    [
        ("server", kinds.kill_worker_in_recount),
        ("server", kinds.stop_redis),
        ("server", kinds.flush_redis),
        ("server", kinds.restart_postgresql),
        ("laptop", kinds.kill_web_process),
        ("laptop", kinds.kill_worker_in_import),
        ("laptop", kinds.fill_disk),
    ],
)
def test_nothing_is_lost(request, site, fault):
    rig = request.getfixturevalue(site)
    assert kinds.inflict(fault, rig, Random(1)) == [], rig.log.read_text()[-5000:]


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
    edit, judgment, *others = checks.violations(laptop)
    assert edit == f"Confirmed edit {lost['id']} is stored 0 times."
    assert judgment.startswith(f"The judgment of item {lost['item']} is not as")
    assert others == [
        f"Import {upload} shows (2, 5), not (2, 6).",
        "The dashboard differs from a recomputation.",
    ]

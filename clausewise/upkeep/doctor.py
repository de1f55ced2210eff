"""The checks that take time or call other servers, and so are for `clausewise doctor` alone."""

import time
from collections.abc import Iterator
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.core import mail
from django.db import DatabaseError
from django.urls import reverse

from clausewise.addresses import THIS_MACHINE
from clausewise.backup import database, upgrading
from clausewise.upkeep import checks, schedule
from clausewise.upkeep.checks import Finding, State
from common.errors import Refused
from jobs import queue, status
from jobs.models import LEASE, Job

SECONDS_TO_ANSWER = LEASE.total_seconds() / 6


def examine() -> Iterator[Finding]:
    yield (of_database := _database())
    yield checks.broker()
    if of_database.state == State.OK:  # The others are read from it.
        yield _worker()
        yield from checks.disks()
        yield checks.backup()
    yield _address()
    if settings.SENDS_MAIL:
        yield _mail()


def _database() -> Finding:
    def failed(text: str, remedy: str) -> Finding:
        return Finding("Database", State.FAILED, " ".join(text.split()), remedy)

    file = database.sqlite_file()
    restore = "Stop the site, and run `clausewise restore FILE --overwrite` with a backup."
    if file and not file.exists():
        remedy = "Set CLAUSEWISE_HOME as the site has it, or start one with `clausewise serve`."
        return failed(f"There is none at {file}.", remedy)
    try:
        if upgrading.is_behind():
            return failed("Its tables are not up to date.", "Run `clausewise migrate`.")
        if file and (verdict := database.query("PRAGMA quick_check(1)")[0][0]) != "ok":
            return failed(f"It is damaged: {verdict}.", restore)
        return checks.database_size()
    except Refused as refusal:
        return failed(str(refusal), "")
    except DatabaseError as error:
        if database.is_damage(error):
            return failed(f"It is damaged: {error}.", restore)
        remedy = f"Check the rights to {file}." if file else "Start it, or correct DATABASE_URL."
        return failed(f"It cannot be opened: {error}", remedy)


def _worker() -> Finding:
    """A real job, which also proves the way through the broker."""
    pings, began = Job.objects.filter(kind=schedule.PING), time.monotonic()
    try:
        queue.enqueue(schedule.PING, "")
    except DatabaseError as error:
        return Finding("Worker", State.FAILED, f"No job can be queued: {error}.", "See the disk.")
    while pings.filter(finished_at=None).exists() and time.monotonic() < began + SECONDS_TO_ANSWER:
        time.sleep(0.05)
    is_answered = not pings.filter(finished_at=None).exists()
    pings.delete()
    if is_answered:
        return Finding("Worker", State.OK, "A worker took a job.")
    if status.with_a_worker().exists():
        remedy = "If it stays so, look at the Jobs page, or start another worker."
        return Finding("Worker", State.WARNING, "The workers are busy with other jobs.", remedy)
    return checks.no_worker(f"None took a job within {SECONDS_TO_ANSWER:g} s.")


def _address() -> Finding:
    url = settings.CLAUSEWISE_URL
    if not url:
        text = "CLAUSEWISE_URL is not set, which is fine while only this machine uses the site."
        return Finding("Address", State.OK, text)
    page = settings.ORIGIN + reverse("sign-in")
    try:
        answer = requests.get(page, timeout=10, allow_redirects=False)
    except requests.exceptions.SSLError:
        remedy = "Give the proxy a valid certificate for that name."
        return Finding("Address", State.FAILED, f"No secure connection to {url}.", remedy)
    except requests.RequestException:
        remedy = "Start the site and its proxy, or correct CLAUSEWISE_URL."
        return Finding("Address", State.FAILED, f"Nothing answers at {url}.", remedy)
    if answer.headers.get("Location") == page:
        remedy = "Have the proxy set the header X-Forwarded-Proto."
        return Finding("Address", State.FAILED, f"{url} redirects to itself.", remedy)
    if answer.status_code != 200 or "Clausewise" not in answer.text:
        text = f"{page} answers {answer.status_code}, and not with the sign-in page."
        remedy = "Give the site the same CLAUSEWISE_URL, and have the proxy pass on Host."
        return Finding("Address", State.FAILED, text, remedy)
    if urlsplit(url).scheme == "http" and urlsplit(url).hostname not in THIS_MACHINE:
        text = f"{url} answers, but passwords travel unprotected."
        return Finding("Address", State.WARNING, text, "Put the site behind HTTPS.")
    return Finding("Address", State.OK, f"{url} answers.")


def _mail() -> Finding:
    try:
        with mail.get_connection():
            return Finding("Mail", State.OK, f"{settings.EMAIL_HOST} lets us in.")
    except OSError as error:
        text = f"{settings.EMAIL_HOST} does not let us in: {error}."
        return Finding("Mail", State.FAILED, text, "Correct EMAIL_URL.")

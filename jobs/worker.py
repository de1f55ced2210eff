"""The local worker, for a site with no Redis: it polls the job rows."""

import logging
import sys
import threading
import time

from django.db import Error, close_old_connections, connection
from django.utils import timezone

from jobs import clock
from jobs.models import Job
from jobs.running import run_pending

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
# So that a long import and a project's intervals leave one free for its next values.
JOBS_AT_ONCE = 3
# SQLite lets go of the interpreter at every row. Beside a busy thread, a job would by default wait
# 5 ms each time to get it back. New values then come a third sooner: in 0.34 s, not 0.50.
SWITCH_SECONDS = 0.0001


def work_forever() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    clock.start()
    for _ in range(JOBS_AT_ONCE - 1):
        threading.Thread(target=_poll, daemon=True).start()
    _poll()


def _poll() -> None:
    unfinished = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    while True:
        try:
            if unfinished.exclude(not_before__gt=timezone.now()).exists() and run_pending():
                close_old_connections()
        except Error as error:
            logger.warning("The database is out of reach; trying again: %s", error)
            connection.close()
            time.sleep(2)
        time.sleep(POLL_SECONDS)

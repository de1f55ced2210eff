"""Time passes in every worker, so that work can fall due without anyone asking for it."""

import logging
import threading
import time

from django.db import connection
from django.dispatch import Signal

from jobs.models import LEASE

logger = logging.getLogger(__name__)

BEAT = 2 * LEASE  # a minute by default

tick = Signal()
"""Sent once a beat, with `is_first`. Receivers only look, and queue a job for what is due."""


def start() -> None:
    threading.Thread(target=_keep_time, daemon=True).start()


def _keep_time() -> None:
    is_first = True
    while True:
        for receiver, outcome in tick.send_robust(None, is_first=is_first):
            if isinstance(outcome, Exception):
                logger.warning("%s failed, and is tried again: %s", receiver.__module__, outcome)
        connection.close()
        is_first = False
        time.sleep(BEAT.total_seconds())

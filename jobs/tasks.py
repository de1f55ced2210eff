"""The one Celery task. A message carries no work, so a lost or doubled one does no harm."""

import threading
import time
from typing import Any

from celery import shared_task
from celery.signals import worker_ready

from jobs import clock
from jobs.queue import SWEEP_SECONDS, wake_celery
from jobs.running import run_pending


@shared_task(name="clausewise.run_jobs")  # type: ignore[untyped-decorator]
def run_jobs() -> None:
    run_pending()


@worker_ready.connect  # type: ignore[untyped-decorator]
def start_sweeping(**kwargs: Any) -> None:
    """Look at the rows now and then, for jobs whose message was lost or whose worker died."""

    def sweep() -> None:
        while True:
            wake_celery()
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=sweep, daemon=True).start()
    clock.start()

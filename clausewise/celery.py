"""The Celery app. It only wakes workers: the job rows say what there is to do."""

import logging
import os
from importlib.metadata import version
from typing import Any

from celery import Celery
from celery.signals import worker_init, worker_ready
from django.conf import settings
from kombu.transport.redis import Channel

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clausewise.settings")

app = Celery("clausewise", broker=settings.REDIS_URL, include=["jobs.tasks"])
app.conf.update(
    task_ignore_result=True,
    # A broker that is down must not hold up the request that has just saved a batch.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    # It touches only tasks that are acknowledged late. Ours is not, but Celery warns without it.
    worker_cancel_long_running_tasks_on_connection_loss=True,
)
# A worker that loses Redis would try to hand back the messages that it holds, and die of that.
Channel.do_restore = False
# Web threads other than this one find the app as the default.
app.set_default()


@worker_init.connect  # type: ignore[untyped-decorator]
def mend_pool(**kwargs: Any) -> None:
    """After several children die at once, Celery 5.7 may stop watching one that lives.

    It notes None for that child, and fails on it for good when it next reconnects to Redis.
    """
    from celery.concurrency.asynpool import AsynPool

    track = AsynPool._track_child_process

    def track_anew(pool: AsynPool, child: Any, hub: Any) -> None:
        if vars(child).get("_sentinel_poll", 0) is None:
            del child._sentinel_poll
        track(pool, child, hub)

    AsynPool._track_child_process = track_anew


@worker_ready.connect  # type: ignore[untyped-decorator]
def announce(**kwargs: Any) -> None:
    logging.getLogger(__name__).info(
        "A worker of Clausewise %s is ready: pid=%d", version("clausewise"), os.getpid()
    )

"""The Celery app. It only wakes workers: the job rows say what there is to do."""

import os

from celery import Celery
from django.conf import settings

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
)
# Web threads other than this one find the app as the default.
app.set_default()

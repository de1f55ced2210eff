"""The site as a WSGI application."""

import gc
import logging
import os
from importlib.metadata import version

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

# As in `django_ready`, which gunicorn does not pass through.
gc.set_threshold(100_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clausewise.settings")

application = get_wsgi_application()

logging.getLogger(__name__).info(
    "Clausewise %s is starting: address=%s database=%s jobs=%s pid=%d",
    version("clausewise"),
    settings.CLAUSEWISE_URL or "local",
    connection.vendor,
    "celery" if settings.REDIS_URL else "local",
    os.getpid(),
)

"""Whether this process can do its work, for a container's health check or a monitor."""

import logging

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from clausewise.middleware import Handler, protective_headers
from jobs.models import Job

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
def report(request: HttpRequest) -> HttpResponse:
    """Only the database is vital: without Redis people go on labelling, and jobs wait."""
    parts = {"database": _database(), "redis": redis()}
    if parts["database"] == "down":
        return JsonResponse({"status": "down", **parts}, status=503)
    return JsonResponse({"status": "degraded" if parts["redis"] == "down" else "ok", **parts})


def answer_first(get_response: Handler) -> Handler:
    """Probes come by any host name and without HTTPS, and a session would need the database."""
    answer, path = protective_headers(report), f"{settings.PATH_PREFIX}/health/"

    def respond(request: HttpRequest) -> HttpResponse:
        return (answer if request.path == path else get_response)(request)

    return respond


def _database() -> str:
    try:
        Job.objects.exists()  # a table, so that a database that was never migrated fails too
    except Error as error:
        logger.warning("The database is out of reach: %s", " ".join(str(error).split()))
        return "down"
    return "ok"


def redis() -> str:
    if not settings.REDIS_URL:
        return "unused"
    # Only a site with Redis needs Celery's transport, which is slow to load.
    from kombu.connection import Connection
    from kombu.exceptions import OperationalError

    patience = {"socket_connect_timeout": 1, "socket_timeout": 1}
    broker = Connection(settings.REDIS_URL, transport_options=patience)  # type: ignore[no-untyped-call]
    try:
        with broker:
            broker.ensure_connection(max_retries=0)  # type: ignore[no-untyped-call]
    except OperationalError as error:
        logger.warning("Redis is out of reach: %s", error)
        return "down"
    return "ok"

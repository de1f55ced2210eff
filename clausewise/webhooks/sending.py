"""Deliver a webhook's messages in order, signed as the Standard Webhooks specification has it."""

import base64
import hmac
import json
import time
from datetime import timedelta

from django.utils import timezone

from clausewise.models import Delivery, Webhook
from clausewise.webhooks import hooks, messages
from jobs.models import Job
from jobs.queue import enqueue, handles, postpone_next

SECONDS_TO_ANSWER = 10
SECONDS_PER_JOB = 5  # after which other work gets its turn
FIRST_REST, LONGEST_REST = timedelta(seconds=10), timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=1)
KEEP = timedelta(days=7)


@handles(messages.JOB)
def _deliver(job: Job) -> None:
    webhook = Webhook.objects.filter(pk=int(job.key)).first()
    if webhook is None:
        return
    webhook.deliveries.filter(ended_at__lt=timezone.now() - KEEP).delete()
    waiting = webhook.deliveries.filter(ended_at=None).order_by("pk")
    until, rest = time.monotonic() + SECONDS_PER_JOB, timedelta()
    while not rest and time.monotonic() < until and (delivery := waiting.first()):
        error, now = _send(webhook, delivery), timezone.now()
        outcome = {"error": error, "ended_at": None if error else now}
        waiting.filter(pk=delivery.pk).update(attempts=delivery.attempts + 1, **outcome)
        if error:
            waiting.filter(happened_at__lt=now - GIVE_UP_AFTER).update(error=error, ended_at=now)
            rest = min(FIRST_REST * 3 ** min(delivery.attempts, 9), LONGEST_REST)
    if waiting.exists():
        enqueue(job.kind, job.key)
        postpone_next(job, rest)


def _send(webhook: Webhook, delivery: Delivery) -> str:
    """What went wrong, if anything. The answer's body is never read, so none reaches a lead."""
    import requests  # slow to import, and few sites have a webhook

    if not hooks.is_allowed(webhook.url):
        return "The administrator no longer lists this host."
    message = {"type": delivery.event, "timestamp": delivery.happened_at.isoformat()}
    body = json.dumps(message | {"data": delivery.data}).encode()
    try:
        with requests.post(
            webhook.url,
            data=body,
            headers=_headers(webhook.secret, f"msg_{delivery.key.hex}", body),
            auth=lambda request: request,  # or a .netrc file would add this machine's password
            timeout=SECONDS_TO_ANSWER,
            allow_redirects=False,
            stream=True,
        ) as answer:
            status = answer.status_code
    except requests.exceptions.SSLError:
        return "No secure connection could be made."
    except requests.RequestException:
        return "It did not answer."
    return "" if 200 <= status < 300 else f"It answered with the status {status}."


def _headers(secret: str, key: str, body: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    signed = f"{key}.{now}.".encode() + body
    signature = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": key,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }

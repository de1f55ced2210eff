"""Add, try and remove a project's webhooks."""

import base64
import re
import secrets
from collections.abc import Collection

from django.conf import settings
from django.db import transaction

from annotation.items import changes
from annotation.models import Project
from clausewise.models import Webhook
from clausewise.webhooks import finishing, messages
from common.errors import Refused
from jobs.models import Job
from jobs.queue import enqueue

TEST = "webhook.test"
MOST_PER_PROJECT = 10


def is_allowed(url: str) -> bool:
    """Compared as text, so that no two parsers can differ on where the address leads."""
    is_listed = f"{url}/".lower().startswith(tuple(f"{each}/" for each in settings.WEBHOOK_ORIGINS))
    return is_listed and bool(re.fullmatch("[!-~]+", url))


@transaction.atomic
def add(project: Project, url: str, events: Collection[str]) -> Webhook:
    if not is_allowed(url):
        beginnings = " or ".join(f"{each}/" for each in settings.WEBHOOK_ORIGINS)
        raise Refused(
            f"The address must begin with {beginnings}, and have no spaces or accents."
            if beginnings
            else "The administrator has listed no host that webhooks may call."
        )
    changes.lock_project(project.pk)
    if project.webhooks.filter(url=url).exists():
        raise Refused("This address has a webhook already. Remove it to choose other events.")
    if project.webhooks.count() >= MOST_PER_PROJECT:
        raise Refused(f"A project can have {MOST_PER_PROJECT} webhooks.")
    return project.webhooks.create(
        url=url,
        events=[each for each in Webhook.Event.values if each in events],
        secret=f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}",
        was_finished=finishing.is_finished(project.pk),
    )


@transaction.atomic
def remove(webhook: Webhook) -> None:
    changes.lock_project(webhook.project_id)  # so that no submit is adding a delivery to it
    webhook.delete()


@transaction.atomic
def try_now(webhook: Webhook) -> None:
    """Send what waits without further delay, or else a message that only tests the way."""
    if not webhook.deliveries.filter(ended_at=None).exists():
        messages.tell(webhook, TEST)
    postponed = Job.objects.filter(kind=messages.JOB, key=str(webhook.pk), finished_at=None)
    postponed.update(not_before=None)
    enqueue(messages.JOB, webhook.pk)

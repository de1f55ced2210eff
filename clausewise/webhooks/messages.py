"""Note an event for the webhooks that are to be told of it."""

from typing import Any

from django.dispatch import receiver

from annotation.gold import rulings
from annotation.models import Batch, Ruling
from annotation.work import batches
from clausewise.models import Webhook
from jobs.queue import enqueue

JOB = "webhook"


def listening(project_id: int, event: str) -> list[Webhook]:
    return [each for each in Webhook.objects.filter(project=project_id) if event in each.events]


def tell(webhook: Webhook, event: str, **about: int | str) -> None:
    """In the event's own transaction, so that it is told if and only if it happened.

    A message has ids and no labels, since the lead who reads it may be annotating blind.
    """
    webhook.deliveries.create(event=event, data={"project": webhook.project.slug, **about})
    enqueue(JOB, webhook.pk)


@receiver(batches.submitted)
def _after_submit(batch: Batch, **kwargs: Any) -> None:
    event, round = Webhook.Event.SUBMITTED, batch.passage.round.kind
    for webhook in listening(batch.member.project_id, event):
        tell(webhook, event, batch=batch.pk, member=batch.member_id, round=round)


@receiver(rulings.ruled)
def _after_ruling(ruling: Ruling, **kwargs: Any) -> None:
    event = Webhook.Event.RULED
    for webhook in listening(ruling.author.project_id, event):
        tell(webhook, event, ruling=ruling.pk, item=ruling.item_id, member=ruling.author_id)

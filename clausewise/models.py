"""What belongs to this server, and travels in no project's archive."""

import uuid

from django.db import models
from django.utils import timezone

from annotation.models import Project


class Machine(models.Model):
    """What a worker last saw where it runs. The site may run elsewhere, and cannot look itself."""

    name = models.CharField(max_length=255, primary_key=True)
    seen_at = models.DateTimeField()
    backup_folder = models.TextField()
    free_bytes = models.PositiveBigIntegerField()
    # Of the scheduled backups in that folder: how many there are, and the newest.
    backups = models.PositiveIntegerField()
    backup_bytes = models.PositiveBigIntegerField(null=True)
    backup_at = models.DateTimeField(null=True)


class Webhook(models.Model):
    """An address that is told what happens in a project."""

    class Event(models.TextChoices):
        SUBMITTED = "batch.submitted", "A batch is submitted"
        RULED = "ruling.made", "An adjudicator rules"
        FINISHED = "project.finished", "The last label is in"

    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    events = models.JSONField()
    secret = models.CharField(max_length=60)
    # So that the end is told once, and again only after there has been more to do.
    was_finished = models.BooleanField()


class Delivery(models.Model):
    """One message to a webhook. It waits until `ended_at`, and then `error` says how it ended."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    key = models.UUIDField(default=uuid.uuid4)
    event = models.CharField(max_length=30)
    data = models.JSONField()
    happened_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["webhook", "ended_at", "id"], name="deliveries_in_order")]

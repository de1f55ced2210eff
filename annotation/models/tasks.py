"""What a worker does in place of a request, because it takes longer as the project grows."""

from django.db import models

from annotation.models.projects import Member, Project


class Task(models.Model):
    """A long piece of work that a lead has asked for. See `annotation.projects.tasks`."""

    class State(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    requested_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    requested_at = models.DateTimeField(auto_now_add=True)
    action = models.CharField(max_length=50)
    arguments = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    result = models.JSONField(default=dict)
    problems = models.JSONField(default=list)


class Prepared(models.Model):
    """What a page shows, worked out and kept. See `annotation.projects.prepared`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="prepared", db_index=False)
    key = models.CharField(max_length=64)  # a checksum of the next two
    name = models.CharField(max_length=50)
    arguments = models.JSONField()
    # The worker owes an answer while `asked_at` is later than `began_at`.
    asked_at = models.DateTimeField()
    began_at = models.DateTimeField(null=True)
    # Checksums of the project's settings and people, and of its labels, when the work began.
    setup = models.CharField(max_length=64, blank=True)
    labels = models.CharField(max_length=64, blank=True)
    # JSON as text, since PostgreSQL would put its keys in another order.
    content = models.TextField(blank=True)
    refusal = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="prepared_once")]

"""Tallies, sums, the queue and snapshots can be computed again from judgments. The rest cannot."""

from django.db import models

from agreement.figures.shapes import Group
from annotation.models import Item, Member, Project, ProjectDocument


class Tally(models.Model):
    """One document's labels, counted. See `agreement.tallies.patterns` for the form."""

    document = models.OneToOneField(ProjectDocument, models.CASCADE, primary_key=True)
    # The document's revision when it was counted.
    revision = models.PositiveIntegerField(default=0)
    counts = models.JSONField(default=dict)
    # The item ids behind each pattern. They stand apart because only a drill-down reads them.
    items = models.JSONField(default=list)


class Sum(models.Model):
    """The tallies of one genre, added up. See `agreement.snapshots.sums`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sums")
    genre = models.TextField(blank=True)
    documents = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField()
    counts = models.JSONField()
    basis = models.JSONField(default=list)  # see `Basis` there


class Summand(models.Model):
    """What a document has added to a sum, kept so that it can be taken out again."""

    document = models.OneToOneField(ProjectDocument, models.CASCADE, primary_key=True)
    revision = models.PositiveIntegerField()
    genre = models.TextField(blank=True)
    counts = models.JSONField()


class QueueEntry(models.Model):
    """An item that is flagged, disputed or ruled on."""

    class Vote(models.TextChoices):
        WAITING = "waiting"  # for more judgments
        SETTLED = "settled"
        UNSETTLED = "unsettled"

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="queue_entry")
    document = models.ForeignKey(ProjectDocument, models.CASCADE, related_name="+")
    flagged = models.BooleanField()
    # When the newest flag was raised. A ruling from before that has not seen it.
    flagged_at = models.DateTimeField(null=True)
    # The names of the fields that differ, each between commas.
    split = models.TextField(blank=True)
    vote = models.CharField(max_length=10, choices=Vote)
    basis = models.CharField(max_length=16)


class QueueCount(models.Model):
    """How many of a document's entries had each of the queue's statuses at one revision."""

    document = models.OneToOneField(
        ProjectDocument, models.CASCADE, primary_key=True, related_name="queue_count"
    )
    revision = models.PositiveIntegerField()
    open = models.PositiveIntegerField(default=0)
    flagged = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    waiting = models.PositiveIntegerField(default=0)
    outvoted = models.PositiveIntegerField(default=0)
    ruled = models.PositiveIntegerField(default=0)
    all = models.PositiveIntegerField(default=0)


class DraftRuling(models.Model):
    """The answers so far on the differences in an item's chains. Adjudicators share them."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="+")
    # What each step answered: a question's key → an option's. See `agreement.differences`.
    steps = models.JSONField(default=list)
    version = models.PositiveIntegerField(default=0)
    # Who took the last step, when, and the fingerprint of the judgments that they saw.
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    changed_at = models.DateTimeField(null=True)
    basis = models.CharField(max_length=16, blank=True)


class Snapshot(models.Model):
    """Agreement at one moment. The dashboard reads nothing else."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    computed_at = models.DateTimeField()
    # Otherwise it has values alone, of the groups that changed. See `agreement.snapshots.latest`.
    is_complete = models.BooleanField(default=True)
    content = models.JSONField()  # see `agreement.figures.shapes`

    @property
    def groups(self) -> list[Group]:
        """The whole, and then its genres."""
        groups: list[Group] = self.content["groups"]
        return groups


class FrozenReport(models.Model):
    """A report as it stood when a paper was submitted. It is kept as text, so it never moves."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="frozen_reports")
    name = models.CharField(max_length=100)
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    frozen_at = models.DateTimeField(auto_now_add=True)
    # File name → its text, for every format and chart.
    files = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_report_per_name")
        ]


class FrequencyTable(models.Model):
    """Document frequencies from another corpus, which a lead has uploaded for tf-idf."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    file_name = models.TextField()
    documents = models.PositiveBigIntegerField()
    # A word in lower case → how many of the documents have it.
    counts = models.JSONField()

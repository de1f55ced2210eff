"""Accepted values, and the adjudicators' decisions behind them."""

from django.db import models

from annotation.models.projects import Member
from annotation.models.texts import Item


class Ruling(models.Model):
    """An adjudicator's decision. Rulings are appended and marked as undone, never removed."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings")
    author = models.ForeignKey(Member, models.CASCADE, related_name="rulings")
    values = models.JSONField()
    # The whole readings that were kept, when the item is truly ambiguous.
    readings = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    # A fingerprint of the judgments that the adjudicator saw.
    basis = models.CharField(max_length=16)
    # The gold that this ruling replaced, for undoing it.
    replaced = models.JSONField(null=True)
    made_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")


class Gold(models.Model):
    class Source(models.TextChoices):
        VOTE = "vote"
        SINGLE = "single"  # the only judgment
        MODEL = "model"
        ADJUDICATOR = "adjudicator"
        IMPORT = "import"

    VOTED = (Source.VOTE, Source.SINGLE)
    GIVEN = (Source.ADJUDICATOR, Source.IMPORT)  # by someone, and not derived from judgments

    item = models.OneToOneField(Item, models.CASCADE, related_name="gold")
    values = models.JSONField()
    source = models.CharField(max_length=12, choices=Source)
    # Holds the author and the reason, when an adjudicator is the source.
    ruling = models.ForeignKey(Ruling, models.CASCADE, null=True, related_name="+", db_index=False)
    # When a weighted vote is the source: the winners' share of the trust.
    confidence = models.FloatField(null=True)
    # When a statistical model is the source: its name, and the judgments that it saw.
    method = models.CharField(max_length=30, blank=True)
    basis = models.CharField(max_length=16, blank=True)

    class Meta:
        constraints = [
            # With the nulls in it, SQLite would take this index for a quick way to unruled gold.
            models.UniqueConstraint(
                fields=["ruling"],
                condition=models.Q(ruling__isnull=False),
                name="one_gold_per_ruling",
            )
        ]

"""How work is handed out, and the labels that come back."""

from collections.abc import Iterable
from itertools import chain

from django.db import models
from django.utils import timezone

from annotation.models.projects import Member, Project
from annotation.models.texts import Item, ProjectDocument

FREE = models.Q(taken__lt=models.F("overlap"))
"""Passages that have a place left."""


class Round(models.Model):
    class Kind(models.TextChoices):
        MAIN = "main"
        TRAINING = "training"
        TIE_BREAK = "tie-break"
        REPEAT = "repeat"
        SECOND = "second"  # see `annotation.work.second_looks`
        QUESTION = "question"  # a crowd's gold questions, in its quiz and hidden among its work

    VOTING = (Kind.MAIN, Kind.SECOND, Kind.TIE_BREAK)

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    kind = models.CharField(max_length=10, choices=Kind)
    is_on = models.BooleanField(default=False)
    # Training: the percentage of right answers that opens the main round.
    pass_mark = models.PositiveSmallIntegerField(default=80)
    # Tie-break: the fields in which a difference calls for a third judgment.
    fields = models.JSONField(default=list)
    # Repeat: the least time between an annotator's two passes.
    wait_days = models.PositiveSmallIntegerField(default=21)
    # Second looks: the percentage of the items outside the sample that get one.
    budget = models.PositiveSmallIntegerField(default=25)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind"], name="one_round_of_each_kind")
        ]

    def passages_of(self, **items: object) -> dict[int, int]:
        """By item, its passage in this round. The lookups begin with `item`."""
        # With the round in the query, SQLite would try every item against every passage of it.
        places = Passage.items.through.objects.filter(**items)
        rows = places.values_list("item", "passage", "passage__round")
        return {item: passage for item, passage, round in rows if round == self.pk}


class PassageQuerySet(models.QuerySet["Passage"]):
    def holding(self, documents: Iterable[int | ProjectDocument]) -> "PassageQuerySet":
        """Those with items of these documents. Short documents share a passage."""
        places = Passage.items.through.objects.filter(item__document__in=documents)
        return self.filter(pk__in=places.values("passage"))

    def document_ids(self) -> set[int]:
        return set(chain(*self.values_list("document", "items__document").distinct())) - {None}

    def questions(self) -> "PassageQuerySet":
        """Gold questions that are still asked. One that was dropped has no free place."""
        return self.filter(round__kind=Round.Kind.QUESTION, overlap=Passage.UNLIMITED)

    def repeats(self) -> "PassageQuerySet":
        """Those of the repeat round, without any that were begun and then taken out of it."""
        return self.filter(round__kind=Round.Kind.REPEAT, overlap=Passage.UNLIMITED)


class Passage(models.Model):
    """Items that are handed out as one, to `overlap` different annotators."""

    # The overlap where who may take a passage depends on the person, not on a free place.
    UNLIMITED = 30_000
    SAMPLE_PRIORITY = 2  # above any that the learner gives

    round = models.ForeignKey(Round, models.CASCADE, related_name="passages")
    # In a tie-break, repeat or question round, the main passage that this one comes from.
    follows = models.ForeignKey("self", models.CASCADE, null=True, related_name="followers")
    # Of several short ones, the first. See `annotation.items.short_texts`.
    document = models.ForeignKey(ProjectDocument, models.CASCADE, related_name="passages")
    items = models.ManyToManyField(Item, related_name="passages")
    stage = models.PositiveSmallIntegerField(default=0)  # that of all its items
    overlap = models.PositiveSmallIntegerField()
    # Places that are held by a batch. A conditional UPDATE of this is what claims one.
    taken = models.PositiveSmallIntegerField(default=0)
    # With `Project.informative_first` or `sample_first`, the highest goes out first.
    priority = models.FloatField(default=0)
    # Leads and adjudicators who could read its labels before it became work for them again.
    seen_by = models.ManyToManyField(Member, related_name="seen_passages")

    objects = PassageQuerySet.as_manager()

    class Meta:
        # Handing out reads the first few entries of these, however many passages there are.
        indexes = [
            models.Index(fields=["round", "taken", "id"], condition=FREE, name="free_by_age"),
            models.Index(
                fields=["round", "-taken", "-stage", "id"], condition=FREE, name="free_by_progress"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(taken__lte=models.F("overlap")), name="passage_is_not_overbooked"
            )
        ]


class Assignment(models.Model):
    """A document or a genre that a lead has given to an annotator by hand."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    document = models.ForeignKey(
        ProjectDocument, models.CASCADE, null=True, related_name="assignments"
    )
    genre = models.TextField(blank=True)


class Batch(models.Model):
    """One annotator's work on a passage. It starts with an empty judgment for each item."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        RELEASED = "released"  # its place went back to the pool; its drafts stay
        SHELVED = "shelved"  # it was open when its document was removed, and keeps its place

    passage = models.ForeignKey(Passage, models.CASCADE, related_name="batches", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="batches", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    opened_at = models.DateTimeField(default=timezone.now)
    # Why some of it came back to its annotator, to be shown to them.
    returned_because = models.CharField(max_length=300, blank=True)
    # A released batch keeps this if it was set aside, so that it can be brought back.
    submitted_at = models.DateTimeField(null=True)
    # The id of the outbox entry that submitted it, so that a repeat is known for what it is.
    submission = models.CharField(max_length=40, blank=True)
    # Whether its page ever showed cues. Null stands for the scheme's `starts_with_cues`.
    saw_cues = models.BooleanField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["member", "state", "submitted_at", "id"], name="batches_of_a_member"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["passage", "member"], name="one_batch_per_annotator")
        ]


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def by(self, member: Member) -> "JudgmentQuerySet":
        """Through their batches. `member.judgments` has no index, and needs an item or a batch."""
        return self.filter(batch__member=member)

    def submitted(self) -> "JudgmentQuerySet":
        return self.filter(submitted_at__isnull=False)

    def counted(self) -> "JudgmentQuerySet":
        """Those that agreement is about: submitted by people in the main round."""
        return self.submitted().filter(round__kind=Round.Kind.MAIN, member__kind=Member.Kind.PERSON)

    def voting(self) -> "JudgmentQuerySet":
        """Those that make gold: the counted ones, second looks and tie-breaks."""
        return self.submitted().filter(
            round__kind__in=Round.VOTING, member__kind=Member.Kind.PERSON
        )


class Judgment(models.Model):
    """One annotator's values for one item in one round."""

    class Oddity(models.TextChoices):
        """Why an imported judgment is not one that the form would have produced."""

        INCOMPLETE = "incomplete", "with a required field empty"
        DIFFERS = "differs", "that the rule would derive otherwise"
        FORBIDDEN = "forbidden", "with a combination that the form forbids"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="judgments")
    item = models.ForeignKey(Item, models.CASCADE, related_name="judgments", db_index=False)
    # These two repeat what the batch says, for the constraint below. Only a second look at an item
    # of the random sample differs: it is of the main round, which its annotator is not told.
    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="judgments", db_index=False)
    values = models.JSONField(default=dict)
    comment = models.TextField(blank=True)
    flagged = models.BooleanField(default=False)
    seconds = models.FloatField(default=0)
    guideline_version = models.PositiveIntegerField(null=True)
    revision = models.PositiveIntegerField(default=0)
    last_edit = models.CharField(max_length=40, blank=True)
    submitted_at = models.DateTimeField(null=True)
    # Sent back, and not yet confirmed or changed by its annotator.
    needs_recheck = models.BooleanField(default=False)
    # The shuffled parts as its annotator is shown them. See `annotation.schemes.parts`.
    part_order = models.TextField(blank=True)
    oddity = models.CharField(max_length=10, choices=Oddity, blank=True)
    # How sure a model says it is, from 0 to 1.
    confidence = models.FloatField(null=True)

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "round", "member"], name="one_judgment_per_item_and_round"
            )
        ]

    @property
    def order_in_words(self) -> str:
        return self.member.project.scheme.parts.order_in_words(self.part_order)


class Edit(models.Model):
    """The append-only history: a judgment as it stood after each change."""

    # How the key begins if a merge of two labels made the change. No browser's key has a space.
    MERGED = "merged "

    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="edits", db_index=False)
    # Chosen by the sender, so that an edit sent twice is stored once.
    key = models.CharField(max_length=40)
    revision = models.PositiveIntegerField()
    values = models.JSONField()
    # For these fields, `values` has only what was added. See `annotation.judgments.operations`.
    removed = models.JSONField(default=dict)
    comment = models.TextField(blank=True)
    flagged = models.BooleanField()
    guideline_version = models.PositiveIntegerField(null=True)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judgment", "key"], name="one_row_per_edit")]

    @property
    def is_merge(self) -> bool:
        return self.key.startswith(self.MERGED)

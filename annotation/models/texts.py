"""What a project annotates, and how it came in."""

from django.db import models

from annotation.models.projects import Project
from corpora.models import Document


class Import(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        PREVIEW = "preview"  # read, and waiting for the lead to confirm how
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    title = models.CharField(max_length=200)
    genre = models.CharField(max_length=100, blank=True)
    for_training = models.BooleanField(default=False)
    first_sentences = models.PositiveIntegerField(null=True)
    # How to read the files: which column is what, which label is which.
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    summary = models.JSONField(default=dict)
    problems = models.JSONField(default=list)
    touched_at = models.DateTimeField(auto_now=True)


class UploadedFile(models.Model):
    """A file that waits for the worker. The database is all that the two processes share."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.TextField()
    data = models.BinaryField()


class ProjectDocumentQuerySet(models.QuerySet["ProjectDocument"]):
    def live(self) -> "ProjectDocumentQuerySet":
        return self.filter(is_live=True)

    def in_corpus(self) -> "ProjectDocumentQuerySet":
        return self.live().filter(for_training=False)

    def removed(self) -> "ProjectDocumentQuerySet":
        return self.filter(removed_at__isnull=False)


class ProjectDocument(models.Model):
    """A project's pin on one version of a document."""

    class CutBy(models.TextChoices):
        """Who chose its clauses."""

        SEGMENTER = "", "Cut automatically"
        FILE = "file", "As in the file"
        LEAD = "lead", "Corrected"

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    version = models.ForeignKey(Document, models.PROTECT, related_name="pins")
    name = models.TextField()
    metadata = models.JSONField(default=dict)
    came_with = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="documents")
    for_training = models.BooleanField(default=False)
    came_labelled = models.BooleanField(default=False)
    cut_by = models.CharField(max_length=4, choices=CutBy, blank=True, default="", db_default="")
    # False until the last step of its import, or once it is removed. Then nobody sees it.
    is_live = models.BooleanField(default=False)
    removed_at = models.DateTimeField(null=True)
    # Counts every change that agreement must catch up with.
    revision = models.PositiveIntegerField(default=1)

    objects = ProjectDocumentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"],
                condition=models.Q(is_live=True),
                name="one_live_document_per_name",
            )
        ]

    @property
    def genre(self) -> str:
        return str(self.metadata.get("genre", ""))


class ItemQuerySet(models.QuerySet["Item"]):
    def current(self) -> "ItemQuerySet":
        return self.filter(retired_at=None)

    def of(self, project: Project) -> "ItemQuerySet":
        """The project's corpus, which training documents are no part of."""
        return self.current().filter(
            document__project=project, document__is_live=True, document__for_training=False
        )

    def among(self, ids: list[int]) -> list[int]:
        """Those of the ids that are in this set, in their order."""
        present = set(self.filter(pk__in=ids).values_list("pk", flat=True))
        return [pk for pk in ids if pk in present]


class Item(models.Model):
    """What is judged. When boundaries change it is retired, never deleted."""

    document = models.ForeignKey(ProjectDocument, models.CASCADE, related_name="items")
    number = models.PositiveIntegerField()
    begin = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    overlap = models.PositiveSmallIntegerField()
    metadata = models.JSONField(default=dict)
    # Each stage has an item of its own, with the same number and place as the one before it.
    stage = models.PositiveSmallIntegerField(default=0)
    # What the earlier stages agreed on, as a judgment's values.
    given = models.JSONField(default=dict)
    retired_at = models.DateTimeField(null=True)
    # The retired items that this one was made from, which hold its earlier history.
    predecessors = models.ManyToManyField("self", symmetrical=False, related_name="successors")
    # Moves with each ruling and each undoing, so that an adjudicator's stale page is noticed.
    ruling_revision = models.PositiveIntegerField(default=0)
    # Decides whether it gets a suggestion. See `annotation.suggestions.sample`.
    lot = models.PositiveSmallIntegerField(null=True)

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(begin__lt=models.F("end")), name="item_is_not_empty"
            ),
            models.UniqueConstraint(
                fields=["document", "begin", "stage"],
                condition=models.Q(stage__gt=0, retired_at=None),
                name="one_item_per_later_stage",
            ),
        ]


class DismissedProposal(models.Model):
    """A segmentation mark that a lead has looked at and does not want to follow."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="dismissed_proposals")
    mark = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "mark"], name="dismissed_once")]

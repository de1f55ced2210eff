"""Read a project's labels while people go on working, and with its turn only what has moved."""

from typing import Any

from django.db.models import Q, QuerySet

from annotation.judgments.stored_values import plain_rows
from annotation.models import Batch, Item, Judgment, Project


class Watch:
    """Make it before reading anything."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._batches = Batch.objects.filter(member__project=project)
        # A hidden document that was not removed is still being imported.
        whole = project.documents.filter(Q(is_live=True) | Q(removed_at__isnull=False))
        self._revisions = set(whole.values_list("pk", "revision"))
        self._submissions = self._submitted()

    def all_items(self) -> QuerySet[Item]:
        return Item.objects.filter(document__project=self._project)

    def touched_items(self) -> QuerySet[Item]:
        """Those whose labels may have changed since. The caller has the project's turn.

        Every change raises its document's revision, but for drafts, training and gold questions.
        Voted gold may be settled later than that, and is so again after the caller's own change.
        """
        revisions = set(self._project.documents.values_list("pk", "revision"))
        moved = Item.objects.filter(document__in=[pk for pk, _ in revisions - self._revisions])
        handed_in = [pk for pk, _ in self._submitted() - self._submissions]
        drafts = self._batches.exclude(state=Batch.State.SUBMITTED)
        judged = (Judgment.objects.filter(batch__in=b).values("item") for b in (handed_in, drafts))
        return Item.objects.filter(pk__in=moved.values("pk").union(*judged, all=True))

    def _submitted(self) -> set[tuple[Any, ...]]:
        submitted = self._batches.filter(state=Batch.State.SUBMITTED)
        return set(plain_rows(submitted.values_list("pk", "submission")))

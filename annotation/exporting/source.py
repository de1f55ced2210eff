"""What an export reads: the labels that its reader may see, one document at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from annotation import blind, spans
from annotation.models import Gold, Item, Judgment, Member, Project, ProjectDocument
from annotation.models.work import JudgmentQuerySet
from corpora.formats.labels import GOLD

PLACE = ["document", "genre", "item", "number", "begin", "end", "text", "parts"]
DOCUMENTS_AT_ONCE = 10

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Export:
    """One project, as far as `reader` may see it. With no reader, all is given."""

    project: Project
    reader: Member | None = None
    anonymous: bool = False
    progress: Callable[[int, int], None] | None = None
    # What was left out or changed. It is complete once the file is.
    notes: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    @cached_property
    def judgments(self) -> JudgmentQuerySet:
        """Without the empty ones that an open batch starts with."""
        visible = blind.judgments_for(self.reader) if self.reader else Judgment.objects.all()
        return visible.exclude(submitted_at=None, revision=0, values={})

    @cached_property
    def items(self) -> QuerySet[Item]:
        """Those whose gold the reader may see."""
        return blind.items_for(self.reader) if self.reader else Item.objects.of(self.project)

    def gold(self, document: ProjectDocument) -> QuerySet[Gold]:
        # Narrowed inside the subquery, or SQLite lists the project's items for each document.
        return Gold.objects.filter(item__in=self.items.filter(document=document))

    @cached_property
    def names(self) -> dict[int, str]:
        return {member.pk: self._name(member) for member in self.project.members.all()}

    @cached_property
    def names_beside_gold(self) -> dict[int, str]:
        """For files in which gold stands among the annotators, under that name."""
        return {
            pk: f"{name} (annotator)" if name.casefold() == GOLD else name
            for pk, name in self.names.items()
        }

    def in_corpus(self, judgments: JudgmentQuerySet) -> JudgmentQuerySet:
        return judgments.filter(item__in=Item.objects.of(self.project))

    def documents(self) -> Iterator[ProjectDocument]:
        documents = self.project.documents.in_corpus().order_by("name")
        ids = list(documents.values_list("pk", flat=True))
        for done in range(0, len(ids), DOCUMENTS_AT_ONCE):
            if self.progress:
                self.progress(done, len(ids))
            some = ids[done : done + DOCUMENTS_AT_ONCE]
            yield from documents.filter(pk__in=some).select_related("version")

    def _name(self, member: Member) -> str:
        if not self.anonymous or member.kind == Member.Kind.MODEL:
            return member.name
        # Keyed with the server's secret, so neither a name nor the order of joining leads to it.
        digest = salted_hmac("export-pseudonym", str(member.pk), algorithm="sha256")
        return f"person-{digest.hexdigest()[:8]}"


def place_columns(project: Project) -> list[str]:
    return [*PLACE, "stage"] if project.scheme.stages else PLACE


def places(document: ProjectDocument) -> dict[int, Row]:
    """The cells of `place_columns` for each item, in order."""
    text, about = document.version.text, (document.name, document.genre)
    items = Item.objects.current().filter(document=document).order_by("number", "stage")
    stages: list[Row] = [(stage.name,) for stage in document.project.scheme.stages] or [()]
    return {
        item: (*about, item, number, begin, end, *_words(text, begin, end, parts), *stages[stage])
        for item, number, begin, end, stage, parts in items.values_list(
            "pk", "number", "begin", "end", "stage", f"metadata__{spans.PARTS}"
        )
    }


def _words(text: str, begin: int, end: int, parts: list[spans.Span] | None) -> Row:
    if not parts or len(parts) == 1:
        return text[begin:end], None
    return spans.words(text, parts), " ".join(f"{first}-{last}" for first, last in parts)


def by_item(rows: QuerySet[Any], document: ProjectDocument, *fields: Any) -> dict[int, list[Row]]:
    """Judgments or gold of a document. Callers go by its items, so retired ones drop out."""
    found = defaultdict(list)
    for row in rows.filter(item__document=document).values_list("item", *fields):
        found[row[0]].append(row[1:])
    return found

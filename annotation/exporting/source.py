"""What an export reads: the labels that its reader may see, a few documents at a time."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.fields.json import KT, KeyTransform
from django.utils.crypto import salted_hmac

from annotation.items import spans
from annotation.models import Gold, Item, Judgment, Member, Project, ProjectDocument
from annotation.models.work import JudgmentQuerySet
from annotation.schemes import Field, Values
from annotation.work import blind
from common.pacing import portions
from corpora.formats.labels import GOLD
from corpora.formats.writers import Shape

PLACE = ["document", "genre", "item", "number", "begin", "end", "text", "parts"]
PLACE_SHAPES: dict[str, Shape] = dict.fromkeys(["item", "number", "begin", "end"], int)
DOCUMENTS_AT_ONCE = 10
ITEMS_AT_ONCE = 3000

Row = tuple[Any, ...]
Documents = Sequence[ProjectDocument]


@dataclass(frozen=True)
class Export:
    """One project, as far as `reader` may see it. With no reader, all is given."""

    project: Project
    reader: Member | None = None
    anonymous: bool = False
    progress: Callable[[int, int], None] | None = None
    comments: bool = False  # also in an anonymous export
    # What was left out or changed. It is complete once the file is.
    notes: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    @property
    def withholds_comments(self) -> bool:
        """Free words can name their author or a colleague."""
        return self.anonymous and not self.comments

    def shown(self, values: Values) -> Values:
        """Without the reasons for overrides, where comments are withheld."""
        if not self.withholds_comments:
            return values
        scheme = self.project.scheme
        reasons = {n for n, each in scheme.columns.items() if each.is_prose} - scheme.fields.keys()
        return {name: value for name, value in values.items() if name not in reasons}

    @cached_property
    def judgments(self) -> JudgmentQuerySet:
        """Without the empty ones that an open batch starts with."""
        visible = blind.judgments_for(self.reader) if self.reader else Judgment.objects.all()
        return visible.exclude(submitted_at=None, revision=0, values={})

    @cached_property
    def items(self) -> QuerySet[Item]:
        """Those whose gold the reader may see."""
        return blind.items_for(self.reader) if self.reader else Item.objects.of(self.project)

    def gold(self, documents: Documents) -> QuerySet[Gold]:
        # Narrowed inside the subquery, or SQLite lists all the project's items every time.
        return Gold.objects.filter(item__in=self.items.filter(document__in=documents))

    @cached_property
    def columns(self) -> dict[str, Field]:
        """The scheme's. A scale goes out as a choice does if any item has several ratings in it."""
        return {
            name: wider
            if (wider := each.holding_several()) is not each and self._has_several(name)
            else each
            for name, each in self.project.scheme.columns.items()
        }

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
        return chain.from_iterable(self.groups())

    def groups(self) -> Iterator[Documents]:
        """The documents, several together, since a query for each costs as much as its rows."""
        documents = self.project.documents.in_corpus().order_by("pk")
        sizes = list(documents.values_list("pk").annotate(Count("items")))
        done = 0
        for portion in portions(sizes, itemgetter(1), count=DOCUMENTS_AT_ONCE, total=ITEMS_AT_ONCE):
            ids = [pk for pk, _ in portion]
            if self.progress:
                self.progress(done, len(sizes))
            done += len(ids)
            if group := list(documents.filter(pk__in=ids).select_related("version")):
                yield group

    def _has_several(self, name: str) -> bool:
        second = KeyTransform("1", KeyTransform(name, "values"))
        gold = Gold.objects.filter(item__in=self.items)
        return any(
            rows.alias(second=second).filter(second__isnull=False).exists()
            for rows in (gold, self.in_corpus(self.judgments))
        )

    def _name(self, member: Member) -> str:
        if not self.anonymous or member.kind == Member.Kind.MODEL:
            return member.name
        # Keyed with the server's secret, so neither a name nor the order of joining leads to it.
        digest = salted_hmac("export-pseudonym", str(member.pk), algorithm="sha256")
        return f"person-{digest.hexdigest()[:8]}"


def place_columns(project: Project) -> list[str]:
    scheme = project.scheme
    return [*PLACE, *(part.name for part in scheme.parts), *["stage"] * bool(scheme.stages)]


def places(documents: Documents) -> Iterator[tuple[int, Row]]:
    """Each item in order, with its cells of `place_columns`."""
    items = Item.objects.current().filter(document__in=documents).order_by("number", "stage")
    fields: list[Any] = ["pk", "number", "begin", "end", "stage", KT(f"metadata__{spans.PARTS}")]
    items_of = _by_first(items.values_list("document", *fields))
    scheme = documents[0].project.scheme
    stages: list[Row] = [(stage.name,) for stage in scheme.stages] or [()]
    has_parts = bool(scheme.parts)
    for document in documents:
        text, about = document.version.text, (document.name, document.genre)
        for item, number, begin, end, stage, parts in items_of[document.pk]:
            words = _words(text, begin, end, json.loads(parts) if parts else None)
            if has_parts:
                words += tuple(part.text for part in scheme.parts.shown(text[begin:end]))
            yield item, (*about, item, number, begin, end, *words, *stages[stage])


def _words(text: str, begin: int, end: int, parts: list[spans.Span] | None) -> Row:
    if not parts or len(parts) == 1:
        return text[begin:end], None
    return spans.words(text, parts), " ".join(f"{first}-{last}" for first, last in parts)


def by_item(rows: QuerySet[Any], documents: Documents, *fields: Any) -> dict[int, list[Row]]:
    """Judgments or gold of these documents. Callers go by their items, so retired ones drop out."""
    return _by_first(rows.filter(item__document__in=documents).values_list("item", *fields))


def _by_first(rows: Iterable[Row]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(row[1:])
    return found

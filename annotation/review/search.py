"""Find items by their words and labels, among those that the reader may see."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, TextChoices

from annotation.items import spans
from annotation.judgments.stored_values import StoredValues, plain_rows
from annotation.models import Item, Judgment, Member, Round
from annotation.review.words import Words
from annotation.schemes import Field, Scheme, Values
from annotation.voting import rules
from annotation.work import blind
from common.pacing import portions

CHARACTERS_AT_ONCE = 1_000_000
ITEMS_AT_ONCE = 5000


class Agreement(TextChoices):
    DISPUTED = "disputed"
    UNANIMOUS = "unanimous"


class Label(NamedTuple):
    """A category, given by this member or else by anyone."""

    member: Member | None
    category: str


class ByDocument:
    """Item ids for a paginator, of which a page sorts only its own documents."""

    def __init__(self, items: QuerySet[Item]) -> None:
        sizes = list(items.order_by("document").values_list("document").annotate(Count("pk")))
        self._items, self._documents = items, [document for document, _ in sizes]
        self._before = [0, *accumulate(size for _, size in sizes)]

    def __len__(self) -> int:
        return self._before[-1]

    def __getitem__(self, page: slice) -> list[int]:
        first = bisect_right(self._before, page.start) - 1
        documents = self._documents[first : bisect_left(self._before, page.stop)]
        ids = self._items.filter(document__in=documents).values_list("pk", flat=True)
        return list(ids[page.start - self._before[first] : page.stop - self._before[first]])


@dataclass(frozen=True)
class Search:
    """All conditions must hold, and each of the `labels` must come from a different judgment."""

    reader: Member
    words: str = ""
    field: Field | None = None
    labels: Sequence[Label] = ()
    agreement: str = ""
    annotator: Member | None = None
    genre: str = ""
    document: int | None = None
    stage: int | None = None
    flagged: bool = False
    oddity: str = ""

    @cached_property
    def scheme(self) -> Scheme:
        return self.reader.project.scheme

    @property
    def is_plain(self) -> bool:
        """Whether it lists items without reading any text or judgment."""
        filters = self.words, self.labels, self.agreement, self.annotator, self.flagged, self.oddity
        return not (any(filters) or self.reader.is_annotator)

    def item_ids(self) -> list[int]:
        """In the order of the texts."""
        items = self.candidates()
        if not (self.reader.reviews or self.document or self.words):
            items = items.filter(document__in=self._own_documents)
        found = self._with_words(items) if self.words else list(items.values_list("pk", flat=True))
        if found and (self.labels or self.agreement):
            return list(self._with_labels(found))
        return found

    def candidates(self) -> QuerySet[Item]:
        reader = self.reader
        items = blind.items_for(reader) if reader.reviews else Item.objects.of(reader.project)
        if self.genre:
            items = items.filter(document__metadata__genre=self.genre)
        if self.document:
            items = items.filter(document=self.document)
        if self.stage is not None:
            items = items.filter(stage=self.stage)
        marks = Q(member=self.annotator) if self.annotator else Q()
        if self.flagged:
            marks &= Q(flagged=True)
        if self.oddity:
            marks &= Q(oddity=self.oddity)
        if marks or not reader.reviews:
            marked = blind.judgments_for(reader).submitted().filter(marks, item=OuterRef("pk"))
            items = items.filter(Exists(marked))
        return items.order_by("document", "number", "stage")

    @cached_property
    def _own_documents(self) -> list[int]:
        """So that an annotator's search reads no more than the texts that they have worked on."""
        own = Judgment.objects.by(self.reader)
        return list(own.values_list("item__document", flat=True).distinct())

    def _with_words(self, items: QuerySet[Item]) -> list[int]:
        words = Words(self.words)
        pins = self.reader.project.documents.in_corpus().order_by("pk")
        if self.document or not self.reader.reviews:
            pins = pins.filter(pk__in=[self.document] if self.document else self._own_documents)
        rows = pins.values_list("pk", "version__text").iterator(chunk_size=50)
        likely = ((pk, text) for pk, text in rows if words.may_be_in(text))
        found = []
        for texts in map(
            dict, portions(likely, lambda row: len(row[1]), count=500, total=CHARACTERS_AT_ONCE)
        ):
            places = items.filter(document__in=texts).values_list(
                "pk", "document", "begin", "end", f"metadata__{spans.PARTS}"
            )
            found += [
                pk
                for pk, document, begin, end, parts in places
                if words.are_in(spans.words(texts[document], parts or [(begin, end)]))
            ]
        return found

    def _with_labels(self, item_ids: list[int]) -> Iterator[int]:
        """A few items at a time, so that memory stays small and other judgments go unread."""
        parsed: StoredValues[Values] = StoredValues(dict)

        @lru_cache(maxsize=50_000)  # a corpus repeats the same few combinations
        def fits(given: tuple[tuple[int, str], ...]) -> bool:
            return self._fits([(member, parsed(text)) for member, text in given])

        rows = self._compared().values_list("item", "member", StoredValues.AS_TEXT)
        for start in range(0, len(item_ids), ITEMS_AT_ONCE):
            some, judged = item_ids[start : start + ITEMS_AT_ONCE], defaultdict(list)
            for item, member, text in plain_rows(rows.filter(item__in=some)):
                judged[item].append((member, text))
            yield from (pk for pk in some if pk in judged and fits(tuple(judged[pk])))

    def _compared(self) -> QuerySet[Judgment]:
        """What the dashboard counts, and the votes of an annotator who is asked for by name."""
        visible = blind.judgments_for(self.reader).submitted()
        if not self.reader.reviews:
            return visible
        named = [label.member for label in self.labels if label.member]
        counted = Q(round__kind=Round.Kind.MAIN)
        if self.annotator:
            counted |= Q(round__kind__in=Round.VOTING, member=self.annotator)
        if len(named) == len(self.labels) and not self.agreement:
            return visible.filter(counted, member__in=named)
        return visible.filter(counted, Q(member__kind=Member.Kind.PERSON) | Q(member__in=named))

    def _fits(self, judgments: list[tuple[int, Values]]) -> bool:
        given = [(member, self._category(values)) for member, values in judgments]
        options = [
            [
                index
                for index, (member, category) in enumerate(given)
                if category == label.category and (not label.member or label.member.pk == member)
            ]
            for label in self.labels
        ]
        has_labels = any(len(set(choice)) == len(choice) for choice in product(*options))
        return has_labels and self.agreement in ("", self._agreement([v for _, v in judgments]))

    def _agreement(self, judgments: list[Values]) -> Agreement | None:
        if len(judgments) < 2:
            return None
        if not self.field and not self.labels:
            split = rules.split_fields(self.scheme, judgments)
            return Agreement.DISPUTED if split else Agreement.UNANIMOUS
        categories = set(map(self._category, judgments))
        if len(categories - {None}) > 1:
            return Agreement.DISPUTED
        return None if None in categories else Agreement.UNANIMOUS

    def _category(self, values: Values) -> str | None:
        field = self.field or self.scheme.of(values).headline
        # Whoever marks a segmentation problem was not asked, which is not the same as saying no.
        unasked = field is not self.scheme.problem and self.scheme.marks_problem(values)
        return None if unasked else field.category(values)

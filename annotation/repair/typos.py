"""Correct an item's words. The corpus gets a new version, and only this project moves to it."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

from django.db import transaction

from annotation.items import changes, spans
from annotation.items.spans import Span
from annotation.judgments import marking
from annotation.models import Item, ProjectDocument
from annotation.repair import handover, turns
from common.bulk import insert_rows
from common.errors import Refused
from common.text import storable
from common.translation import stored
from corpora.documents import checksum, store_syntax, stored_syntax
from corpora.formats.parts import SEPARATOR, split
from corpora.formats.sources import Constituent, Token
from corpora.models import Document, Segment
from corpora.segmenter.tokenizer import ANY_UNSPACED

TOKEN = re.compile(rf"\s+|[^\W{ANY_UNSPACED}]+|.")


class Correction:
    """A text with one stretch reworded, and where the old offsets lie in it.

    Only the words that differ are replaced, so line ends and other white space stay as they are.
    """

    def __init__(self, text: str, stretch: Span, wording: str) -> None:
        self.begin, self.end = stretch
        old = TOKEN.findall(text[self.begin : self.end])
        new = TOKEN.findall(" ".join(wording.split()))
        offsets = list(accumulate(map(len, old), initial=self.begin))
        matcher = SequenceMatcher(None, [token.strip() or " " for token in old], new)
        self.replacements = [
            (offsets[first], offsets[last], "".join(new[start:stop]))
            for kind, first, last, start, stop in matcher.get_opcodes()
            if kind != "equal"
        ]
        self.text = text
        for begin, end, words in reversed(self.replacements):
            self.text = self.text[:begin] + words + self.text[end:]
        self.growth = len(self.text) - len(text)

    def moved(self, span: Span) -> Span:
        """A span whose words were all deleted keeps one character, since none may be empty."""
        begin = min(self._moved(span[0], closes=False), len(self.text) - 1)
        return begin, max(self._moved(span[1], closes=True), begin + 1)

    def _moved(self, offset: int, *, closes: bool) -> int:
        if offset <= self.begin:
            return offset
        if offset >= self.end:
            return offset + self.growth
        shift = 0
        for begin, end, words in self.replacements:
            if offset < begin or (offset == begin and closes):
                break
            if offset < end:
                return begin + shift + (len(words) if closes else 0)
            shift += len(words) - (end - begin)
        return offset + shift


@transaction.atomic
def correct(item: Item, wording: str, *, version: int, part: int = 0) -> None:
    """Reword one part of the item, and have its labels looked at again."""
    turns.begin(item, version=version)
    document, parts = item.document, spans.of(item)
    text = document.version.text
    if not storable(wording).strip() or part not in range(len(parts)):
        raise Refused("A correction needs words to correct, and words to put in their place.")
    correction = Correction(text, spans.trimmed(text, *parts[part]), storable(wording))
    if correction.text == text:
        raise Refused("These are the words as they stand. Change them, then save.")
    if document.project.scheme.parts and len(split(correction.text)) != len(split(text)):
        raise Refused(f"Each {SEPARATOR} stands between two parts, and has to stay as it is.")
    document.version = _new_version(document.version, correction)
    document.save(update_fields=["version"])
    _move_items(document, correction)
    marking.move(document, correction.moved)
    unit = document.project.scheme.unit
    for staged in document.items.current().filter(number=item.number):
        handover.recheck(
            staged,
            stored("A lead corrected the words of a %(unit)s that you had labelled.", unit=unit),
        )
    changes.announce_document(document)


def _new_version(old: Document, correction: Correction) -> Document:
    new = Document.objects.create(
        corpus_id=old.corpus_id,
        name=old.name,
        text=correction.text,
        checksum=checksum(correction.text),
        metadata=old.metadata,
        language=old.language,
        corrects=old,
    )
    segments = old.segments.order_by("pk").values_list("kind", "begin", "end")
    rows = [(kind, *correction.moved((begin, end))) for kind, begin, end in segments]
    insert_rows(Segment, ["kind", "begin", "end"], rows, document_id=new.pk)
    _move_syntax(old, new, correction)
    return new


def _move_syntax(old: Document, new: Document, correction: Correction) -> None:
    """No token is added or removed, so heads and parents still point where they did."""

    def moved(node: Token | Constituent) -> tuple[object, ...]:
        return *correction.moved((node.begin, node.end)), *node[2:]

    if syntax := stored_syntax(old):
        syntax.tokens = [Token._make(moved(token)) for token in syntax.tokens]
        syntax.constituents = [Constituent._make(moved(each)) for each in syntax.constituents]
        store_syntax(new, syntax)


def _move_items(document: ProjectDocument, correction: Correction) -> None:
    """Retired items move too, so that their history still shows their words."""
    moved = []
    for item in document.items.all():
        before = (item.begin, item.end, item.metadata)
        parts = [correction.moved(part) for part in spans.of(item)]
        noted = {name: [*correction.moved(span)] for name, span in spans.noted_on(item).items()}
        item.begin, item.end = parts[0]
        item.metadata = item.metadata | noted | ({spans.PARTS: parts} if parts[1:] else {})
        if (item.begin, item.end, item.metadata) != before:
            moved.append(item)
    Item.objects.bulk_update(moved, ["begin", "end", "metadata"], batch_size=200)

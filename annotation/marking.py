"""Tie marked spans to the text: the words they can snap to, and offsets that stay true."""

from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from annotation import rewriting, spans
from annotation.errors import Refused
from annotation.models import Item, ProjectDocument
from annotation.schemes import Scheme, Values
from annotation.schemes.kinds.flag import SUBJECT, FlagField
from corpora import documents, segmenter


def words_of(item: Item, text: str) -> list[dict[str, Any]]:
    """The item's tokens, each with the exact characters that lie before it."""
    words, position = [], item.begin
    for begin, end in spans.of(item):
        for first, last in segmenter.tokens(text[begin:end]):
            first, last = begin + first, begin + last
            words.append(
                {"begin": first, "end": last, "text": text[first:last], "gap": text[position:first]}
            )
            position = last
    return words


def suggestions(document: ProjectDocument) -> dict[int, dict[str, list[int]]]:
    """By offset, where the phrases end that begin there and have a flag ticked in advance."""
    attributes = (
        each for field in document.project.scheme.span_fields for each in field.attributes
    )
    if not any(isinstance(each, FlagField) and each.suggested_by for each in attributes):
        return {}
    analysis = documents.analysis_of(document.version)
    ends = defaultdict(list)
    for begin, end in analysis.subjects() if analysis else ():
        ends[begin].append(end)
    return {begin: {SUBJECT: found} for begin, found in ends.items()}


def anchored(item_id: int, scheme: Scheme, values: Values) -> Values:
    """The values with each span's text filled in. A span that is not what it says is refused."""
    marked = scheme.spans_in(values)
    if not marked:
        return values
    item = Item.objects.select_related("document__version").get(pk=item_id)
    text, parts = item.document.version.text, spans.of(item)
    for span in marked:
        begin, end = span["begin"], span["end"]
        if begin < parts[0][0] or end > parts[-1][1]:
            raise Refused(f"The span {begin} to {end} lies outside its {scheme.unit}.")
        if span["text"] not in ("", text[begin:end]):
            raise Refused(
                f"“{span['text'][:60]}” is not the text at {begin} to {end}, which may have been "
                "corrected. Reload the page and mark it again."
            )
        span["text"] = text[begin:end]
    return values


def move(document: ProjectDocument, moved: Callable[[spans.Span], spans.Span]) -> None:
    """Follow a correction of the text. Rulings that were current stay so."""
    scheme, text = document.project.scheme, document.version.text
    if not scheme.marking_fields:
        return

    def shifted(values: Values) -> Values:
        values = deepcopy(values)
        for span in scheme.spans_in(values):
            begin, end = moved((span["begin"], span["end"]))
            span.update(begin=begin, end=end, text=text[begin:end])
        return values

    rewriting.rewrite_labels(document.items.all(), shifted)

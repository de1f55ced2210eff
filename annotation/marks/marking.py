"""Tie marked spans to the text: the words they can snap to, and offsets that stay true."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from accounts.errors import Refused
from annotation import spans
from annotation.coreference import candidates
from annotation.marks import picking
from annotation.models import Gold, Item, Judgment, ProjectDocument
from annotation.revising import rewriting
from annotation.schemes import InvalidValue, Scheme, Values
from annotation.schemes.kinds.flag import SUBJECT, FlagField
from corpora import documents, segmenter
from corpora.models import Segment
from corpora.syntax import Analysis


def words_of(item: Item, text: str) -> list[dict[str, Any]]:
    """The item's tokens, each with the exact characters that lie before it."""
    places = (
        (begin + first, begin + last)
        for begin, end in spans.of(item)
        for first, last in segmenter.tokens(text[begin:end])
    )
    return _words_at(places, text, item.begin)


def _words_at(places: Iterable[spans.Span], text: str, position: int) -> list[dict[str, Any]]:
    words = []
    for begin, end in places:
        if position <= begin < end:  # the words of a fused form share one place
            words.append(
                {"begin": begin, "end": end, "text": text[begin:end], "gap": text[position:begin]}
            )
            position = end
    return words


def words_for_chains(
    document: ProjectDocument, items: Iterable[Item]
) -> dict[int, list[dict[str, Any]]]:
    """Each item's words, which are the parse's tokens where there is one.

    A word may have a `pos`, say that it `opens` a paragraph, and list under `offers` where the
    offered mentions end that begin with it.
    """
    text, syntax = document.version.text, documents.syntax_of(document.version)
    tagged = Analysis(syntax, text).parts_of_speech() if syntax else []
    parts_of_speech = {word.begin: word.pos for word in tagged if word.pos != "X"}
    offers = defaultdict(list)
    for begin, end in candidates.offered(text, syntax) if syntax else ():
        offers[begin].append(end)
    paragraphs = document.version.segments.filter(kind=Segment.Kind.PARAGRAPH)
    starts = set(paragraphs.values_list("begin", flat=True))

    def described(word: dict[str, Any], item: Item) -> dict[str, Any]:
        begin = word["begin"]
        more = {
            "pos": parts_of_speech.get(begin),
            "opens": begin in starts,
            "offers": [end for end in offers.get(begin, ()) if end <= item.end],
        }
        return word | {key: value for key, value in more.items() if value}

    found = {}
    for item in items:
        tokens = [(t.begin, t.end) for t in tagged if t.end <= item.end]
        words = _words_at(tokens, text, item.begin) or words_of(item, text)
        found[item.pk] = [described(word, item) for word in words]
    return found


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
    if not scheme.spans_in(values):
        return values
    item = Item.objects.select_related("document__version").get(pk=item_id)
    text, parts = item.document.version.text, spans.of(item)
    picked = {
        field.name: picking.checked(item, field, values[field.name])
        for field in scheme.pick_fields
        if field.spans_in(values.get(field.name))
    }
    for span in scheme.spans_in({name: values[name] for name in values.keys() - picked.keys()}):
        begin, end = span["begin"], span["end"]
        if begin < parts[0][0] or end > parts[-1][1]:
            raise Refused(f"The span {begin} to {end} lies outside its {scheme.unit}.")
        if span["text"] not in ("", text[begin:end]):
            raise Refused(
                f"“{span['text'][:60]}” is not the text at {begin} to {end}, which may have been "
                "corrected. Reload the page and mark it again."
            )
        span["text"] = text[begin:end]
    return values | picked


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
    if scheme.span_fields:
        _refuse_merged_spans(document, scheme)


def _refuse_merged_spans(document: ProjectDocument, scheme: Scheme) -> None:
    """Nested spans fall together when the words between their edges go, and one would be lost."""
    for model in (Judgment, Gold):
        labels = model.objects.filter(item__in=document.items.current())
        for values in labels.values_list("values", flat=True):
            try:
                scheme.clean(values)
            except InvalidValue as error:
                raise Refused(
                    "Without these words, two marked spans would be the same stretch. "
                    "Have one of them removed first."
                ) from error

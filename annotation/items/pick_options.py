"""An item's surroundings: the running text in which options and earlier answers are shown."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from annotation.items import spans
from annotation.items.picking import Offers
from annotation.items.spans import Span
from annotation.models import Item, ProjectDocument
from annotation.schemes import Scheme
from annotation.schemes.kinds import PickField
from corpora.models import Segment
from corpora.segmenter.tokenizer import words_in

Surroundings = dict[str, Any]

SENTENCES_BEFORE, SENTENCES_AFTER = 2, 1


def of(document: ProjectDocument, items: Sequence[Item]) -> dict[int, Surroundings]:
    """By item. Only an anaphor, or an item with a pick or with earlier answers, has any."""
    scheme, offers = document.project.scheme, Offers(document)
    staged = [i for i in items if scheme.anaphors or i.given or _picks(scheme.at(i.stage))]
    if not staged:
        return {}
    paragraphs = document.version.segments.filter(kind=Segment.Kind.PARAGRAPH)
    starts = set(paragraphs.values_list("begin", flat=True))
    return {item.pk: _surroundings(item, scheme, offers, starts) for item in staged}


def options(item: Item, offers: Offers) -> dict[str, list[dict[str, Any]]]:
    """For each pick of the item's stage, the spans to choose from."""
    fields = _picks(item.document.project.scheme.at(item.stage))
    return {field.name: offers.options(item, field) for field in fields}


def _surroundings(item: Item, scheme: Scheme, offers: Offers, paragraphs: set[int]) -> Surroundings:
    fields, given = _picks(scheme.at(item.stage)), list(_given(item, scheme))
    options = {field.name: offers.options(item, field) for field in fields}
    markable = {field.name: offers.markable(item, field) for field in fields}
    pointed_at = chain(scheme.spans_in(item.given), *options.values())
    places = [*spans.of(item), *((each["begin"], each["end"]) for each in pointed_at)]
    words = {word for outer in markable.values() if outer for word in _words(offers, outer)}
    if scheme.anaphors:
        after = SENTENCES_AFTER if scheme.shows_later_text else 0
        places.append(offers.around(item, SENTENCES_BEFORE, after))
    edges = set(chain(*places, *words))
    near = first, last = min(edges), max(edges)
    if scheme.anaphors:
        first, last = 0, len(offers.text) if scheme.shows_later_text else last
    cuts = {first, last} | edges | {start for start in paragraphs if first < start < last}
    return {
        "pieces": list(_pieces(offers.text, sorted(cuts), paragraphs)),
        "item": spans.of(item),
        "near": near,
        "given": given,
        "options": options,
        "markable": markable,
    }


def _picks(scheme: Scheme) -> list[PickField]:
    return [field for field in scheme.of_kind(PickField) if field.asked]


def _given(item: Item, scheme: Scheme) -> Iterator[dict[str, Any]]:
    """What earlier stages agreed on. A `frame` is only there to be picked within."""
    frames = {field.within for field in _picks(scheme)}
    for name, field in scheme.fields.items():
        if value := item.given.get(name):
            yield {
                "label": field.label,
                "shown": field.show(value),
                "spans": [(span["begin"], span["end"]) for span in field.spans_in(value)],
                "frame": name in frames,
            }


def _words(offers: Offers, outer: Span) -> Iterator[Span]:
    return ((begin, end) for begin, end in words_in(offers.text, outer, offers.version.language))


def _pieces(text: str, cuts: Iterable[int], paragraphs: set[int]) -> Iterator[dict[str, Any]]:
    """The server does the slicing, because a browser counts offsets in other units."""
    for begin, end in pairwise(cuts):
        piece = {"begin": begin, "end": end, "text": text[begin:end]}
        yield piece | {"opens": True} if begin in paragraphs else piece

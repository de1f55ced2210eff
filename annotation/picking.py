"""The options of a pick field for one item."""

from bisect import bisect_right
from typing import Any

from annotation.errors import Refused
from annotation.models import Item
from annotation.schemes.kinds.pick import SENTENCES, PickField
from corpora import documents, segmenter
from corpora.models import Segment

Option = dict[str, Any]


def options(item: Item, field: PickField) -> list[Option]:
    """What is offered beside "none", as stored values. Without a parse, no constituent is."""
    text = item.document.version.text
    places = _sentences(item, field) if field.among == SENTENCES else _constituents(item, field)
    return [
        {"begin": begin, "end": end, "text": text[begin:end], "type": kind}
        for (begin, end), kind in places.items()
    ]


def markable(item: Item, field: PickField) -> tuple[int, int] | None:
    """The stretch inside which an annotator may mark words of their own choosing."""
    if field.among == SENTENCES:
        return None
    outer = item.given.get(field.within)
    return (outer["begin"], outer["end"]) if isinstance(outer, dict) else (item.begin, item.end)


def checked(item: Item, field: PickField, picked: Option) -> Option:
    """The value with its text and type. One that was neither offered nor markable is refused."""
    begin, end = picked["begin"], picked["end"]
    words = item.document.version.text[begin:end]
    if picked["text"] not in ("", words):
        raise Refused("The text has been corrected. Reload the page and choose again.")
    for option in options(item, field):
        if (option["begin"], option["end"]) == (begin, end):
            return option
    outer = markable(item, field)
    if outer is None or begin < outer[0] or end > outer[1]:
        raise Refused(f"{begin} to {end} is not among the options of “{field.label}”.")
    return picked | {"text": words, "type": ""}


def _sentences(item: Item, field: PickField) -> dict[tuple[int, int], str]:
    version = item.document.version
    stored = version.segments.filter(kind=Segment.Kind.SENTENCE).order_by("begin")
    sentences = list(stored.values_list("begin", "end")) or segmenter.sentences(version.text)
    own = max(bisect_right([begin for begin, _ in sentences], item.begin) - 1, 0)
    near = range(max(own - field.before, 0), min(own + field.after + 1, len(sentences)))
    return {(sentences[n][0], sentences[n][1]): f"{n - own:+}" if n != own else "0" for n in near}


def _constituents(item: Item, field: PickField) -> dict[tuple[int, int], str]:
    analysis = documents.analysis_of(item.document.version)
    first, last = markable(item, field) or (0, 0)
    return {
        (each.begin, each.end): each.category
        for each in (analysis.constituents() if analysis else ())
        if first <= each.begin and each.end <= last
    }

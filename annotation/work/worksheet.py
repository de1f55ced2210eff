"""Everything that the annotator's page needs, as one JSON object."""

from bisect import bisect_right
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import Any

from annotation.items import ends, pick_options, spans
from annotation.items.words import suggestions, words_for_chains, words_of
from annotation.models import Batch, Item, Judgment, ProjectDocument
from annotation.schemes import InvalidValue, Scheme, Values
from annotation.suggestions import offering
from annotation.work import assignment, blind, cues, training
from common.translation import term, tr
from corpora.models import Segment
from corpora.segmenter.language import direction

BETWEEN_ITEMS: dict[str, Any] = {"item": None, "number": None}


def lines(document: ProjectDocument, stage: int = 0) -> Iterator[dict[str, Any]]:
    """The whole text in order: each item, and any words between items.

    Each later part of a discontinuous item is a line that `continues` it. A line names its
    item of this `stage`, if it has come so far.
    The server does the slicing, because a browser counts offsets in other units.
    """
    text = document.version.text
    paragraphs = document.version.segments.filter(kind=Segment.Kind.PARAGRAPH)
    starts = sorted(paragraphs.values_list("begin", flat=True))
    position = paragraph = 0
    for begin, end, about in [*_parts(document, stage), (len(text), len(text), BETWEEN_ITEMS)]:
        for first, last, whose in [(position, begin, BETWEEN_ITEMS), (begin, end, about)]:
            if line := text[first:last].lstrip():
                within = bisect_right(starts, last - len(line))
                yield {**whose, "text": line.rstrip(), "opens": within > paragraph}
                paragraph = within
        position = end


def _parts(document: ProjectDocument, stage: int) -> list[tuple[int, int, dict[str, Any]]]:
    parts: list[tuple[int, int, dict[str, Any]]] = []
    current = document.items.current()
    columns = ["pk", "number", "begin", "end", f"metadata__{spans.PARTS}"]
    items = current.filter(stage=0).values_list(*columns)
    later_items = dict(current.filter(stage=stage).values_list("begin", "pk")) if stage else {}
    for first_pk, number, begin, end, given in items:
        pk = later_items.get(begin, first_pk)
        if given:
            (begin, end), *later = given
            about = {"item": None, "number": number, "continues": pk}
            parts += [(first, last, about) for first, last in later]
        parts.append((begin, end, {"item": pk, "number": number}))
    return sorted(parts, key=itemgetter(0))


def of(batch: Batch) -> dict[str, Any]:
    member, document = batch.member, batch.passage.document
    project = member.project
    scheme = project.scheme.at(batch.passage.stage)
    texts = _items_by_document(batch)
    versions = [text.version for text in texts]
    items = list(chain(*texts.values()))
    shown = {
        pk: each for text, own in texts.items() for pk, each in pick_options.of(text, own).items()
    }
    judgments = blind.own_judgments(batch)
    languages = {version.language for version in versions}
    words = {text: _words(text, scheme, own) for text, own in texts.items()}
    left_out: dict[str, list[Any]] = {} if project.presets else {"presets": []}
    if len(fitting := cues.fitting(scheme, versions)) < len(scheme.cues):
        scheme = replace(scheme, cues=tuple(fitting))
    if cues.shown_in(batch, any_fits=bool(scheme.cues)):
        for text, by_item in words.items():
            for own in by_item.values():
                cues.mark_words(scheme, text.version.text, own)
    else:
        left_out["cues"] = []
    return {
        "batch": batch.pk,
        "number": member.batches.filter(pk__lte=batch.pk).count(),
        "expected": None if member.is_worker else assignment.Workload(member).expected,
        "document": _title(document, len(texts) - 1),
        "language": languages.pop() if len(languages) == 1 else "",
        "scheme": scheme.describe() | left_out,
        "unit_name": term(scheme.unit),
        "guideline": project.guideline.version,
        "lines": _with_parts(_lines_of(texts, batch.passage.stage), scheme, judgments),
        "words": dict(ChainMap(*words.values())),
        "surroundings": shown,
        "kinds": _kinds(scheme) + (["surroundings"] if shown else []),
        "takes_page": scheme.takes_page,
        "key_help": _key_help(scheme),
        "running": scheme.anaphors is not None,
        "in_lines": scheme.anaphors is None
        and not (scheme.takes_page and scheme.unit == "document"),
        "flows": len(items) == 1 and _comes_singly(scheme),
        "submitted": batch.state == Batch.State.SUBMITTED,
        "training": document.for_training,
        "suggestions": offering.shown_in(batch, judgments),
        "judgments": {
            judgment.item_id: {
                "values": _as_shown(judgment, project.scheme),
                "comment": judgment.comment,
                "flagged": judgment.flagged,
                "edit": judgment.last_edit,
                "locked": judgment.submitted_at is not None,
                "recheck": judgment.needs_recheck,
                "feedback": document.for_training and training.feedback(judgment, project.scheme),
            }
            for judgment in judgments
        },
    }


def editor(item: Item, values: Values) -> dict[str, Any]:
    """What the form needs for one item outside a batch, as when an adjudicator enters a reading."""
    scheme = item.document.project.scheme.at(item.stage)
    numbered = (line for line in lines(item.document, item.stage) if line["item"])
    return {
        "scheme": scheme.describe(),
        "numbers": {line["item"]: line["number"] for line in numbered},
        "item": item.pk,
        "words": _words(item.document, scheme, [item]).get(item.pk, []),
        "surroundings": pick_options.of(item.document, [item]).get(item.pk),
        "values": values,
    }


def _as_shown(judgment: Judgment, scheme: Scheme) -> Values:
    """A draft that was saved while a label was being renamed has the old name."""
    values = judgment.values
    with suppress(InvalidValue):  # Or one that is gone, which its annotator has to replace.
        values = values if judgment.submitted_at else scheme.clean(values)
    return scheme.parts.as_shown(values, judgment.part_order)


def _title(first: ProjectDocument, more: int) -> str:
    return tr("%(name)s and %(more)s more", name=first.name, more=more) if more else first.name


def _kinds(scheme: Scheme) -> list[str]:
    """The kinds of field whose widgets the page has to load."""
    return sorted({field.kind for field in chain(scheme.fields.values(), scheme.attributes)})


def _key_help(scheme: Scheme) -> list[str]:
    fields = [*scheme.fields.values(), *scheme.attributes]
    return sorted({f.key_help for f in fields if f.takes_page == scheme.takes_page} - {""})


def _comes_singly(scheme: Scheme) -> bool:
    """Whether a batch is a matter of seconds, so that one should follow the other."""
    return not scheme.takes_page and (scheme.anaphors is not None or scheme.passage_size == 1)


def _items_by_document(batch: Batch) -> dict[ProjectDocument, list[Item]]:
    items = Item.objects.current().filter(judgments__batch=batch).order_by("document", "number")
    first = batch.passage.document
    others = ProjectDocument.objects.select_related("version")
    documents = {first.pk: first} | others.in_bulk({i.document_id for i in items} - {first.pk})
    by_document = defaultdict(list)
    for item in items:
        item.document = documents[item.document_id]
        item.document.project = batch.member.project  # which spares looking it up again
        by_document[item.document].append(item)
    return by_document


def _lines_of(texts: dict[ProjectDocument, list[Item]], stage: int) -> list[dict[str, Any]]:
    """Several short documents follow each other, and their items are numbered through."""
    if len(texts) == 1:
        return _shown_lines(*next(iter(texts.items())), stage)
    found: list[dict[str, Any]] = []
    for document, items in texts.items():
        first, *rest = _shown_lines(document, items, stage)
        tag = document.version.language
        written = {"written": {"lang": tag, "dir": direction(tag)}}
        before = max((line["number"] or 0 for line in found), default=0)
        for line in (first | {"begins": True} if found else first, *rest):
            found.append(line | written | {"number": line["number"] and line["number"] + before})
    return found


def _with_parts(
    found: list[dict[str, Any]], scheme: Scheme, judgments: list[Judgment]
) -> list[dict[str, Any]]:
    """Such an item needs no context, and its text is sent only in the order that is shown."""
    if not scheme.parts:
        return found
    orders = {judgment.item_id: judgment.part_order for judgment in judgments}
    own = [line for line in found if line["item"] in orders]
    for line in own:
        shown = scheme.parts.shown(line["text"], orders[line["item"]])
        line["parts"] = [part._asdict() for part in shown]
        line["text"] = " ".join(f"{part.label}: {part.text}" for part in shown)
        line["begins"] = line is not own[0]
    return own


def _shown_lines(
    document: ProjectDocument, items: Iterable[Item], stage: int
) -> list[dict[str, Any]]:
    scheme, own = document.project.scheme, {item.pk for item in items}
    found = list(lines(document, stage))
    if scheme.anaphors:  # their surroundings hold the text
        return [line for line in found if line["item"] in own]
    if scheme.shows_later_text:
        return found
    while found and (found[-1]["item"] or found[-1].get("continues")) not in own:
        found.pop()
    return found


def _words(
    document: ProjectDocument, scheme: Scheme, items: list[Item]
) -> dict[int, list[dict[str, Any]]]:
    if not scheme.piecewise:
        return {}
    if scheme.on_tokens:
        found = words_for_chains(document, items)
    else:
        found = {item.pk: words_of(item, document.version) for item in items}
    if scheme.has_links:
        ends.describe(document, scheme, {item: found[item.pk] for item in items})
    suggested = suggestions(document)
    for word in chain.from_iterable(found.values()):
        if word["begin"] in suggested:
            word["begins"] = suggested[word["begin"]]
    return found

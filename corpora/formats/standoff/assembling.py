"""Sheets of the same name and text become one document, with a judgment for each sheet.

Marks of the unit's own type, such as `Sentence`, are the segments. Without them the text is cut
here, because a segment has to hold the whole of each span and link.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass

from corpora.formats import cutting
from corpora.formats.amounts import Amount, clauses_in
from corpora.formats.any_table.columns import is_gold
from corpora.formats.bundle import Bundle
from corpora.formats.sources import (
    BadInput,
    Problem,
    SourceDocument,
    SourceJudgment,
    SourceSegment,
    Span,
)
from corpora.formats.standoff import annotators, linked, spacing
from corpora.formats.standoff.record import ITEM, NOT_LABELLED, Mark, Marks, Sheet

Places = list[list[Span]]


@dataclass(frozen=True)
class _Work:
    """A sheet, with its marks sorted by what they stand for."""

    sheet: Sheet
    units: list[Mark]
    linked: dict[str, set[Span]]
    spans: list[Mark]


def documents(sheets: list[Sheet], bundle: Bundle) -> list[SourceDocument]:
    for sheet in sheets:
        _drop_blank_marks(sheet, bundle)
    spacing.restore(sheets, bundle)
    annotators.name_after_files(sheets, bundle)
    grouped: dict[tuple[str, str], list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        grouped[sheet.name, sheet.text].append(sheet)
    amount = Amount()  # now, since placing the marks cuts the texts
    for (_, text), own in grouped.items():
        amount.add_document(own[0].file, clauses_in(text))
    folders = annotators.Folders(grouped.values(), bundle)
    # Where no file marks anything, the texts are only waiting to be annotated.
    is_begun = any(sheet.marks for sheet in sheets)
    made, namesakes = [], Counter(name for name, _ in grouped)
    for (name, text), own in grouped.items():
        if is_begun and namesakes[name] > 1 and not own[1:]:
            cause = "a file of the same name has other words, so their labels are not compared"
            bundle.note(own[0].file, cause)
        syntax = next((sheet.syntax for sheet in own if sheet.syntax), None)
        made.append(SourceDocument(name, text, own[0].file, own[0].metadata, syntax=syntax))
        made[-1].language = own[0].language
        if is_begun:
            with bundle.collecting_problems():
                _add_work(made[-1], own, folders, bundle)
    return made


def _drop_blank_marks(sheet: Sheet, bundle: Bundle) -> None:
    if blank := {mark for mark in sheet.marks if mark.extent[0] == mark.extent[1]}:
        links = [link for link in sheet.links if blank.isdisjoint((link.source, link.target))]
        bundle.count(sheet.file, "spans of no width were left out", len(blank))
        lost = len(sheet.links) - len(links)
        bundle.count(sheet.file, "relations of such spans were left out", lost)
        sheet.marks, sheet.links = [mark for mark in sheet.marks if mark not in blank], links


def _add_work(
    document: SourceDocument, sheets: list[Sheet], folders: annotators.Folders, bundle: Bundle
) -> None:
    works = []
    for sheet in sheets:
        with bundle.collecting_problems():
            if sheet.marks or _is_finished(sheet, bundle):
                works.append(_sorted(sheet, bundle))
    if not works:
        return
    for kind in {kind for work in works for kind in work.linked}:
        marked = {span for work in works for span in work.linked.get(kind, ())}
        document.linked[kind] = linked.segments(kind, marked, document, bundle)
    given = {mark.parts[0]: mark.parts for work in works for mark in work.units}
    places = sorted(given.values()) or [[span] for span in _cut(document, works, bundle)]
    document.segments = [
        SourceSegment(*parts[0], metadata={"parts": [*map(list, parts)]} if parts[1:] else {})
        for parts in places
    ]
    for work in works:
        with bundle.collecting_problems():
            for position, marks in _by_segment(work, places, bundle).items():
                _label(document.segments[position], folders.whose(work.sheet), marks)


def _sorted(sheet: Sheet, bundle: Bundle) -> _Work:
    options = bundle.options
    unit = None if options.builds_scheme else options.unit.title()
    work = _Work(sheet, [], {}, [])
    parts_of: dict[str, Mark] = {}
    for mark in sheet.marks:
        if mark.name != unit or (unit == "Document" and not is_whole(mark, sheet.text)):
            if kind := linked.kind_of(mark, options):
                work.linked.setdefault(kind, set()).add(mark.extent)
                for name in mark.details:
                    bundle.count(sheet.file, f"values of {name} on {kind}s were left out")
            else:
                work.spans.append(mark)
            continue
        if options.unit == "document":  # Some formats cannot mark white space at its edges.
            mark.parts = [(0, len(sheet.text))]
        item = mark.details.pop(ITEM, None)
        first = parts_of.setdefault(item[0], mark) if item else mark
        if first is mark:
            work.units.append(mark)
        else:
            first.parts = sorted([*first.parts, *mark.parts])
    return work


def is_whole(mark: Mark, text: str) -> bool:
    return text[slice(*mark.extent)].strip() == text.strip()


def _cut(document: SourceDocument, works: list[_Work], bundle: Bundle) -> list[Span]:
    whole = [(0, len(document.text))]
    if bundle.options.builds_scheme:  # The unit is still to be chosen.
        return whole
    spans = [mark.extent for work in works for mark in work.spans]
    if bundle.options.link_ends:
        spans += [link.extent for work in works for link in work.sheet.links]
    return cutting.around(spans, document, whole, bundle)


def _by_segment(work: _Work, places: Places, bundle: Bundle) -> dict[int, Marks]:
    name, unit = work.sheet.file, bundle.options.unit
    found: dict[int, Marks] = defaultdict(lambda: Marks(name))
    positions = {parts[0]: position for position, parts in enumerate(places)}
    if not work.units:  # A file that marks no segments covers its whole text.
        unread = {_home(span, places) for span in work.sheet.unread}
        found.update((at, Marks(name)) for at in positions.values() if at not in unread)
    for mark in work.units:
        if mark.details.pop(NOT_LABELLED, None) is None or mark.details:
            found[positions[mark.parts[0]]].segment = mark
    for mark in work.spans:
        if mark.parts[1:]:
            bundle.count(name, "discontinuous spans were read whole, from first word to last")
        if (home := _home(mark.extent, places)) is None:
            begin, end = mark.extent
            cause = f"the span {begin} to {end} lies in no one {unit.title()} mark"
            bundle.problems.append(Problem(name, cause, mark.line))
        else:
            found[home].spans.append(mark)
    for link in work.sheet.links:
        if (home := _home(link.extent, places)) is not None:
            found[home].links.append(link)
        else:
            kind = f" of {link.name}" if link.name else ""
            bundle.count(name, f"relations{kind} that leave their {unit} were left out")
    return found


def _home(span: Span, places: Places) -> int | None:
    before = range(bisect_right(places, span[0], key=lambda parts: parts[0][0]))
    return next((at for at in reversed(before) if span[1] <= places[at][-1][1]), None)


def _is_finished(sheet: Sheet, bundle: Bundle) -> bool:
    """brat makes an empty file for each text, and leaves it so if there is nothing to mark."""
    if sheet.is_finished is not None:
        return sheet.is_finished
    if not bundle.options.empty_files:
        answers = {
            "Its annotator found nothing to mark": {"empty_files": "finished"},
            "They have not read the text": {"empty_files": "unread"},
        }
        raise BadInput.ask(sheet.file, "the file marks nothing in a text", answers)
    return bundle.options.empty_files == "finished"


def _label(segment: SourceSegment, who: str, marks: Marks) -> None:
    if is_gold(who) and segment.gold is None:
        segment.gold = marks
    elif is_gold(who) or who.casefold() in (j.annotator.casefold() for j in segment.judgments):
        raise BadInput.at(marks.file, f"another file also has the labels of {who} for this text")
    else:
        segment.judgments.append(SourceJudgment(who, marks))

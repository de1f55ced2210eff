"""Anyone's tables of texts, segments or labels, and Clausewise's own exports.

They are read after all other files and together, since a row may point into any of their texts.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from pathlib import PurePosixPath

from corpora.formats import limits, tables
from corpora.formats.amounts import Amount
from corpora.formats.any_table import columns, deciding, part_columns, placing
from corpora.formats.any_table.entries import NO_TEXT, Entry, entries, metadata_keys, metadata_of
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.opening import can_be_placed, open_layouts
from corpora.formats.bundle import Bundle, Format, listing
from corpora.formats.decoding import peek
from corpora.formats.sources import (
    INDEPENDENT_ITEMS,
    BadInput,
    Problem,
    SourceDocument,
    SourceFile,
    SourceJudgment,
    SourceSegment,
    Span,
)
from corpora.formats.tables import excel, headings, json_tables
from corpora.formats.tables.cells import untrimmed


def read_tables(bundle: Bundle, others: list[SourceDocument]) -> list[SourceDocument]:
    """The documents that the tables add. Rows about one of `others` are put on that."""
    opened = open_layouts(bundle)
    added: list[SourceDocument] = []
    rows: dict[str, list[Entry]] = defaultdict(list)
    of_rows, amount = [], Amount()
    for layout in opened:
        with bundle.collecting_problems():
            _check_texts(layout)
            _finish(layout, bundle)
            if _holds_documents(layout):
                added.extend(amount.admit(_texts(layout, bundle)))
            else:
                of_rows.append(layout)
        bundle.options.on_table(layout)
    texts = {document.name: document.text for document in [*others, *added]}
    for layout in of_rows:
        with bundle.collecting_problems():
            for entry in _counted(entries(layout, bundle, texts), amount):
                rows[entry.document].append(entry)
    beside = _by_name([*others, *added])
    for name, own in rows.items():
        own.sort(key=lambda row: (row.number or 0, row.order))
        with bundle.collecting_problems():
            added.extend(_add_rows(own, beside.get(name.casefold(), []), bundle))
    _check_chosen_columns(opened, bundle)
    return added


def _check_texts(layout: Layout) -> None:
    """Each different text is at least a clause, which is known before any row is built."""
    if not layout.words:
        return
    place, column = layout.tables[0].place, layout.survey.column
    texts = len({*column(layout.words).values} - {""})
    Amount().add(place, clauses=texts)
    if layout.has("document"):
        documents = len(column(layout.roles["document"]).values)
        limits.check_document_clauses(place, texts // max(documents, 1))


def _counted(rows: Iterable[Entry], amount: Amount) -> Iterator[Entry]:
    """Stops a table that is too long. Tables may share items, so only judgments add up here."""
    own = Amount()
    items: dict[str, set[Hashable]] = defaultdict(set)
    for row in rows:
        met = items[row.document]
        before = len(met)
        met.add(row.parts[0] if row.parts else row.item)
        limits.check_document_clauses(row.file, len(met))
        own.add(row.file, documents=not before, clauses=len(met) - before)
        amount.add(row.file, judgments=len(row.labels))
        yield row


def _finish(layout: Layout, bundle: Bundle) -> None:
    first = layout.tables[0]
    if empty := [table.place for table in layout.tables if not table.rows]:
        raise BadInput(Problem(place, "the table has no rows") for place in empty)
    part_columns.check(first, bundle.options, can_be_placed=can_be_placed(layout))
    if layout.words or layout.has("begin") or layout.has("number") or first.sheet:
        deciding.finish(layout)
    if not can_be_placed(layout):
        cause = (
            "no column is known to hold texts, offsets, or a document and number with labels; say "
            f"which is what among {listing([*first.headings.values()], 12)} (--column text=NAME)"
        )
        raise BadInput.at(first.place, cause, first.header_line)
    if layout.is_export and not layout.labels:
        cause = "the export has no column for any field of this project's scheme"
        if bundle.options.builds_scheme:
            cause = "a table does not hold its scheme, so the project needs that scheme first"
        raise BadInput.at(first.place, cause)
    for table in layout.tables if not layout.is_export else ():
        if kept := [key for key in metadata_keys(layout) if key in table.headings]:
            bundle.note(table.place, f"kept as metadata: {listing(kept, 12)}")


def _check_chosen_columns(opened: list[Layout], bundle: Bundle) -> None:
    for role, heading in bundle.options.columns.items() if opened else ():
        if heading and not any(
            each.is_turned or columns.chosen_keys(each.survey, role) for each in opened
        ):
            cause = f'there is no column "{heading}" to read as {role}'
            bundle.problems.append(Problem(opened[0].tables[0].place, cause))


def _holds_documents(layout: Layout) -> bool:
    """Whether each row is a whole text. Otherwise it is a segment, or labels for one."""
    if layout.labels or any(map(layout.has, ("segment", "begin", "number"))):
        return False
    texts = layout.survey.cells(layout.words)
    if layout.has("annotator") and len(set(texts)) < len(texts):
        return False
    names = [name for row in layout.survey.rows if (name := layout.cell(row, "document"))]
    return len(set(names)) == len(names)


def _texts(layout: Layout, bundle: Bundle) -> Iterator[SourceDocument]:
    keys = metadata_keys(layout)
    for table in layout.tables:
        for count, row in enumerate(table.rows, start=1):
            given = layout.cell(row, "document") or layout.cell(row, "item")
            name = given or row.cells.get("title") or row.cells.get("name")
            if text := untrimmed(layout.cell(row, "text")):
                name = name or f"{table.sheet or table.file.path.stem} {count}"
                yield SourceDocument(name, text, table.file.name, metadata_of(row, keys))
        if empty := sum(not layout.cell(row, "text") for row in table.rows):
            bundle.note(table.place, f"{NO_TEXT}: {empty:,}")


def _by_name(documents: list[SourceDocument]) -> dict[str, list[SourceDocument]]:
    """A row may call a text file by its name, with its extension and with its folders."""
    found = defaultdict(list)
    for document in documents:
        path = PurePosixPath(document.file)
        names = {document.name}
        if path.stem == document.name:
            tails = [PurePosixPath(*path.parts[at:]) for at in range(len(path.parts))]
            names |= {str(name) for tail in tails for name in (tail, tail.with_suffix(""))}
        for name in {name.casefold() for name in names}:
            found[name].append(document)
    return found


def _add_rows(
    rows: list[Entry], beside: list[SourceDocument], bundle: Bundle
) -> list[SourceDocument]:
    """Put the rows on their document, and return it unless it is one of those beside them."""
    first = rows[0]
    if len(beside) > 1:
        files = listing([document.file for document in beside])
        raise BadInput([first.problem(f"several texts are called “{first.document}” ({files})")])
    if beside and placing.place_in(beside[0].text, {}, rows, bundle):
        _fill(beside[0], rows, bundle)
        return []
    document = SourceDocument(first.document, first.whole_text, first.file)
    known = None if first.whole_text else bundle.options.find_document(first.document)
    if known and placing.place_in(known.text, known.spans, rows, bundle):
        document.name, document.text = known.name, known.text
    elif not (document.text and placing.place_in(document.text, {}, rows, bundle)):
        document.text = placing.text_from(rows, bundle)
        if first.stands_alone:
            document.metadata[INDEPENDENT_ITEMS] = "yes"
    _fill(document, rows, bundle)
    return [document]


def _fill(document: SourceDocument, rows: list[Entry], bundle: Bundle) -> None:
    rows = [row for row in rows if row.parts]
    shared = _shared_metadata(rows)
    document.metadata |= shared
    segments: dict[Span, SourceSegment] = {(s.begin, s.end): s for s in document.segments or ()}
    for row in rows:
        segment = segments.setdefault(row.parts[0], SourceSegment(*row.parts[0], row.line))
        segment.metadata |= {key: cell for key, cell in row.metadata.items() if key not in shared}
        segment.in_agreement &= row.in_agreement
        if row.parts[1:]:
            segment.metadata["parts"] = [list(part) for part in row.parts]
    order = {span: position for position, span in enumerate(sorted(segments), start=1)}
    positions = {row.name: order[row.parts[0]] for row in rows}
    for row in rows:
        for annotator, values in row.labels.items():
            values.positions = positions
            segment = segments[row.parts[0]]
            if not _label(segment, SourceJudgment(annotator, values, values.confidence)):
                number = row.number or order[row.parts[0]]
                place = f"{bundle.options.unit} {number} of “{document.name}”"
                bundle.problems.append(row.problem(f"{place} is labelled twice by {annotator}"))
    document.segments = [segments[span] for span in order]


def _shared_metadata(rows: list[Entry]) -> dict[str, str]:
    """A column describes the document if it never says two things about it."""
    cells = defaultdict(set)
    for row in rows:
        for key, cell in row.metadata.items():
            cells[key].add(cell)
    return {key: found.pop() for key, found in cells.items() if len(found) == 1}


def _label(segment: SourceSegment, judgment: SourceJudgment) -> bool:
    """Add the labels, unless the segment has others from that annotator."""
    if columns.is_gold(judgment.annotator):
        earlier, segment.gold = segment.gold, judgment.values
        return earlier in (None, judgment.values)
    name = judgment.annotator.casefold()
    if given := [other.values for other in segment.judgments if other.annotator.casefold() == name]:
        return given == [judgment.values]
    segment.judgments.append(judgment)
    return True


def _postpone(file: SourceFile, bundle: Bundle) -> list[SourceDocument]:
    bundle.postponed.append(file)
    return []


def _is_export(file: SourceFile, bundle: Bundle) -> bool:
    if file.suffix in json_tables.SUFFIXES and '"document"' not in peek(file):
        return False  # Other formats' JSON can be large, and need not be made into a table.
    return tables.has_header(file, bundle, headings.EXPORT.issubset)


def _is_table(file: SourceFile, bundle: Bundle) -> bool:
    if file.suffix == ".txt":  # Excel saves tables so, but it takes a clear header to tell.
        return tables.has_header(file, bundle, _is_clear_header)
    return file.suffix in (*tables.SUFFIXES, *json_tables.SUFFIXES) or excel.is_workbook(file)


def _is_clear_header(keys: list[str]) -> bool:
    return bool({"document", "id"} & set(keys) and {"text", "begin", "number"} & set(keys))


EXPORT = Format("a Clausewise export", _is_export, _postpone)
FORMAT = Format("a table (CSV, Excel, JSON)", _is_table, _postpone)

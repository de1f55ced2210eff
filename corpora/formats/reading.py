"""Reads a set of files: unpacks them, hands each to its format, and names the documents."""

from collections.abc import Iterable

from corpora.formats import (
    any_table,
    clause_lines,
    label_studio,
    languages,
    pdf,
    plain_text,
    situation_entities,
    tables,
    web_page,
    wikigenerics,
    word,
)
from corpora.formats.amounts import Amount
from corpora.formats.archives import unpack
from corpora.formats.bundle import Bundle, ReadOptions, listing
from corpora.formats.decoding import peek
from corpora.formats.metadata import apply_metadata, is_metadata, known_documents
from corpora.formats.names import document_names
from corpora.formats.sources import BadInput, Problem, Reading, SourceDocument, SourceFile
from corpora.formats.standoff import disrpt
from corpora.formats.standoff import reading as standoff
from corpora.formats.treebanks import conll2012, conllu, penn
from corpora.formats.treebanks.merging import merged

# A file goes to the first format that recognises it. Plain text is last, because formats with
# stand-off annotation take their texts first.
FORMATS = (
    situation_entities.FORMAT,
    any_table.EXPORT,
    label_studio.FORMAT,
    word.FORMAT,
    web_page.FORMAT,
    pdf.FORMAT,
    conllu.FORMAT,
    conll2012.FORMAT,
    penn.FORMAT,
    clause_lines.FORMAT,
    wikigenerics.FORMAT,
    any_table.FORMAT,
    plain_text.FORMAT,
)
CHAINS_SCHEME = "coreference"


class PartlyRead(BadInput):
    """Has the documents as far as they were read, so that their labels can be checked too."""

    def __init__(self, problems: Iterable[Problem], documents: list[SourceDocument]) -> None:
        super().__init__(problems)
        self.documents = documents


def read(
    files: Iterable[SourceFile],
    *,
    metadata: SourceFile | None = None,
    options: ReadOptions | None = None,
) -> Reading:
    """The documents of these files in order, or `BadInput` with every problem in them."""
    given = list(files)
    problems: list[Problem] = []
    bundle = Bundle(unpack(given, problems), problems, options)
    if metadata:  # It may lie in the folder too.
        bundle.claim(lambda file: file.size == metadata.size and file.data == metadata.data)
    documents, scheme = _read_documents(bundle)
    from_files = list(documents)
    documents += any_table.read_tables(bundle, from_files)
    if bundle.postponed:  # Tables also add to the other files' documents, so all are counted anew.
        documents = list(Amount().admit(documents))
    _add_metadata(documents, metadata, bundle)
    _pass_over_unknown_files(bundle)
    try:
        bundle.raise_problems()
    except BadInput as error:
        raise PartlyRead(error.problems, documents) from None
    if not documents:
        place = listing([file.path.parts[0] for file in given if file.path.parts]) or "the import"
        raise BadInput.at(place, f"there is no document to import as {_known_formats()}")
    _note_texts_without_annotations(from_files, bundle)
    _name(from_files)
    languages.settle(documents, bundle)
    # Files go by name, and the documents of one file stay as it has them.
    first = {document.file: document.name for document in reversed(documents)}
    documents.sort(key=lambda document: first[document.file])
    return Reading(documents, bundle.notes, scheme)


def _read_documents(bundle: Bundle) -> tuple[list[SourceDocument], str | None]:
    amount = Amount()
    documents = list(amount.admit(standoff.read_documents(bundle, _has_own_labels)))
    has_discourse = any(document.file.endswith(disrpt.SUFFIX) for document in documents)
    scheme = None
    for file_format in FORMATS:
        files = bundle.claim_by(file_format.recognises)
        for file in files:
            with bundle.collecting_problems():
                documents.extend(amount.admit(file_format.read(file, bundle)))
            if file_format not in (any_table.EXPORT, any_table.FORMAT):  # Those are read later.
                bundle.forget(file)
        if files and file_format.scheme:
            scheme = scheme or file_format.scheme
            if scheme != file_format.scheme:
                cause = f"it has {file_format.scheme} labels and others {scheme}; import them apart"
                bundle.problems.append(Problem(files[0].name, cause))
    if not has_discourse and any(
        chains.entities for document in documents for chains in document.chains
    ):
        scheme = scheme or CHAINS_SCHEME
    return merged(documents), scheme


def _has_own_labels(bundle: Bundle) -> bool:
    """A parse without chains will do for a given scheme, but suggests none."""
    aside, files = bundle.aside(), bundle.unclaimed
    parses = (file for file in files if conllu.FORMAT.recognises(file, aside))
    if any(not bundle.options.builds_scheme or "Entity=" in peek(file) for file in parses):
        return True
    rivals = [conll2012.FORMAT, *(each for each in FORMATS if each.scheme)]
    return any(each.recognises(file, aside) for each in rivals for file in files)


def _add_metadata(
    documents: list[SourceDocument], given: SourceFile | None, bundle: Bundle
) -> None:
    """Later tables win: those in deeper folders, then the one that was given."""
    for table in sorted(bundle.claim_by(is_metadata), key=lambda file: len(file.path.parts)):
        folder = table.name.removesuffix(table.path.name)
        beside = [document for document in documents if document.file.startswith(folder)]
        with bundle.collecting_problems():
            known = [] if beside else known_documents(table, documents, bundle)
            documents += known
            apply_metadata(table, beside or documents, bundle)
    if given:
        with bundle.collecting_problems():
            apply_metadata(given, documents, bundle)


def _pass_over_unknown_files(bundle: Bundle) -> None:
    for file in bundle.unclaimed:
        with bundle.collecting_problems():
            given_directly = "/" not in file.name
            if given_directly or file.suffix in tables.SUFFIXES:
                # An empty or binary file is broken, which says more than "unknown".
                bundle.aside().decode(file)
            if given_directly:
                raise BadInput.at(file.name, f"the file is not recognised as {_known_formats()}")
            bundle.note(file.name, "skipped, because the format is not known")


def _known_formats() -> str:
    *others, last = *standoff.NAMES, *(file_format.name for file_format in FORMATS)
    return f"{', '.join(others)} or {last}"


def _note_texts_without_annotations(documents: list[SourceDocument], bundle: Bundle) -> None:
    """Among annotated documents, a bare text is often a README or has lost its XML."""
    bare = [document for document in documents if document.segments is None and not document.syntax]
    if len(bare) < len(documents):
        for document in bare:
            bundle.note(document.file, "read as plain text, with no annotations")


def _name(documents: list[SourceDocument]) -> None:
    """Documents from files need names that tell them apart. A table gives its own."""
    for document, name in zip(documents, document_names(documents), strict=True):
        document.name = name

"""Cut a source document into segments, and store it with its syntax."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from common.bulk import insert_rows
from corpora import clauses, segmenter
from corpora.formats import SourceDocument, SourceSegment
from corpora.formats.sources import Constituent, Syntax, Token
from corpora.formats.treebanks.merging import fuller
from corpora.models import Corpus, Document, Parse, Segment
from corpora.segmenter.language import is_english
from corpora.syntax import Analysis, parser

TOKENS_ONLY = "tokens only"
NOT_ENGLISH = "not English"
ON_GIVEN_TOKENS = ", on imported tokens"


@dataclass(frozen=True)
class Cut:
    """A document's segments by kind, with the segmenter's note if it has one."""

    segments: dict[str, list[SourceSegment]]
    note: str | None = None

    def rows(self) -> list[tuple[str, int, int]]:
        """The kind, begin and end of those that are stored."""
        kinds = Segment.Kind.values
        return [(k, each.begin, each.end) for k in kinds for each in self.segments.get(k, ())]


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def cut(source: SourceDocument, unit: str, model: clauses.Model | None = None) -> Cut:
    """Find the segments that a scheme on `unit` needs. Ready-made ones stand for that unit."""
    found = {unit: [], "paragraph": segmenter.paragraphs(source.text)}
    note = None
    if unit == "clause" and source.segments is None and unit not in source.linked:
        result = clauses.find(source, model)
        found |= {"sentence": result.sentences, "clause": result.clauses}
        note = result.note
    elif source.syntax:
        found["sentence"] = [segmenter.Span(*span) for span in source.syntax.sentences]
        found["document"] = [segmenter.Span(0, len(source.text))]
    elif source.segments is None or unit == "document":
        found["sentence"] = segmenter.sentences(source.text, source.language)
        found["document"] = [segmenter.Span(0, len(source.text))]
    found |= {kind: [segmenter.Span(*span) for span in own] for kind, own in source.linked.items()}
    segments = {kind: [SourceSegment(*span) for span in spans] for kind, spans in found.items()}
    if source.segments is not None:
        segments[unit] = list(source.segments)
    return Cut(segments, note)


@transaction.atomic
def store(corpus: Corpus, sources: Sequence[SourceDocument]) -> list[Document]:
    """Without their segments, which may be too many for one transaction."""
    made = Document.objects.bulk_create(
        Document(
            corpus=corpus,
            name=source.name,
            text=source.text,
            checksum=checksum(source.text),
            metadata=source.metadata,
            language=source.language,
        )
        for source in sources
    )
    for document, source in zip(made, sources, strict=True):
        if source.syntax:
            store_syntax(document, source.syntax)
    return made


def store_syntax(document: Document, syntax: Syntax) -> None:
    """Tokens and constituents become JSON lists. The sentences are the document's segments."""
    Parse.objects.create(
        document=document,
        source=syntax.source if syntax.is_parsed or not syntax.tokens else TOKENS_ONLY,
        tokens=syntax.tokens,
        constituents=syntax.constituents,
    )


@transaction.atomic
def adopt_syntax(document: Document, given: Syntax) -> bool:
    """Take a file's tokens, sentences and parse where they say more. Returns whether they did."""
    present = stored_syntax(document)
    if present and present.source.startswith(parser.SOURCE):  # A file's word beats a guess.
        if not given.is_parsed and present.source.endswith(ON_GIVEN_TOKENS):
            return False
        present = None
    best = fuller(present, given)
    if best is None or best is present:
        return False
    Parse.objects.filter(document=document).delete()
    document.segments.filter(kind=Segment.Kind.SENTENCE).delete()
    same = {"document_id": document.pk, "kind": Segment.Kind.SENTENCE.value}
    insert_rows(Segment, ["begin", "end"], best.sentences, **same)
    store_syntax(document, best)
    return True


def given_syntax(document: Document) -> Syntax | None:
    """The stored tokens and sentences, if they came with a file."""
    syntax = stored_syntax(document)
    is_made = syntax and syntax.source.startswith(parser.SOURCE)
    return None if syntax and is_made and not syntax.source.endswith(ON_GIVEN_TOKENS) else syntax


def forget_parse(document: Document, *, even_if_made: bool) -> None:
    """Let the parser look again, after a change of language. What a file gave stays."""
    ours = Q(source=NOT_ENGLISH)
    if even_if_made:
        ours |= Q(source__startswith=parser.SOURCE)
    stored = Parse.objects.filter(ours, document=document)
    if given := given_syntax(document):
        bare = [Token(*each[:2], form=each.form, continues=each.continues) for each in given.tokens]
        stored.update(
            source=TOKENS_ONLY, tokens=given.tokens if given.source == NOT_ENGLISH else bare
        )
    else:
        stored.delete()


def unparsed() -> QuerySet[Document]:
    return Document.objects.filter(Q(parse=None) | Q(parse__source=TOKENS_ONLY))


def parse(document_id: int) -> None:
    """Give a document spaCy's parse, unless it has one or is gone. Imported tokens are kept.

    A text in another language is marked as such, so that it is not tried again.
    """
    document = unparsed().filter(pk=document_id).first()
    if document is None:
        return
    given = stored_syntax(document)
    syntax = _parsed(document, given.tokens if given else [])
    if given:
        waiting = Parse.objects.filter(document=document, source=TOKENS_ONLY)
        waiting.update(source=syntax.source, tokens=syntax.tokens)
    else:
        with suppress(IntegrityError), transaction.atomic():  # another process was faster
            store_syntax(document, syntax)


def _parsed(document: Document, tokens: list[Token]) -> Syntax:
    text = document.text
    if not is_english(text, document.language):
        return Syntax(NOT_ENGLISH, tokens=tokens)
    if tokens:
        syntax = parser.parse_tokens(text, _sentences(document), tokens)
        return replace(syntax, source=syntax.source + ON_GIVEN_TOKENS)
    stretches = _sentences(document) or [(begin, end) for begin, end in segmenter.paragraphs(text)]
    return parser.parse(text, stretches)


def analysis_of(document: Document) -> Analysis | None:
    syntax = syntax_of(document)
    return Analysis(syntax, document.text) if syntax else None


def syntax_of(document: Document) -> Syntax | None:
    """The document's parse. Bare tokens are none."""
    syntax = stored_syntax(document)
    return syntax if syntax and syntax.is_parsed else None


def stored_syntax(document: Document) -> Syntax | None:
    """The document's tokens and sentences, parsed or not."""
    stored = Parse.objects.filter(document=document).first()
    if stored is None or not stored.tokens:
        return None
    return Syntax(
        stored.source,
        _sentences(document),
        [Token(*token) for token in stored.tokens],
        [Constituent(*constituent) for constituent in stored.constituents],
    )


def _sentences(document: Document) -> list[tuple[int, int]]:
    sentences = document.segments.filter(kind=Segment.Kind.SENTENCE).order_by("begin")
    return list(sentences.values_list("begin", "end"))

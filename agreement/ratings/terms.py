"""Which words get marked: §V.B and §V.C of the paper. One annotator's span makes a word marked."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import stdev

from agreement.ratings import frequencies
from agreement.ratings.analysis import Z_95, Analysis, Column, Row, mean, percentage
from agreement.ratings.sample import JudgedItem, Sample, by_document
from annotation.schemes.kinds import SpansField
from corpora.documents import stored_syntax
from corpora.formats.sources import Token

# The classes of Table IV and two more, each with its Penn tags and its universal ones.
CLASSES = {
    "noun": ("NN NNS", "NOUN"),
    "proper noun": ("NNP NNPS", "PROPN"),
    "pronoun": ("PRP PRP$ WP WP$", "PRON"),
    "adjective": ("JJ JJR JJS", "ADJ"),
    "adverb": ("RB RBR RBS WRB", "ADV"),
    "determiner": ("DT WDT", "DET"),
    "predeterminer": ("PDT", ""),
    "verb": ("VB VBD VBG VBN VBP VBZ MD", "VERB AUX"),
    "particle": ("RP", "PART"),
    "possessive ending": ("POS", ""),
    "symbol": ("SYM $ #", "SYM"),
    "preposition": ("IN TO", "ADP"),
    "existential there": ("EX", ""),
    "conjunction": ("CC", "CCONJ SCONJ"),
    "number": ("CD", "NUM"),
    "interjection": ("UH", "INTJ"),
}
BY_PENN_TAG = {tag: name for name, (tags, _) in CLASSES.items() for tag in tags.split()}
BY_UPOS = {tag: name for name, (_, tags) in CLASSES.items() for tag in tags.split()}


def tf_idf(sample: Sample, field: SpansField) -> Analysis | None:
    passages = _words_by_passage(sample, field)
    if not passages:
        return None
    table = frequencies.uploaded(sample.project) or frequencies.of_corpus(sample.project)
    scores: dict[bool, list[float]] = {True: [], False: []}
    for words in passages:
        tf = Counter(word for word, _ in words)
        for word, marked in words:
            idf = math.log((table.documents + 1) / (table.counts.get(word, 0) + 1))
            scores[marked].append(tf[word] * idf)
    caption = (
        f"{field.label}: the mean tf-idf of words that anyone marked, and of the rest. tf is the "
        "count in the passage, and idf is ln((N + 1) / (df + 1)), with N = "
        f"{table.documents:,} from {table.file_name or 'the documents of this project'}."
    )
    columns = [
        Column("n", "Words"),
        Column("mean", "Mean tf-idf", 3),
        Column("error", "± (95%)", 3),
    ]
    rows = [_score_row("marked", scores[True]), _score_row("unmarked", scores[False])]
    return Analysis(f"{field.name}-tf-idf", caption, "Kind", columns, rows)


def parts_of_speech(sample: Sample, field: SpansField) -> Analysis:
    """Table IV. It has no rows without a parse."""
    items, parsed = by_document(sample.with_spans(field)), 0
    words: Counter[str] = Counter()
    marked: Counter[str] = Counter()
    for document in sample.project.documents.filter(pk__in=items).select_related("version"):
        syntax = stored_syntax(document.version)
        if syntax and any(token.upos or token.tag for token in syntax.tokens):
            parsed += 1
            for item, token in _tokens_in(items[document.pk], syntax.tokens):
                if name := BY_PENN_TAG.get(token.tag) or BY_UPOS.get(token.upos):
                    words[name] += 1
                    marked[name] += item.is_marked(field, token.begin, token.end)
    rows = [
        Row(name, [words[name], marked[name], percentage(marked[name], words[name])])
        for name in sorted(words, key=lambda name: (-marked[name] / words[name], name))
    ]
    caption = f"{field.label}: the share of each part of speech that anyone marked."
    if parsed < len(items):
        caption += f" Only {parsed:,} of the {len(items):,} judged documents have a parse."
    columns = [Column("n", "Words"), Column("marked", "Marked"), Column("percent", "% marked", 1)]
    return Analysis(f"{field.name}-parts-of-speech", caption, "Part of speech", columns, rows)


def _words_by_passage(sample: Sample, field: SpansField) -> list[list[tuple[str, bool]]]:
    items = by_document(sample.with_spans(field))
    passages: dict[int, list[tuple[str, bool]]] = defaultdict(list)
    texts = sample.project.documents.filter(pk__in=items).values_list("pk", "version__text")
    for document, text in texts.order_by("pk").iterator(50):
        for item in items[document]:
            passages[item.passage] += [
                (word, item.is_marked(field, first, last))
                for begin, end in item.parts
                for word, first, last in frequencies.words_in(text[begin:end], begin)
            ]
    return list(passages.values())


def _score_row(name: str, scores: Sequence[float]) -> Row:
    error = Z_95 * stdev(scores) / math.sqrt(len(scores)) if len(scores) > 1 else None
    return Row(name, [len(scores), mean(scores), error])


def _tokens_in(
    items: Sequence[JudgedItem], tokens: Sequence[Token]
) -> Iterator[tuple[JudgedItem, Token]]:
    begins = [token.begin for token in tokens]
    for item in items:
        for begin, end in item.parts:
            inside = tokens[bisect_left(begins, begin) : bisect_left(begins, end)]
            yield from ((item, token) for token in inside)

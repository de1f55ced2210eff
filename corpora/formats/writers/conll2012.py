"""CoNLL-2012 in its twelve columns, as the reference scorer reads it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from corpora.formats.treebanks.conll2012 import HEADER_KEY, plain_header, title
from corpora.formats.writers.base import Corpus, CorpusWriter
from corpora.formats.writers.chain_files import ChainFile, brackets, chain_files
from corpora.formats.writers.words import Words
from corpora.formats.writers.zips import Entry, zipped

# The frameset, the word sense, the speaker and named entities.
NOT_STORED = ("-", "-", "-", "*")


def _entries(corpus: Corpus) -> Iterator[Entry]:
    for file in chain_files(corpus):
        yield f"{file.path}.conll", ["\n".join(_lines(file)).encode()]


def _lines(file: ChainFile) -> Iterator[str]:
    document, words = file.document, file.words
    header = " ".join(document.metadata.get(HEADER_KEY, plain_header(document.name)).split())
    name, part = title(header)
    cells = brackets(file.mentions, lambda mention: str(mention[0]), str)
    trees = _tree_pieces(words)
    yield f"#begin document {header}"
    for sentence in words.sentences:
        for number, at in enumerate(sentence):
            token = words.tokens[at]
            place = (_unspaced(name), str(part), str(number))
            syntax = (_unspaced(token.tag), trees.get(at, "-"), _unspaced(token.lemma))
            mentions = "|".join(cells.get(at, "-"))
            yield "\t".join([*place, words.form(at), *syntax, *NOT_STORED, mentions])
        yield ""
    yield "#end document\n"


def _unspaced(cell: str) -> str:
    return re.sub(r"\s", "_", cell) or "-"


def _tree_pieces(words: Words) -> dict[int, str]:
    if not words.constituents:
        return {}
    phrases = [("TOP", sentence) for sentence in words.sentences]
    phrases += [(each.label, words.within(each[:2])) for each in words.constituents]
    opens, closes = defaultdict[int, str](str), Counter[int]()
    for label, own in phrases:
        opens[own[0]] += f"({label}"
        closes[own[-1]] += 1
    return {at: f"{opens[at]}*{')' * closes[at]}" for at in range(len(words.tokens))}


WRITER = CorpusWriter("CoNLL-2012", lambda corpus: zipped(_entries(corpus)), of_chains=True)

"""What writers take. Each gives its file piece by piece, so that memory stays bounded."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any

from corpora.formats.sources import SourceDocument

ROWS_PER_PIECE = 2000
CHARACTERS_PER_PIECE = 2_000_000

Shape = type | list["Shape"] | dict[str, "Shape"]
"""What a column holds: `str`, `int`, `float` or `bool`, a list of one shape, or an object."""


class Unwritable(Exception):
    """The format cannot hold the data. The message is a sentence for the user."""


@dataclass(frozen=True)
class Records:
    """A cell that lists objects, such as spans, as JSON. They have no other keys than `keys`.

    Without `keys`, the cell is an object of several such lists, as chains are.
    """

    keys: tuple[str, ...]
    text: str

    def objects(self) -> Any:
        given = json.loads(self.text)
        return [dict.fromkeys(self.keys) | each for each in given] if self.keys else given


@dataclass(frozen=True)
class Joined:
    """Rows that are each made of two runs of cells, such as an item's and a judgment's.

    Many rows share a run. Encoding it once makes a CSV export a fifth faster.
    """

    pairs: Iterable[tuple[tuple[Any, ...], tuple[Any, ...]]]

    def __iter__(self) -> Iterator[Sequence[Any]]:
        return (left + right for left, right in self.pairs)


@dataclass(frozen=True)
class Table:
    """A cell is text, a number, a truth value, a sequence of labels, `Records`, or None.

    `shapes` has the columns that hold anything but text.
    """

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    shapes: Mapping[str, Shape] = field(default_factory=dict)


@dataclass(frozen=True)
class Dataset:
    """A table whose rows are kept apart in `parts`, with the files `beside` it, by name.

    Its card has `about` in the header. `card` gives the Markdown, from each part's number of rows.
    """

    table: Table
    parts: Sequence[str]
    part_of: Callable[[Sequence[Any]], str]
    about: Mapping[str, Any]
    card: Callable[[Mapping[str, int]], str]
    beside: Mapping[str, str]


@dataclass(frozen=True)
class Links:
    """A field of relations, `between` the spans of a field, or clauses, or sentences."""

    between: str
    attributes: Mapping[str, type]
    undirected: Collection[str] = ()  # Labels, with "" for a link that has none.


@dataclass(frozen=True)
class Corpus:
    """Whole texts with their labels. `note` tells the user what a format had to change.

    `spans` has the fields that hold spans, each with its attributes, and `fields` the others.
    `choices` has the values that a `FIELD` or `FIELD.ATTRIBUTE` can take.
    `spellings` has those of them that are written otherwise than they are named.
    `chains` names the field of chains, for a format that is made for them.
    """

    documents: Iterable[SourceDocument]
    unit: str = "clause"
    fields: Mapping[str, type] = field(default_factory=dict)
    note: Callable[[str], None] = lambda message: None
    spans: Mapping[str, Mapping[str, type]] = field(default_factory=dict)
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    chains: str = ""
    links: Mapping[str, Links] = field(default_factory=dict)
    spellings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class TableWriter:
    title: str
    extension: str
    content_type: str
    write: Callable[[Table], Iterator[bytes]]


@dataclass(frozen=True)
class DatasetWriter:
    title: str
    write: Callable[[Dataset], Iterator[bytes]]
    extension: str = "zip"
    content_type: str = "application/zip"


@dataclass(frozen=True)
class CorpusWriter:
    """A format with fixed `labels`, by field, holds no others, and `needs` some of those fields.

    A format `of_chains` holds one field of chains and nothing else. No other holds chains.
    One `of_spans` holds spans and nothing else. One `on_words` has a line for each word.
    One `of_clauses` says where they begin, and holds no labels.
    """

    title: str
    write: Callable[[Corpus], Iterator[bytes]]
    labels: Mapping[str, Collection[str]] = field(default_factory=dict)
    needs: Sequence[str] = ()
    of_chains: bool = False
    of_spans: bool = False
    of_clauses: bool = False
    on_words: bool = False
    extension: str = "zip"
    content_type: str = "application/zip"


Writer = TableWriter | DatasetWriter | CorpusWriter


def pieces(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    remaining = iter(rows)
    while piece := list(islice(remaining, ROWS_PER_PIECE)):
        yield piece


def light_pieces(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    """Pieces that are bounded in their text too, since one row can hold a whole document."""
    piece, size = [], 0
    for row in rows:
        piece.append(row)
        size += sum(len(cell) for cell in row if type(cell) is str)
        if len(piece) >= ROWS_PER_PIECE or size >= CHARACTERS_PER_PIECE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def lines(
    piece: Sequence[Sequence[Any]], encode: Callable[[Any], str], separator: str
) -> Iterator[str]:
    """Each row's cells, encoded and joined."""
    columns = [_encoded(column, encode) for column in zip(*piece, strict=True)]
    return map(separator.join, zip(*columns, strict=True))


def _encoded(column: tuple[Any, ...], encode: Callable[[Any], str]) -> Iterable[str]:
    """Cells repeat, so each distinct one is encoded once. Most of an export's time goes here."""
    if column.count(column[0]) == len(column):
        return [encode(column[0])] * len(column)
    return map(encode if isinstance(column[0], list) else cache(encode), column)

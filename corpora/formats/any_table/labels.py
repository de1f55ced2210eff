"""Which cells hold the same label, the same text or the same id."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from corpora.formats.tables.cells import NUMBER

MISSING_MARKS = ("NA", "N/A", "#N/A", "<NA>", "NaN", "NULL")
FAILED_FORMULA = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL)!|NAME\?)")
SEPARATOR = re.compile(r"[+#;|,]")
# A list as JSON, Python or Label Studio writes it.
LIST = re.compile(r'(?:\{"choices": ?)?\[(.*)\]\}?', re.DOTALL)
SPANS = re.compile(r'\[\s*[\[{]|\{"mentions"')
INNER_GAP = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=[^\W\d_])|(?<=[^\W\d_]{2})\.$")
TYPOGRAPHY = str.maketrans("‘’‚`´“”„«»–—−", "'''''\"\"\"\"\"---")


def tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).replace("\u200b", "").split())


def pieces(cell: str) -> list[str]:
    """The labels of a cell that holds several. `c++` and `#law` are one each."""
    if listed := LIST.fullmatch(cell):
        return [label for each in listed[1].split(",") if (label := each.strip(" '\"\r\n"))]
    found = [piece.strip() for piece in SEPARATOR.split(cell)]
    return found if all(found) else [cell]


@lru_cache(maxsize=10_000)
def label_key(cell: str, values: str | None = None) -> str:
    """The same for `Yes` and `yes`, for `+1` and `1.0`, and for `a#b` and `b, a`.

    With `values` "text", only letter case and spaces are ignored. With "sets", `1,2` is two labels.
    """
    key = tidy(cell).casefold().replace("\N{MINUS SIGN}", "-")
    if cell != "#N/A" and FAILED_FORMULA.fullmatch(cell):  # `--missing` decides about that one.
        return ""
    if values == "text" or SPANS.match(key):
        return key
    is_number = values != "sets" and NUMBER.fullmatch(key)
    return "+".join(sorted(map(_one_label, [key] if is_number else pieces(key))))


def _one_label(key: str) -> str:
    if NUMBER.fullmatch(key):
        return f"{Decimal(key.replace(',', '.')).normalize() + 0:f}"
    return INNER_GAP.sub("", key)


def missing_keys(marks: Sequence[str] | None) -> frozenset[str]:
    return frozenset({"", *map(label_key, MISSING_MARKS if marks is None else marks)})


@lru_cache(maxsize=1000)
def name_key(name: str) -> str:
    """The same for `Anna`, `anna` and `anna.`."""
    return tidy(name).casefold().rstrip(".")


@lru_cache(maxsize=1000)
def text_key(text: str) -> str:
    """The same after a spreadsheet or word processor has changed quotation marks and spaces."""
    return tidy(text.translate(TYPOGRAPHY))


def is_same_text(one: str, other: str) -> bool:
    """Under one id, letter case and punctuation do not make another text."""
    return one == other or _letters(one) == _letters(other)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", tidy(text).casefold())


def item_id(cell: str) -> str:
    """An id is text, but for the `.0` that pandas adds to whole numbers and a failed formula."""
    if cell.isascii() and cell.isalnum():  # as most are, and a table can have a million
        return cell
    text = tidy(cell)
    if FAILED_FORMULA.fullmatch(text):
        return ""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text

"""In how many documents each word occurs: in the project's corpus, or in a lead's own table."""

from collections import Counter
from collections.abc import Iterator

from django.db import transaction

from agreement.models import FrequencyTable
from annotation.models import Project
from common.errors import Refused
from common.hints import without_options
from common.text import storable
from corpora import segmenter
from corpora.formats import BadInput, SourceFile, tables
from corpora.formats.bundle import Bundle
from corpora.formats.limits import MEGABYTE

MAX_BYTES = 20 * MEGABYTE
MAX_DIGITS = 12
WORD = ("word", "term")
FREQUENCY = ("document_frequency", "df", "documents")


def words_in(text: str, offset: int = 0) -> Iterator[tuple[str, int, int]]:
    """Each token that is not punctuation, in lower case, with its place."""
    for begin, end in segmenter.tokens(text):
        if any(map(str.isalnum, word := text[begin:end])):
            yield word.lower(), offset + begin, offset + end


def uploaded(project: Project) -> FrequencyTable | None:
    return FrequencyTable.objects.filter(project=project).first()


def of_corpus(project: Project) -> FrequencyTable:
    texts = project.documents.in_corpus().values_list("version__text", flat=True)
    counts: Counter[str] = Counter()
    for text in texts.iterator(50):
        counts.update({word for word, _, _ in words_in(text)})
    return FrequencyTable(documents=texts.count(), counts=counts)


def store(project: Project, file: SourceFile, documents: str) -> FrequencyTable:
    """`documents` is the size of the corpus that the table was counted in, as typed."""
    total = _whole_number(documents)
    if not total:
        raise Refused("Say how many documents the table was counted in, as a whole number.")
    counts = _read(file)
    if (largest := max(counts.values())) > total:
        raise Refused(f"The table has a word in {largest:,} documents, so {total:,} is too few.")
    fields = {"file_name": storable(file.name), "documents": total, "counts": counts}
    with transaction.atomic():
        return FrequencyTable.objects.update_or_create(project=project, defaults=fields)[0]


def remove(project: Project) -> None:
    FrequencyTable.objects.filter(project=project).delete()


def _read(file: SourceFile) -> dict[str, int]:
    table = _table(file)
    word, frequency = (next(k for k in keys if k in table.headings) for keys in (WORD, FREQUENCY))
    counts: dict[str, int] = {}
    for row in table.rows:
        if (count := _whole_number(row.cells[frequency])) is None:
            raise Refused(f"{file.name}, line {row.line}: the frequency is not a whole number.")
        # “The” and “the” share documents, so their counts cannot be added.
        key = storable(row.cells[word].strip().lower())
        counts[key] = max(count, counts.get(key, 0))
    if not counts:
        raise Refused(f"{file.name} has no words below its header.")
    return counts


def _table(file: SourceFile) -> tables.Table:
    if len(file.data) > MAX_BYTES:
        raise Refused(f"The table is over {MAX_BYTES // MEGABYTE} MB. Leave out its rarest words.")
    bundle, needs = Bundle(), "the columns “word” and “document frequency”"
    try:
        table = tables.read_table(file, bundle, _is_header, needs)
    except BadInput as error:
        raise Refused(f"{without_options(str(error.problems[0]))}.") from error
    if bundle.problems:
        raise Refused(f"{bundle.problems[0]}.")
    return table


def _is_header(keys: list[str]) -> bool:
    return all(set(names) & set(keys) for names in (WORD, FREQUENCY))


def _whole_number(text: str) -> int | None:
    digits = text.strip()
    return int(digits) if digits.isdecimal() and len(digits) <= MAX_DIGITS else None

"""A file holds what the ending of its name promises, or is not written."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from common.errors import Refused
from corpora.formats.writers import WRITERS, TableWriter

ZIP = ".zip"
# These formats' documents can follow each other in one file.
JOINED = {"conll2012": (".conll", ".conll2012", ".txt"), "conllu": (".conllu", ".conll", ".txt")}
PARQUET = ".parquet"
PIECE_BYTES = 1_000_000
PLAIN = ("csv", "jsonl")
# Other endings, such as a temporary file's, promise nothing.
TELLING = """
    7z ann arrow bz2 conll conll2012 conllu csv db doc docx feather gz htm html json jsonl md ndjson
    ods parquet pdf rar rds sav sqlite tab tar tex tgz tsv txt xls xlsm xlsx xmi xml xz yaml yml zip
""".split()  # noqa: SIM905


def check(name: str, format: str) -> None:
    """`format` is a writer's, or `archive`."""
    ending, writer = _ending(name), WRITERS.get(format)
    own = f".{writer.extension}" if writer else ZIP
    fitting = {own, *JOINED.get(format, ())}
    fitting |= {".txt"} if format in PLAIN else set()
    fitting |= {".ndjson"} if format == "jsonl" else set()
    fitting |= {PARQUET} if format == "parquet" else set()
    if ending in fitting or ending[1:] not in TELLING:
        return
    kind = f"a {own} file" if isinstance(writer, TableWriter) else "several files in a zip"
    advice = f"End the name in {' or '.join([own, *JOINED.get(format, ())[:1]])}"
    if ending[1:] in WRITERS:
        advice += f", or choose the format {ending[1:]}"
    raise Refused(f"The format {format} gives {kind}, not a {ending} file. {advice}.")


def as_named(
    name: str, format: str, pieces: Iterable[bytes], note: Callable[[str], None]
) -> Iterator[bytes]:
    """The pieces of an export, out of their zip if the name asks for a CoNLL or Parquet file."""
    if (format, _ending(name)) == ("parquet", PARQUET):
        yield from _first_table(pieces, note)
        return
    if _ending(name) not in JOINED.get(format, ()):
        yield from pieces
        return
    with tempfile.TemporaryFile() as packed:
        packed.writelines(pieces)
        with zipfile.ZipFile(packed) as files:
            whose = {path: _whose(path) for path in files.namelist()}
            people = sorted(set(whose.values()) - {""})
            if len(people) > 1:
                gold = ", or export only gold (--content gold)" * ("gold" in people)
                raise Refused(
                    f"One CoNLL file holds one set of chains, and there are {len(people)}: "
                    f"{', '.join(people)}. End the name in .zip to get them all{gold}."
                )
            wanted = [path for path in whose if whose[path] or not people]
            if left_out := len(whose) - len(wanted):
                note(f"Documents without chains by {people[0]}, which are left out: {left_out:,}.")
            yield from map(files.read, wanted)


def _first_table(pieces: Iterable[bytes], note: Callable[[str], None]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as packed:
        packed.writelines(pieces)
        with zipfile.ZipFile(packed) as files:
            first, *others = (path for path in files.namelist() if path.endswith(PARQUET))
            more = " and the model-labelled rows" * bool(others)
            note(f"This is one table. End the name in .zip to get the dataset card{more} too.")
            with files.open(first) as table:
                yield from iter(lambda: table.read(PIECE_BYTES), b"")


def _ending(name: str) -> str:
    """OntoNotes' files end in `.gold_conll` and the like."""
    ending = PurePath(name).suffix.lower()
    return ".conll" if ending.endswith("_conll") else ending


def _whose(path: str) -> str:
    """From the folders of `writers.whole_corpus.by_person`. Empty for an unlabelled text."""
    folder, inner, *_ = path.split("/")
    return {"annotators": inner, "unlabelled": ""}.get(folder, folder)

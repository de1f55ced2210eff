"""What a format is, and what it sees of the import that it takes part in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from corpora.formats.decoding import Decoded, decode_with_notes
from corpora.formats.limits import TooMuch
from corpora.formats.names import shared_length
from corpora.formats.sources import BadInput, Problem, SourceDocument, SourceFile

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Format:
    """`read` may raise `BadInput`, or report several problems to the bundle and carry on."""

    name: str
    recognises: Callable[[SourceFile, "Bundle"], bool]
    read: Callable[[SourceFile, "Bundle"], Iterable[SourceDocument]]
    scheme: str | None = None


@dataclass(frozen=True, slots=True)
class KnownDocument:
    """A text that the project already has, with the span of each segment by its number."""

    name: str
    text: str
    spans: Mapping[int, tuple[int, int]]
    segments: Callable[[str], Iterable[tuple[int, int]]] = lambda kind: ()  # Such as its clauses.


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the lead says about the files, and what the readers may know of the project."""

    columns: Mapping[str, str] = field(default_factory=dict)  # A role or field, and its heading.
    labels: Mapping[str, str] = field(default_factory=dict)  # As in the file, and as in the scheme.
    annotator: str = ""  # Whose labels a file without names holds.
    one_per_line: bool = False
    language: str = ""  # A BCP 47 tag for all the texts, whatever their files say.
    on_table: Callable[[Any], None] = lambda layout: None  # Shown each layout, even an unclear one.
    fields: Mapping[str, str] = field(default_factory=dict)  # Each field's name, and its label.
    parts: Mapping[str, str] = field(default_factory=dict)  # Likewise, if items have parts.
    unit: str = "segment"
    find_document: Callable[[str], KnownDocument | None] = lambda name: None
    span_fields: Sequence[str] = ()
    link_ends: Sequence[str] = ()  # What relations link: fields of spans, "clause" or "sentence".
    builds_scheme: bool = False  # There is no scheme yet, so every span and relation is wanted.
    categorical: Sequence[str] = ()  # The fields that have a list of labels.
    headline: str = ""  # The field that a column of labels holds, if it could be several.
    is_value: Callable[[str, str], bool] = lambda field, cell: False
    is_no_label: Callable[[str, str], bool] = lambda field, cell: False
    # Whatever is left unsaid about a table is worked out from it, or asked.
    sheet: str | None = None
    header_line: int | None = None  # 0 if there is no header.
    layout: str | None = None  # "wide", "long", "raters-in-rows" or "counts".
    files: str | None = None  # What each file or sheet is: "rows", "documents" or "annotators".
    annotators: Sequence[str] = ()  # The headings of a wide table's annotators.
    label_columns: Sequence[str] = ()  # Without a scheme, the headings of the fields.
    ignore: Sequence[str] = ()  # The headings of columns that are only metadata.
    missing: Sequence[str] | None = None  # The marks for no label.
    match: str | None = None  # "id" or "text", where the two disagree.
    rejected: str | None = None  # "keep" or "drop" the work that a crowd platform rejected.
    empty_files: str | None = None  # An empty brat file is "finished" or "unread".
    unfinished: str | None = None  # "keep" or "drop" what is not finished in INCEpTION.
    by_model: bool = False  # The labels are a model's, so they can have a confidence.

    @property
    def wants_spans(self) -> bool:
        return self.builds_scheme or bool(self.span_fields or self.link_ends)


class Bundle:
    """The files of one import, which of them are taken, and the problems and notes so far."""

    def __init__(
        self,
        files: Iterable[SourceFile] = (),
        problems: Iterable[Problem] = (),
        options: ReadOptions | None = None,
    ) -> None:
        self.options = options or ReadOptions()
        self.problems = list(problems)
        self.postponed: list[SourceFile] = []  # Tables, which may point into the other files.
        self._unclaimed = dict.fromkeys(sorted(files, key=lambda file: file.name))
        self.file_count = len(self._unclaimed)
        self._noted: dict[str, list[str]] = defaultdict(list)
        self._counts: Counter[str] = Counter()
        self._shared: dict[object, Any] = {}
        self._steps: dict[SourceFile, dict[object, Any]] = defaultdict(dict)
        self._by_stem: dict[str, list[SourceFile]] = defaultdict(list)
        for file in self._unclaimed:
            self._by_stem[file.path.stem.casefold()].append(file)

    @property
    def unclaimed(self) -> list[SourceFile]:
        return list(self._unclaimed)

    def claim(self, wanted: Callable[[SourceFile], bool]) -> list[SourceFile]:
        """Take the wanted files, so that no later format reads them again."""
        claimed = [file for file in self._unclaimed if wanted(file)]
        for file in claimed:
            del self._unclaimed[file]
        return claimed

    def claim_by(self, recognises: Callable[[SourceFile, "Bundle"], bool]) -> list[SourceFile]:
        return self.claim(lambda file: recognises(file, self))

    def release(self, file: SourceFile) -> None:
        """Give back a file that turned out to be something else."""
        self._unclaimed[file] = None

    def with_stem_of(self, file: SourceFile) -> list[SourceFile]:
        return self._by_stem[file.path.stem.casefold()]

    def namesakes(self, file: SourceFile) -> list[SourceFile]:
        """The files of this name in any folder, itself among them."""
        return [other for other in self.with_stem_of(file) if other.suffix == file.suffix]

    def claim_companion(self, file: SourceFile, suffix: str) -> SourceFile:
        """Take the nearest file that has the same stem and this suffix."""
        wanted = file.path.stem + suffix
        nearness = {
            other: _nearness(file, other)
            for other in self._by_stem[file.path.stem.casefold()]
            if other.suffix == suffix
        }
        if not nearness:
            raise BadInput.at(file.name, f"its text, {wanted}, is not among the files")
        best = max(nearness.values())
        nearest = [other for other in nearness if nearness[other] == best]
        if any(other.data != nearest[0].data for other in nearest[1:]):
            choices = listing([other.name for other in nearest])
            raise BadInput.at(file.name, f"several files could be its text ({choices}); keep one")
        for other in nearest:
            self._unclaimed.pop(other, None)
        return nearest[0]

    def once(self, step: Callable[[SourceFile, "Bundle"], T], file: SourceFile) -> T:
        """What a step makes of a file. Every format may ask, and the work is done only once."""
        done = self._steps[file]
        if step not in done:
            try:
                done[step] = step(file, self)
            except BadInput as error:
                done[step] = error
        if isinstance(done[step], BadInput):
            raise done[step]
        return done[step]  # type: ignore[no-any-return]

    def shared(self, step: Callable[["Bundle"], T]) -> T:
        """What a step makes of the whole import, such as the settings that many files need."""
        if step not in self._shared:
            self._shared[step] = step(self)
        return self._shared[step]  # type: ignore[no-any-return]

    def forget(self, file: SourceFile) -> None:
        """A file that has been read need not stay in memory."""
        self._steps.pop(file, None)

    def aside(self) -> "Bundle":
        """One for looking at files, whose notes and problems are not the import's."""
        other = Bundle(options=self.options)
        other._steps = self._steps
        return other

    def decode(self, file: SourceFile) -> str:
        text, notes = self.once(_decoded, file)
        for note in notes:
            self.note(file.name, note)
        return text

    def note(self, file: str, message: str) -> None:
        self._noted[message].append(file)

    def count(self, file: str, message: str, count: int = 1) -> None:
        """A note that says how often it applies."""
        if count > 0:
            self.note(file, message)
            self._counts[message] += count

    @property
    def notes(self) -> list[str]:
        """One note for each message, however many files it concerns."""
        counts = {message: f": {count:,}" for message, count in self._counts.items()}
        return [
            f"{listing(files)}: {message}{counts.get(message, '')}"
            for message, files in self._noted.items()
        ]

    @contextmanager
    def collecting_problems(self) -> Iterator[None]:
        """Keep what the block raises, so that the rest of the import is checked too."""
        try:
            yield
        except TooMuch:
            raise
        except BadInput as error:
            self.problems.extend(error.problems)

    def raise_problems(self) -> None:
        if self.problems:
            distinct = dict.fromkeys(self.problems)
            raise BadInput(sorted(distinct, key=lambda problem: (problem.file, problem.line or 0)))


def _decoded(file: SourceFile, bundle: Bundle) -> Decoded:
    return decode_with_notes(file)


def listing(names: Sequence[str], shown: int = 3) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - shown:,} more" if len(distinct) > shown else ""
    return ", ".join(distinct[:shown]) + more


def _nearness(file: SourceFile, other: SourceFile) -> tuple[bool, int, int]:
    """Both `train/xml/a` with `train/text/a` and `xml/train/a` with `text/train/a` are near."""
    here, there = file.path.parent.parts, other.path.parent.parts
    same_spelling = file.path.stem == other.path.stem
    return same_spelling, shared_length(here, there), shared_length(here[::-1], there[::-1])

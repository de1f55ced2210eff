"""The lines of one brat `.ann` file, checked against its text."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from corpora.formats.bundle import Bundle
from corpora.formats.decoding import LINE_END
from corpora.formats.sources import Problem, SourceFile, Span

NOTE = "AnnotatorNotes"
NOT_LABELLED = "not-labelled"

FRAGMENT = r"[0-9]{1,12} [0-9]{1,12}"
TEXT_BOUND = re.compile(rf"(T\S*)\t(\S+) ({FRAGMENT}(?:;{FRAGMENT})*)(?:\t(.*))?")
DETAIL = re.compile(r"[AM#]\S*\t(\S+) (\S+)(?:[ \t](.*))?")
LEFT_OUT = {"R": "relations", "*": "relations", "E": "events", "N": "normalisations"}


@dataclass(slots=True)
class Mark:
    """A `T` line. Its `details` are its attributes and notes, each with a value and a line."""

    type: str
    parts: list[Span]
    words: str
    line: int
    details: dict[str, tuple[str, int]] = field(default_factory=dict)

    @property
    def extent(self) -> Span:
        return self.parts[0][0], max(end for _, end in self.parts)


def read_marks(file: SourceFile, text_file: SourceFile, text: str, bundle: Bundle) -> list[Mark]:
    """The marks that fit the text. The others are reported to the bundle."""
    marks = _parsed(file, bundle)
    if not all(_fits(mark, mark.parts, text) for mark in marks):
        _recount(marks, text, _other_counts(text_file, text), file, bundle)
    fitting = []
    for mark in marks:
        if cause := _misfit(mark, text):
            bundle.problems.append(Problem(file.name, cause, mark.line))
        else:
            mark.parts = _bridged(mark.parts, text)
            fitting.append(mark)
    return fitting


def _parsed(file: SourceFile, bundle: Bundle) -> list[Mark]:
    content = bundle.decode(file) if file.data.removeprefix(codecs.BOM_UTF8).strip() else ""
    marks: dict[str, Mark] = {}
    details, others, causes = [], set(), {}
    for number, line in enumerate(LINE_END.split(content), start=1):
        if (found := TEXT_BOUND.fullmatch(line)) and found[1] in marks:
            causes[number] = f"{found[1]} is given twice"
        elif found:
            pairs = (fragment.split() for fragment in found[3].split(";"))
            parts = [(int(begin), int(end)) for begin, end in pairs]
            marks[found[1]] = Mark(found[2], parts, found[4] or "", number)
        elif found := DETAIL.fullmatch(line):
            details.append((number, found[1], found[2], found[3] or ""))
        elif line[:1] in LEFT_OUT and "\t" in line:
            others.add(line.partition("\t")[0])
            bundle.note(file.name, f"{LEFT_OUT[line[0]]} were left out; only spans are read")
        elif line.strip():
            causes[number] = "the line is not brat standoff, as in “T1<tab>Type 0 4<tab>Owls”"
    for number, name, target, value in details:
        if target in marks:
            marks[target].details[name] = (value.strip(), number)
        elif target not in others:
            causes[number] = f"there is no {target} for {name} to describe"
    bundle.problems.extend(Problem(file.name, cause, line) for line, cause in causes.items())
    return list(marks.values())


def _other_counts(file: SourceFile, text: str) -> Iterator[tuple[str, Callable[[int], int]]]:
    """Ways in which other tools count, each with the function that gives our offset."""
    breaks = [found.start() - before for before, found in enumerate(re.finditer("\r\n", text))]
    yield "count CRLF as one character", lambda at: at + bisect_left(breaks, at)
    if file.data.startswith(codecs.BOM_UTF8):
        yield "count the byte-order mark", lambda at: max(0, at - 1)


def _recount(
    marks: list[Mark],
    text: str,
    counts: Iterator[tuple[str, Callable[[int], int]]],
    file: SourceFile,
    bundle: Bundle,
) -> None:
    """Move the marks if another way of counting puts every one on its words."""
    for habit, ours in counts:
        moved = [(m, [(ours(begin), ours(end)) for begin, end in m.parts]) for m in marks]
        if all(_fits(mark, parts, text) for mark, parts in moved):
            for mark, parts in moved:
                mark.parts = parts
            bundle.note(file.name, f"the offsets {habit}, and were moved to their words")
            return


def _words(parts: list[Span], text: str) -> str:
    return " ".join(text[begin:end] for begin, end in parts)


def _fits(mark: Mark, parts: list[Span], text: str) -> bool:
    return not mark.words or _words(parts, text).split() == mark.words.split()


def _misfit(mark: Mark, text: str) -> str | None:
    begin, end = mark.extent
    span = f"the span {begin} to {end}"
    if begin >= end or any(first > last for first, last in mark.parts):
        return f"{span} must end after it begins"
    if end > len(text):
        return f"{span} is past the end of the text, which is {len(text)} long"
    if not _fits(mark, mark.parts, text):
        found = " ".join(_words(mark.parts, text).split())
        return f"{span} holds “{found[:60]}”, not “{mark.words[:60]}”"
    return None


def _bridged(fragments: list[Span], text: str) -> list[Span]:
    """brat cuts a span at each line end, which does not make it discontinuous."""
    parts: list[Span] = []
    for begin, end in sorted(fragments):
        if parts and not text[parts[-1][1] : begin].strip():
            parts[-1] = (parts[-1][0], max(end, parts[-1][1]))
        else:
            parts.append((begin, end))
    return parts

"""Check what was asked for, and hand the right rows or documents to the format's writer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from annotation.exporting import (
    antecedents,
    dataset,
    distributions,
    documents,
    omissions,
    suggestions,
    tables,
)
from annotation.exporting.source import Export
from annotation.items import segmenters
from annotation.models import Project, Round
from annotation.schemes import Scheme
from common.errors import Refused
from corpora.formats.writers import WRITERS, CorpusWriter, DatasetWriter, Table, Unwritable, Writer

FORMATS = WRITERS
CONTENTS: dict[str, Callable[[Export], Table]] = {
    "judgments": tables.judgments,
    "gold": tables.gold,
    "distributions": distributions.table,
    "antecedents": antecedents.table,
}
LAYOUTS = ("long", "wide")


@dataclass(frozen=True)
class Options:
    """Only tables have a layout."""

    format: str
    content: str = "judgments"
    layout: str = "long"

    @property
    def writer(self) -> Writer:
        return FORMATS[self.format]

    def file_name(self, project: Project, *, anonymous: bool) -> str:
        words = [project.slug, self.content]
        if self.layout == "wide" and not isinstance(self.writer, CorpusWriter):
            words.append(self.layout)
        if self.writer.extension == "zip":
            words.append(self.format)
        if anonymous:
            words.append("anonymous")
        return f"{'-'.join(words)}.{self.writer.extension}"

    def check(self, scheme: Scheme) -> None:
        choices = {"format": [*FORMATS], "content": [*CONTENTS], "layout": [*LAYOUTS]}
        for name, known in choices.items():
            if (given := getattr(self, name)) not in known:
                raise Refused(f"There is no {name} “{given}”. Known: {', '.join(known)}.")
        if reason := obstacle(self.writer, scheme):
            raise Refused(reason)
        by_item = self.layout == "wide" or isinstance(self.writer, CorpusWriter)
        if self.content == "antecedents" and not antecedents.is_offered(scheme):
            raise Refused("This project’s scheme has no antecedents to export.")
        if self.content in ("distributions", "antecedents") and by_item:
            what = self.content.capitalize()
            raise Refused(f"{what} come as a long table, in CSV, Excel, JSON Lines or Parquet.")


def obstacle(writer: Writer, scheme: Scheme) -> str | None:
    """Why this format cannot hold the scheme's labels."""
    if isinstance(writer, CorpusWriter) and writer.of_chains and not scheme.in_layer("chains"):
        return f"The format {writer.title} needs a field of chains."
    if isinstance(writer, CorpusWriter) and writer.of_spans and not scheme.in_layer("spans"):
        return f"The format {writer.title} needs a field of spans."
    if isinstance(writer, CorpusWriter) and writer.of_clauses and not segmenters.is_of_use(scheme):
        return f"The format {writer.title} needs a scheme with clauses."
    if isinstance(writer, CorpusWriter) and (scheme.stages or scheme.in_layer("")):
        return f"The format {writer.title} has no place for stages or picks."
    needs = writer.needs if isinstance(writer, CorpusWriter) else ()
    choices = {name for name, field in scheme.fields.items() if field.options}
    if lacking := [name for name in needs if name not in choices]:
        return (
            f"The format {writer.title} needs fields that this project lacks: {', '.join(lacking)}."
        )
    return None


def write(export: Export, options: Options) -> Iterator[bytes]:
    """The file, piece by piece. Afterwards `export.notes` says what is not in it."""
    options.check(export.project.scheme)
    export.notes.extend(_omissions(export, options))
    versions = _versions(export.project)
    writer, gold_only = options.writer, options.content == "gold"
    try:
        if isinstance(writer, CorpusWriter):
            yield from writer.write(documents.corpus(export, writer, gold_only=gold_only))
        elif isinstance(writer, DatasetWriter):
            table = _table(export, options)
            yield from writer.write(dataset.of(export, table, options.content, options.layout))
        else:
            yield from writer.write(_table(export, options))
    except Unwritable as error:
        raise Refused(str(error)) from error
    except Exception:
        _refuse_if_changed(export.project, versions)  # A label that it did not know is no crash.
        raise
    _refuse_if_changed(export.project, versions)


def _versions(project: Project) -> dict[int, int]:
    return dict(project.documents.values_list("pk", "version"))


def _refuse_if_changed(project: Project, versions: dict[int, int]) -> None:
    """People work on during an export. But its labels must have one name, and fit their text."""
    if not Project.objects.filter(pk=project.pk, scheme_source=project.scheme_source).exists():
        raise Refused("The scheme changed while the project was being exported. Export it again.")
    if any(versions.get(pk, now) != now for pk, now in _versions(project).items()):
        raise Refused("A text was corrected while the project was being exported. Export it again.")


def _table(export: Export, options: Options) -> Table:
    if options.layout == "wide":
        return tables.wide(export, gold_only=options.content == "gold")
    return CONTENTS[options.content](export)


def _omissions(export: Export, options: Options) -> Iterator[str]:
    writer = options.writer
    if isinstance(writer, CorpusWriter) and writer.of_clauses:
        yield "The format holds the clauses, and none of their labels."
        return
    yield from omissions.hidden(export)
    if export.withholds_comments:
        yield "Comments and reasons are left out, since they can name people."
    if options.content == "gold":
        yield from omissions.without_gold(export)
    elif options.content == "distributions":
        yield from omissions.judgments(export, Round.VOTING)
        yield from omissions.spans(export.project.scheme)
    elif options.content == "antecedents":
        yield from omissions.judgments(export, Round.VOTING)
    elif options.layout == "wide" or isinstance(writer, CorpusWriter):
        yield from omissions.judgments(export, [Round.Kind.MAIN])
    if isinstance(writer, CorpusWriter):
        yield from omissions.fields(export.project.scheme, writer)
        yield from omissions.remarks(export) if options.content == "judgments" else ()
        yield from suggestions.omissions(export) if options.content == "judgments" else ()

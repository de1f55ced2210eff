"""The text of an exported dataset's card: its scheme, agreement and credit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import Count
from django.utils import timezone

from agreement.display.document import Table
from agreement.figures import wording
from agreement.figures.wording import coefficient, counted, interval, listed
from agreement.reports import markdown, methods, procedure, provenance, stages
from agreement.reports.markdown import escape
from agreement.reports.report import Report, build
from agreement.snapshots import refreshing
from annotation.exporting.dataset import MODEL_LABELLED, SCHEME_FILE, Contents
from annotation.exporting.source import Export
from annotation.models import Gold, Member
from annotation.schemes import Field, Scheme
from corpora.formats.writers.parquet import path_of

ROWS = {
    "judgments": "one person’s labels for one item. Drafts have `submitted` false",
    "gold": "an item’s accepted labels, with their `source`",
    "distributions": "people’s votes for one label of one item",
    "antecedents": "an antecedent that people picked for an anaphor",
    MODEL_LABELLED: "one model’s labels for one item. No person gave these",
}
CREDITS = {"source": "Source", "citation": "Citation", "licence": "Licence", "license": "Licence"}
MOST_LISTED = 20


def card(contents: Contents) -> str:
    export = contents.export
    project = export.project
    refreshing.recount(project)
    blocks = [
        f"# {escape(project.name)}",
        f"Exported from Clausewise on {timezone.localdate().isoformat()}. "
        + escape(project.description),
        "## Data",
        *_data(contents),
        "## Scheme",
        *_scheme(project.scheme),
        "## Agreement",
        *_agreement(export, build(project)),
        "## Credit",
        _bullets([*_texts(export), *_people(export)]),
    ]
    return "\n\n".join(filter(None, map(str.strip, blocks))) + "\n"


def _data(contents: Contents) -> Iterator[str]:
    rows = ROWS | ({contents.content: "one item"} if contents.layout == "wide" else {})
    yield _bullets(
        f"`{path_of(part)}`, the configuration `{part}`: {counted(count, 'row')}. "
        f"A row is {rows[part]}."
        for part, count in contents.rows.items()
    )
    yield (
        "Load this folder with `datasets.load_dataset(folder)`, or a file with "
        "`pandas.read_parquet`. Offsets are Unicode code points of the document, `end` exclusive."
    )
    yield escape(" ".join(contents.export.notes))


def _scheme(scheme: Scheme) -> Iterator[str]:
    yield (
        f"The scheme is “{escape(scheme.title)}”, and `{SCHEME_FILE}` has all of it. "
        f"Its unit is the {scheme.unit}. {escape(scheme.summary)}"
    )
    yield _bullets(map(_field, scheme.fields.values()))


def _field(field: Field) -> str:
    words = f"**{escape(field.name)}** ({field.kind}): {escape(field.label)}"
    if field.options:
        words += f". Values: {escape(', '.join(option.name for option in field.options))}"
    return words + "".join(f"\n  - {_field(each)}" for each in field.attributes)


def _agreement(export: Export, report: Report) -> Iterator[str]:
    project, whole = export.project, report.whole
    # The report has people's real names. Any other, such as the crowd's, stays.
    names = {name: export.names[pk] for pk, name in project.members.values_list("pk", "name")}
    marked = [figure for kind in report.kinds for figure in kind.figures(whole)]
    by_label = [
        f for each in whole["fields"].values() for f in each.get("label_figures", {}).values()
    ]
    figures = [f for f in (*report.overall, *by_label, *marked, *stages.figures(whole)) if f["n"]]
    rows = [
        [
            f"{figure['field']}: {wording.MEASURES.get(figure['measure'], figure['measure'])}",
            listed(sorted(names.get(name, name) for name in figure["annotators"]) or ["all"])
            if len(figure["annotators"]) < 3
            else "all",
            *(f"{figure['n']:,}", coefficient(figure["value"]), interval(figure)),
        ]
        for figure in figures
    ]
    if export.anonymous:  # The order of real names would lead back to them.
        rows.sort()
    if rows:
        caption = "Between people, on submitted judgments of the main round, over all documents."
        head = ["Field and coefficient", "Annotators", "n", "Value", "95% interval"]
        yield markdown.table("Table 1", Table("agreement", caption, head, rows))
    else:
        yield "There is no figure yet, since no item has labels of two people that can be compared."
    how = " ".join([*provenance.gold(project), *procedure.suggestions(project)])
    yield escape(how)
    yield _bullets(map(escape, methods.references(how)))


def _texts(export: Export) -> Iterator[str]:
    """Only what the documents' metadata says."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    documents = export.project.documents.in_corpus()
    for metadata in documents.values_list("metadata", flat=True).iterator():
        for key, value in metadata.items():
            if (what := CREDITS.get(key.lower())) and value:
                found[what][str(value)] += 1
    for what in dict.fromkeys(CREDITS.values()):
        each = [f"{value} ({counted(n, 'document')})" for value, n in found[what].most_common()]
        if (unknown := documents.count() - found[what].total()) > 0 and each:
            each.insert(0, f"not recorded for {counted(unknown, 'document')}")
        if each[MOST_LISTED:]:
            each[MOST_LISTED:] = [f"{len(each) - MOST_LISTED:,} more, in the column of metadata"]
        if each or what != "Citation":
            yield f"{what} of the texts: {escape('; '.join(each)) or 'not recorded'}."
    yield "Licence of the labels: not recorded."


def _people(export: Export) -> Iterator[str]:
    submitted = export.in_corpus(export.judgments).exclude(submitted_at=None).order_by()
    counts = submitted.values_list("member__kind", "member").annotate(Count("pk"))
    ruled = Gold.objects.filter(item__in=export.items, ruling__isnull=False).order_by()
    for title, noun, given in (
        ("Annotators", "judgment", [row[1:] for row in counts if row[0] != Member.Kind.MODEL]),
        ("Adjudicators", "ruling", ruled.values_list("ruling__author").annotate(Count("pk"))),
        (
            "Model-labelled, and no part of the agreement or the votes",
            "judgment",
            [row[1:] for row in counts if row[0] == Member.Kind.MODEL],
        ),
    ):
        named = sorted(f"{export.names[who]} ({counted(n, noun)})" for who, n in given if who)
        if named:
            yield f"{title}: {escape(listed(named))}."


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)

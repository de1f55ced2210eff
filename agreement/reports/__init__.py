"""A project's agreement as a list of figures, or laid out for a paper, in any format."""

from collections.abc import Callable

from agreement.display import printing
from agreement.display.document import Document
from agreement.reports import (
    html,
    latex,
    markdown,
    methods,
    models,
    paper,
    procedure,
    ratings,
    stages,
)
from agreement.reports.report import Report, build, metadata_keys, usual_among, usual_key
from annotation.models import Project

__all__ = [
    "FORMATS",
    "Report",
    "as_table",
    "build",
    "metadata_keys",
    "usual_among",
    "usual_key",
    "write",
]


def as_json(report: Report) -> str:
    more: dict[str, object] = {}
    if report.analyses:
        more["analyses"] = ratings.as_data(report.analyses)
    if report.project.scheme.stages:
        more |= stages.as_data(report.whole, report.kinds)
    if report.appraisal.verdicts:
        more |= models.as_data(report.appraisal)
    if notes := list(procedure.suggestions(report.project)):
        more["notes"] = notes
    return printing.as_json(report.figures, left_out=report.left_out, **more)


def as_csv(report: Report) -> str:
    return printing.as_csv([*report.figures, *ratings.as_figures(report.analyses)])


def as_table(report: Report) -> str:
    if not report.figures:
        return "No labels have been submitted yet.\n"
    notes = [
        f"Items short of a label in {name}: {', '.join(causes)}."
        for name, field in report.whole["fields"].items()
        if (causes := methods.causes_in_words(field["left_out"]))
    ]
    notes += procedure.suggestions(report.project)
    notes += stages.as_text(report.project.scheme, report.whole)
    notes += models.as_text(report.project.scheme, report.appraisal)
    return printing.as_table(report.figures, notes) + "".join(map(ratings.as_text, report.analyses))


def _for_a_paper(render: Callable[[Document], str]) -> Callable[[Report], str]:
    return lambda report: render(paper.compose(report))


RENDERERS = {"latex": latex.render, "markdown": markdown.render, "html": html.render}
FOR_PAPERS = {format: _for_a_paper(render) for format, render in RENDERERS.items()}
FOR_PROGRAMS = {"csv": as_csv, "json": as_json, "table": as_table}
FORMATS = FOR_PAPERS | FOR_PROGRAMS
FILE_NAMES = {
    "latex": "agreement.tex",
    "markdown": "agreement.md",
    "html": "agreement.html",
    "csv": "agreement.csv",
    "json": "agreement.json",
    "table": "agreement.txt",
}


def write(
    project: Project, format: str, *, by: str | None = None, drop_problems: bool = False
) -> str:
    """A paper goes by genre unless `by` names another key, or is empty for no groups."""
    if by is None and format in FOR_PAPERS:
        by = usual_key(project)
    return FORMATS[format](build(project, by=by, drop_problems=drop_problems))


def chart_files(report: Report) -> dict[str, str]:
    return {chart.file_name: chart.bars.svg() for chart in paper.compose(report).charts}

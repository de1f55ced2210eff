"""Lay a report out as Friedrich and Palmer (2014) and Friedrich et al. (2015) do."""

from django.utils import timezone

from agreement.reports import coefficients, distributions, methods, ratings, stages
from agreement.reports.document import Document
from agreement.reports.report import Report

TABLES = (
    *(coefficients.overall, coefficients.pairs, coefficients.groups, coefficients.pair_by_group),
    *(coefficients.consistency, coefficients.models, distributions.segments),
)


def compose(report: Report) -> Document:
    title = f"Agreement in {report.project.name}"
    subtitle = f"As of {timezone.localdate().isoformat()}"
    if not (report.figures and report.whole["items"]):
        return Document(title, subtitle, "No labels have been submitted yet.")
    paragraph = methods.paragraph(report)
    scheme = report.project.scheme
    tables = [*stages.tables(scheme, report.whole), *(make(report) for make in TABLES)]
    tables += [table for kind in report.kinds for table in kind.tables(report.content["groups"])]
    tables += ratings.tables(report.analyses)
    charts = [*distributions.labels(report), *distributions.marks(report)]
    charts += stages.charts(scheme, report.whole)
    return Document(
        title,
        subtitle,
        paragraph,
        tables=[table for table in tables if table and table.rows],
        charts=[*charts, *ratings.charts(report.analyses)],
        references=methods.references(paragraph),
    )

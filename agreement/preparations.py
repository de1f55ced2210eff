"""The figures of pages that a worker prepares. See `annotation.projects.prepared`.

Most is imported late, because it brings NumPy.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from django.db.models import Count, Max, Sum, TextField
from django.db.models.functions import MD5, Cast
from django.dispatch import receiver
from django.http import QueryDict

from agreement.analysis import word_counts
from agreement.display.document import Chart, Table
from agreement.figures import effects
from agreement.forms.selection import SelectionForm
from agreement.models import FrequencyTable, Tally
from annotation.models import Import, Item, Project
from annotation.projects.prepared import preparation, state_wanted
from annotation.voting import funnel
from annotation.work import blind

Content = dict[str, Any]

OTHER_THRESHOLDS = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]


@receiver(state_wanted)
def _state(project: Project, **kwargs: Any) -> object:
    tallies = Tally.objects.filter(document__project=project)
    uploaded = FrequencyTable.objects.filter(project=project).values_list(
        "file_name", "documents", MD5(Cast("counts", TextField()))
    )
    return tallies.aggregate(Count("pk"), Sum("revision")), [*uploaded]


def _texts(project: Project) -> object:
    documents = project.documents.in_corpus().order_by("pk")
    done = project.imports.filter(state=Import.State.DONE)
    return [
        *documents.values_list("pk", "version", "metadata"),
        done.aggregate(Count("pk"), Max("touched_at")),
        Item.objects.aggregate(Max("pk")),
    ]


@preparation(depends_on=_texts)
def metadata_keys(project: Project) -> list[str]:
    from agreement.snapshots import grouping

    return grouping.keys(project)


@preparation()
def paper(project: Project, by: str, drop_problems: bool) -> Content:
    """The report's page, with the files that show the same."""
    from agreement import reports

    report = reports.build(project, by=by, drop_problems=drop_problems)
    document = reports.paper.compose(report)
    return {
        "has_figures": bool(report.figures),
        "methods": document.methods,
        "tables": _tables(document.tables),
        "charts": _charts(document.charts),
        "references": list(document.references),
        "files": {format: render(document) for format, render in reports.RENDERERS.items()},
    }


@preparation()
def figures(project: Project, by: str, drop_problems: bool) -> Content:
    """The report as the API gives it, and in the formats that are not laid out for a paper."""
    from agreement import reports

    report = reports.build(project, by=by, drop_problems=drop_problems)
    return {
        "figures": report.figures,
        "left_out": report.left_out,
        "analyses": reports.ratings.as_data(report.analyses),
        "verdicts": [each.as_data() for each in report.appraisal.verdicts],
        "shares": [each.as_data() for each in report.appraisal.shares],
        "files": {format: write(report) for format, write in reports.FOR_PROGRAMS.items()},
    }


@preparation()
def groups(project: Project, by: str) -> Content:
    from agreement.snapshots import group_table

    table = group_table.of(project, by)
    fields = [{"label": each.label, "by_label": each.by_label} for each in table["fields"]]
    return {**table, "fields": fields, "marked": _tables(table["marked"])}


@preparation()
def appraisal(project: Project) -> Content:
    from agreement.appraisal import appraise
    from agreement.reports import models

    scheme, found = project.scheme, appraise(project)
    verdict_table = models.verdict_table(scheme, found)
    return {
        "verdicts": [
            (
                {"model": each.model, "outcome": each.outcome, "grounds": each.grounds},
                scheme.fields[each.field].label,
            )
            for each in found.leading
        ],
        "verdict_table": verdict_table and asdict(verdict_table),
        "share_tables": _tables(models.share_tables(scheme, found)),
        "share_methods": " ".join(models.share_methods(project, found)),
        "refusals": models.refusals(found),
    }


@preparation()
def rating_analyses(project: Project) -> Content:
    from agreement.ratings import catalogue
    from agreement.reports import ratings

    analyses = catalogue.analyse(project)
    return {
        "charts": _charts(ratings.charts(analyses)),
        "tables": _tables(ratings.tables(analyses)),
    }


@preparation()
def effects_of_suggestions(project: Project) -> Content:
    from agreement.analysis import suggestion_effects

    found = suggestion_effects.of(project)
    return {
        "found": found,
        "field": found and {"label": project.scheme.fields[found["field"]].label},
        "rows": found and effects.rows(found),
    }


@preparation()
def stage_funnel(project: Project, thresholds: list[float]) -> Content:
    """How far the items would come at these thresholds, and with each of them changed."""
    tallies = Tally.objects.filter(document__in=project.documents.in_corpus())
    trails = Counter(
        tuple(funnel.Standing(*each) for each in trail)
        for trails in tallies.values_list("counts__trails", flat=True)
        for trail in trails or ()
    )
    now, then = (funnel.count(trails, each) for each in (funnel.thresholds_of(project), thresholds))
    steps = [
        {
            "fates": then[stage],
            "change": then[stage]["passed"] - now[stage]["passed"],
            "passing": [
                funnel.count(trails, [*thresholds[:stage], each])[stage]["passed"]
                for each in OTHER_THRESHOLDS
            ],
        }
        for stage in range(len(thresholds))
    ]
    return {"found": trails.total(), "steps": steps, "tried": OTHER_THRESHOLDS}


@preparation(ease=3)
def selected_items(project: Project, reader: int, query: str) -> list[int]:
    form = SelectionForm(project, QueryDict(query))
    selection, study = form.selection(), form.study()
    ids = _visible(project, reader, study.item_ids(selection.rows(study)))
    if word := form.cleaned_data["word"]:
        having = {item for item, found in word_counts.in_items(project, ids) if word in found}
        ids = [item for item in ids if item in having]
    return ids


@preparation()
def disputed_words(project: Project, reader: int, query: str) -> Content:
    form = SelectionForm(project, QueryDict(query))
    selection, study = form.selection(), form.study()
    rows = replace(selection, compared=True).rows(study)
    compared = _visible(project, reader, study.item_ids(rows))
    disputed = set(study.item_ids(replace(selection, disputed=True).rows(study))) & set(compared)
    words = word_counts.over_represented(project, compared, disputed)
    return {
        "words": [asdict(word) | {"share": word.share} for word in words],
        "usual": len(disputed) / max(len(compared), 1),
    }


def _visible(project: Project, reader: int, item_ids: list[int]) -> list[int]:
    allowed = set(blind.items_for(project.members.get(pk=reader)).values_list("pk", flat=True))
    return [item for item in item_ids if item in allowed]


def _tables(tables: Iterable[Table]) -> list[Content]:
    return [asdict(table) for table in tables]


def _charts(charts: Iterable[Chart]) -> list[Content]:
    """Shaped as the templates know a `Chart`."""
    return [
        {"table": asdict(each.table), "file_name": each.file_name, "bars": {"svg": each.bars.svg()}}
        for each in charts
    ]

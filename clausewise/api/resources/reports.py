from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from agreement import background, preparations, reports
from agreement.figures.figure import Figure
from agreement.models import FrequencyTable, FrozenReport
from agreement.ratings import frequencies
from agreement.ratings.sample import scales_of
from agreement.reports import freezing
from agreement.snapshots import refreshing
from agreement.views.reports import attachment
from annotation.models import Role, Task
from annotation.projects import prepared, tasks
from annotation.projects.access import REVIEWERS
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import NothingShape, Shape, whole_number
from clausewise.api.resources.tasks import TaskShape
from common.errors import Refused
from corpora.formats import SourceFile


class ReportShape(Shape):
    figures = serializers.SerializerMethodField()
    left_out = serializers.ListField(
        child=serializers.DictField(), help_text="Items short of a label, by field and cause."
    )
    analyses = serializers.DictField(help_text="Of ratings, if the scheme has a scale.")
    verdicts = serializers.ListField(
        child=serializers.DictField(), help_text="The alternative annotator test."
    )
    shares = serializers.ListField(
        child=serializers.DictField(), help_text="By genre, from models and a sample."
    )

    def get_figures(self, report: dict[str, Any]) -> list[Figure]:
        return list(report["figures"])


class ReportQuery(Shape):
    by = serializers.CharField(
        required=False, allow_blank=True, help_text="A key of documents’ or items’ metadata."
    )
    drop_problems = serializers.BooleanField(
        default=False, help_text="Leave out items on which anyone marked a segmentation problem."
    )


class ReportFileQuery(ReportQuery):
    # JSON is what the report itself answers in.
    format = serializers.ChoiceField([name for name in reports.FORMATS if name != "json"])


class FrozenReportShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    author = serializers.CharField(source="author.name", allow_null=True)
    frozen_at = serializers.DateTimeField()
    files = serializers.SerializerMethodField(help_text="Their names.")

    def get_files(self, frozen: FrozenReport) -> list[str]:
        return sorted(frozen.files)


class NewFrozenReportShape(ReportQuery):
    name = serializers.CharField(max_length=freezing.MAX_NAME)


class FrozenFileQuery(Shape):
    name = serializers.CharField(help_text="One of its `files`.")


class NewFrequenciesShape(Shape):
    file = serializers.FileField(help_text="A table of words, and how many documents have each.")
    documents = whole_number(most=2**53 - 1, help_text="The size of the corpus that was counted.")


class FrequenciesShape(Shape):
    file_name = serializers.CharField()
    documents = serializers.IntegerField()


@operation(*REVIEWERS, query=ReportQuery, reply=ReportShape, is_slow=True)
def get_report(call: Call) -> Any:
    """Read the agreement figures, with all that has been submitted up to now."""
    refreshing.recount(call.project)  # a script asks at once, before the job has run
    return prepared.at_once(call.project, preparations.figures, {"by": ""} | call.data)


@operation(*REVIEWERS, query=ReportFileQuery, is_slow=True)
def download_report(call: Call) -> HttpResponse:
    """Download the report as a table, or laid out for a paper."""
    refreshing.recount(call.project)
    project, format = call.project, call.data.pop("format")
    is_paper = format in reports.RENDERERS
    if "by" not in call.data:
        keys = prepared.at_once(project, preparations.metadata_keys, {}) if is_paper else []
        call.data["by"] = reports.usual_among(keys)
    what = preparations.paper if is_paper else preparations.figures
    text = prepared.at_once(project, what, call.data)["files"][format]
    return attachment(f"{project.slug}-{reports.FILE_NAMES[format]}", text)


@operation(*REVIEWERS, query=PageQuery, reply=FrozenReportShape)
def list_frozen_reports(call: Call) -> QuerySet[FrozenReport]:
    """List the frozen reports, the latest first."""
    return call.project.frozen_reports.select_related("author").order_by("-pk")


@operation(Role.LEAD, body=NewFrozenReportShape, reply=TaskShape, status=202)
def freeze_report(call: Call) -> Task:
    """Keep the report on record as it stands. The task’s result has its id as `frozen_report`."""
    return tasks.start(call.member, background.freeze_report, call.data)


@operation(*REVIEWERS, query=FrozenFileQuery)
def download_frozen_report(call: Call, id: int) -> HttpResponse:
    """Download one file of a frozen report."""
    files, name = get_object_or_404(call.project.frozen_reports, pk=id).files, call.data["name"]
    if name not in files:
        raise serializers.ValidationError({"name": f"Choose one of: {', '.join(sorted(files))}."})
    return attachment(name, files[name])


@operation(Role.LEAD, body=NewFrequenciesShape, takes_files=True, reply=FrequenciesShape)
def upload_frequencies(call: Call) -> FrequencyTable:
    """Have the tf-idf of the analyses of ratings use another corpus’s document frequencies."""
    if not scales_of(call.project.scheme):
        raise Refused("This project’s scheme has no ratings.")
    file = SourceFile(call.data["file"].name, call.data["file"].read(frequencies.MAX_BYTES + 1))
    return frequencies.store(call.project, file, str(call.data["documents"]))


@operation(Role.LEAD, reply=NothingShape)
def remove_frequencies(call: Call) -> dict[str, Any]:
    """Have tf-idf use the project’s own documents again."""
    frequencies.remove(call.project)
    return {}

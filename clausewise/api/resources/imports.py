from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from annotation import importing
from annotation.models import Import, Role
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import LanguageField, NothingShape, Shape, parse_json, whole_number
from clausewise.api.resources.jobs import JobShape, about_the_job
from corpora.formats import SourceFile
from corpora.formats.limits import Allowance


class ImportShape(Shape):
    id = serializers.IntegerField()
    title = serializers.CharField()
    state = serializers.ChoiceField(
        Import.State.values, help_text="Only an upload from the browser waits in `preview`."
    )
    summary = serializers.DictField(help_text="What came in, once it is done.")
    problems = serializers.ListField(
        child=serializers.CharField(), help_text="Why it failed, by file and line."
    )
    job = JobShape(allow_null=True, read_only=True)

    def to_representation(self, upload: Import) -> dict[str, Any]:
        status = importing.status(upload)
        return super().to_representation(upload) | about_the_job(status, "problems")


@extend_schema_field(OpenApiTypes.STR)
class NameMap(serializers.CharField):
    """A JSON object of strings, in one part of a multipart form."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        try:
            names = parse_json(super().run_validation(data))
        except ParseError as error:
            raise serializers.ValidationError(error.detail) from error
        if not isinstance(names, dict) or not all(isinstance(to, str) for to in names.values()):
            raise serializers.ValidationError("Expected a JSON object of strings.")
        return names


class NewImportShape(Shape):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    genre = serializers.CharField(default="", max_length=100)
    first_sentences = whole_number(
        most=10**6, default=None, help_text="How many of each document to label. All if absent."
    )
    for_training = serializers.BooleanField(default=False)
    columns = NameMap(required=False, help_text='Which column is what: `{"text": "Sentence"}`.')
    labels = NameMap(required=False, help_text='The scheme’s name for a label: `{"S": "STATE"}`.')
    annotator = serializers.CharField(
        required=False, max_length=150, help_text="Who gave the labels, if the files do not say."
    )
    model = serializers.BooleanField(default=False, help_text="The labels are a model’s.")
    one_per_line = serializers.BooleanField(default=False, help_text="Each line is one item.")
    language = LanguageField(
        required=False, help_text="Of all the texts. If absent, the files say or it is detected."
    )
    # How a table is read. A problem that names a flag of `clausewise import` is settled here.
    layout = serializers.ChoiceField(["wide", "long", "raters-in-rows"], required=False)
    files_are = serializers.ChoiceField(
        ["rows", "documents", "annotators"], required=False, help_text="As the flag `--files`."
    )
    sheet = serializers.CharField(required=False, max_length=200)
    header_line = serializers.IntegerField(required=False, min_value=0, max_value=10**7)
    annotators = serializers.ListField(child=serializers.CharField(), required=False)
    ignore = serializers.ListField(child=serializers.CharField(), required=False)
    missing = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)
    match = serializers.ChoiceField(["id", "text"], required=False)
    rejected = serializers.ChoiceField(["keep", "drop"], required=False)
    empty_files = serializers.ChoiceField(["finished", "unread"], required=False)
    unfinished = serializers.ChoiceField(["keep", "drop"], required=False)
    build_scheme = serializers.BooleanField(
        default=False,
        help_text="Replace the scheme of a project without texts by one that fits the files’ "
        "spans and relations. The summary then has it as `scheme`.",
    )
    encoding = serializers.CharField(
        required=False, max_length=40, help_text="As `windows-1250`. Detected if absent."
    )


@operation(Role.LEAD, query=PageQuery, reply=ImportShape)
def list_imports(call: Call) -> QuerySet[Import]:
    """List a project’s imports, the latest first."""
    return call.project.imports.order_by("-pk")


@operation(Role.LEAD, body=NewImportShape, takes_files=True, reply=ImportShape, status=202)
def start_import(call: Call) -> Import:
    """Upload files with texts, and any labels that they carry.

    A worker imports them, all or none. Read the import until its state is no longer `pending`.
    """
    uploaded, allowance = call.data.pop("files"), Allowance()
    for file in uploaded:
        allowance.spend(file.name, file.size)
    files = [SourceFile(file.name, file.read()) for file in uploaded]
    placing = {key: call.data.pop(key) for key in ("genre", "first_sentences", "for_training")}
    options = {**call.data, "files": call.data.get("files_are"), "confirmed": True}
    return importing.start_upload(call.project, files, options=options, **placing)


@operation(Role.LEAD, reply=ImportShape)
def get_import(call: Call, id: int) -> Import:
    """Read how an import stands."""
    return get_object_or_404(call.project.imports, pk=id)


@operation(Role.LEAD, reply=NothingShape)
def discard_import(call: Call, id: int) -> dict[str, Any]:
    """Discard an upload that waits in `preview`."""
    importing.discard(get_object_or_404(call.project.imports, pk=id))
    return {}

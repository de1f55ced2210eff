from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.items import parsing
from annotation.models import ProjectDocument, Role, Segmenter
from annotation.repair import clauses, segmenting
from annotation.views.clauses import segmenter_file, with_clauses
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape, whole_number
from clausewise.api.resources.jobs import JobShape
from corpora.clauses.model import MOST_BYTES
from jobs.models import Job


class ClausesShape(Shape):
    starts = serializers.ListField(child=whole_number(0), help_text="Where each clause begins.")
    seen = serializers.CharField(help_text="A fingerprint. Send back the one that you read.")


class SegmenterShape(Shape):
    is_own = serializers.BooleanField(help_text="Whether the project has one of its own.")
    examples = serializers.IntegerField(help_text="The documents that it would be trained on.")
    job = JobShape(allow_null=True, help_text="Training, and then cutting what nobody has begun.")


class SegmenterFileShape(Shape):
    file = serializers.FileField()


@operation(Role.LEAD, reply=ClausesShape)
def get_clauses(call: Call, id: int) -> dict[str, Any]:
    """Read where a document’s clauses begin."""
    return _clauses(_document(call, id))


@operation(Role.LEAD, body=ClausesShape, reply=ClausesShape)
def correct_clauses(call: Call, id: int) -> dict[str, Any]:
    """Cut a document that nobody has begun. It becomes an example for the segmenter."""
    clauses.correct(_document(call, id), call.data["starts"], call.data["seen"])
    return _clauses(_document(call, id))


@operation(Role.LEAD, reply=SegmenterShape)
def get_segmenter(call: Call) -> dict[str, Any]:
    """Read how the project’s segmenter stands."""
    return _state(call)


@operation(Role.LEAD, reply=SegmenterShape, status=202)
def train_segmenter(call: Call) -> dict[str, Any]:
    """Train a segmenter on the corrected documents. Read it until its `job` has finished."""
    segmenting.start(with_clauses(call.project))
    return _state(call)


@operation(Role.LEAD, reply=SegmenterShape, status=202)
def remove_segmenter(call: Call) -> dict[str, Any]:
    """Go back to the built-in segmenter."""
    segmenting.remove(with_clauses(call.project))
    return _state(call)


@operation(Role.LEAD)
def download_segmenter(call: Call) -> HttpResponseBase:
    """Download the segmenter, for another project."""
    return segmenter_file(call.project)


@operation(Role.LEAD, body=SegmenterFileShape, takes_files=True, reply=SegmenterShape, status=202)
def upload_segmenter(call: Call) -> dict[str, Any]:
    """Use a segmenter from another project."""
    segmenting.upload(with_clauses(call.project), call.data["file"].read(MOST_BYTES + 1))
    return _state(call)


@operation(Role.LEAD, reply=JobShape, status=202)
def start_parsing(call: Call) -> Job | None:
    """Have spaCy parse the documents that have no parse."""
    parsing.start(call.project)
    return parsing.status(call.project).job


def _document(call: Call, id: int) -> ProjectDocument:
    return get_object_or_404(with_clauses(call.project).documents.live(), pk=id)


def _clauses(document: ProjectDocument) -> dict[str, Any]:
    starts = [begin for begin, _ in clauses.of(document)]
    return {"starts": starts, "seen": clauses.fingerprint(document)}


def _state(call: Call) -> dict[str, Any]:
    return {
        "is_own": Segmenter.objects.filter(project=call.project).exists(),
        "examples": segmenting.examples(call.project).count(),
        "job": segmenting.status(call.project).job,
    }

from collections import defaultdict
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.forms import genres_of
from annotation.forms.assigning import AssigneesForm, GenreForm
from annotation.models import Assignment, Batch, Project, Role
from annotation.projects import lifecycle
from annotation.work import assignment, pace
from clausewise.api.forms import FormShape, changed, checked, ids
from clausewise.api.operations import Call, operation
from clausewise.api.parsing import Shape, an_id
from clausewise.api.resources.batches import BatchShape
from common.errors import Refused


class AssigneesShape(Shape):
    people = ids(help_text="The annotators who alone get it. With nobody, it is open to all.")


class GenreShape(FormShape):
    form = GenreForm
    people = ids(required=False, help_text="The annotators who alone get it.")


class AssignedDocumentShape(AssigneesShape):
    document = serializers.IntegerField()


class AssignmentShape(Shape):
    genres = GenreShape(many=True, help_text="An `overlap` of null is the project’s.")
    documents = AssignedDocumentShape(many=True, help_text="Those that are not open to all.")


class SuccessorShape(Shape):
    to = an_id(required=False, help_text="An annotator’s id. If absent, anyone may take it.")


class PaceShape(Shape):
    member = serializers.IntegerField(source="member.pk")
    submitted = serializers.IntegerField()
    seconds_per_item = serializers.FloatField(allow_null=True)
    last_submitted_at = serializers.DateTimeField(allow_null=True)
    is_behind = serializers.BooleanField()


class ProgressShape(Shape):
    remaining = serializers.IntegerField(help_text="Judgments still to come in the main round.")
    per_day = serializers.FloatField()
    finish = serializers.DateField(allow_null=True)
    annotators = PaceShape(many=True)


@operation(Role.LEAD, reply=AssignmentShape)
def get_assignment(call: Call) -> dict[str, Any]:
    """Read who gets which genres and documents."""
    return _state(call.project)


@operation(Role.LEAD, body=GenreShape, reply=AssignmentShape)
def assign_genre(call: Call) -> dict[str, Any]:
    """Give a genre its own annotators, its own overlap, or both. What you leave out stays."""
    project, genre = call.project, call.data["genre"]
    if genre not in (known := genres_of(project)):
        raise Refused(f"No document has the genre “{genre}”. Known: {', '.join(known) or 'none'}.")
    data = changed(lambda data: GenreForm.of(project, genre, data), call.data)
    lifecycle.configure_genre(project, **data)
    return _state(project)


@operation(Role.LEAD, body=AssigneesShape, reply=AssignmentShape)
def assign_document(call: Call, id: int) -> dict[str, Any]:
    """Reserve a document for some annotators."""
    document = get_object_or_404(call.project.documents.in_corpus(), pk=id)
    people = checked(AssigneesForm(call.project, call.data))["people"]
    assignment.assign(call.project, people, document=document)
    return _state(call.project)


@operation(Role.LEAD, body=SuccessorShape, reply=BatchShape)
def reassign_batch(call: Call, id: int) -> Batch:
    """Take an open batch from its annotator, who keeps the drafts."""
    batch, successor = get_object_or_404(Batch, member__project=call.project, pk=id), None
    if "to" in call.data:
        successor = assignment.annotators(call.project).filter(pk=call.data["to"]).first()
        if successor is None:
            raise Refused(f"Member {call.data['to']} is not an annotator who can be given work.")
    assignment.reassign(batch, successor)
    batch.refresh_from_db()
    return batch


@operation(Role.LEAD, reply=ProgressShape, is_slow=True)
def get_progress(call: Call) -> dict[str, Any]:
    """Read how much work is left, and each annotator’s pace."""
    return vars(pace.forecast(call.project)) | {"annotators": pace.of_annotators(call.project)}


def _state(project: Project) -> dict[str, Any]:
    people = defaultdict(list)
    rows = Assignment.objects.filter(member__project=project).order_by("document", "member")
    for document, genre, member in rows.values_list("document", "genre", "member"):
        people[document or genre].append(member)
    return {
        "genres": [
            {"genre": name, "overlap": project.genre_overlaps.get(name), "people": people[name]}
            for name in genres_of(project)
        ],
        "documents": [{"document": k, "people": v} for k, v in people.items() if type(k) is int],
    }

from functools import partial

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.forms.texts import DocumentForm
from annotation.models import ProjectDocument, Role, Task
from annotation.projects import tasks
from annotation.repair import actions, details, texts
from clausewise.api.forms import FormShape, checked, filled
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import LanguageField, Shape
from clausewise.api.resources.tasks import TaskShape


class DocumentShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    metadata = serializers.DictField()
    for_training = serializers.BooleanField()
    language = serializers.CharField(help_text="A BCP 47 tag, or empty if it is unknown.")
    removed_at = serializers.DateTimeField(allow_null=True)


class DocumentWithTextShape(DocumentShape):
    text = serializers.CharField(source="version.text")


class DocumentChangeShape(FormShape):
    form, is_change = DocumentForm, True
    language = LanguageField(help_text="A BCP 47 tag such as `pt-BR`, or empty for unknown.")


class LanguagesShape(Shape):
    language = LanguageField(help_text="A BCP 47 tag such as `pt-BR`.")
    only_unknown = serializers.BooleanField(default=False, help_text="Keep those that are known.")


class DocumentQuery(PageQuery):
    name = serializers.CharField(required=False)
    genre = serializers.CharField(required=False, source="metadata__genre")
    for_training = serializers.BooleanField(required=False)
    removed = serializers.BooleanField(default=False, help_text="List the removed ones instead.")


@operation(Role.LEAD, query=DocumentQuery, reply=DocumentShape)
def list_documents(call: Call) -> QuerySet[ProjectDocument]:
    """List a project’s documents, without their texts."""
    is_live = not call.data.pop("removed")
    return _documents(call).filter(is_live=is_live, **call.data).order_by("pk")


@operation(Role.LEAD, reply=DocumentWithTextShape)
def get_document(call: Call, id: int) -> ProjectDocument:
    """Read a document with its text."""
    return get_object_or_404(_documents(call), pk=id, is_live=True)


@operation(Role.LEAD, body=DocumentChangeShape, reply=DocumentShape)
def update_document(call: Call, id: int) -> ProjectDocument:
    """Change a document’s name, genre, language or length.

    With another language it is cut again, if nobody has begun it.
    """
    document = get_object_or_404(_documents(call), pk=id, is_live=True)
    form = filled(partial(DocumentForm, document), call.data)
    data = checked(form)
    details.change(document, {name: data[name] for name in form.changed_data})
    return _documents(call).get(pk=id)


@operation(Role.LEAD, reply=DocumentShape)
def remove_document(call: Call, id: int) -> ProjectDocument:
    """Take a document out of work, figures and exports. Its labels are kept."""
    texts.remove(get_object_or_404(_documents(call), pk=id))
    return _documents(call).get(pk=id)


@operation(Role.LEAD, reply=DocumentShape)
def restore_document(call: Call, id: int) -> ProjectDocument:
    """Bring a removed document back, with all its labels."""
    texts.restore(get_object_or_404(_documents(call), pk=id))
    return _documents(call).get(pk=id)


@operation(Role.LEAD, body=LanguagesShape, reply=TaskShape, status=202)
def change_languages(call: Call) -> Task:
    """Set the language of all documents. The task’s result says how many were `cut_again`."""
    if not call.data["language"]:
        raise serializers.ValidationError({"language": "Choose a language."})
    return tasks.start(call.member, actions.change_languages, call.data)


def _documents(call: Call) -> QuerySet[ProjectDocument]:
    documents = call.project.documents
    return (documents.live() | documents.removed()).annotate(language=F("version__language"))

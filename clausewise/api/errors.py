"""Every failure has one shape: a sentence, and a list of problems."""

from collections.abc import Iterator
from typing import Any, TypedDict

from django.core.exceptions import SuspiciousOperation
from django.http import Http404
from rest_framework import serializers
from rest_framework.exceptions import APIException, NotFound, ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from clausewise.api.parsing import Shape
from common.errors import Refused
from common.lanes import Busy
from corpora.formats import BadInput


class Problem(TypedDict):
    index: int | None
    field: str | None
    message: str


class ProblemShape(Shape):
    index = serializers.IntegerField(allow_null=True, help_text="Of the entry, counted from 0.")
    field = serializers.CharField(allow_null=True)
    message = serializers.CharField()


class ErrorShape(Shape):
    detail = serializers.CharField(help_text="A sentence for a person.")
    problems = ProblemShape(many=True)


class EntriesRefused(Refused):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("Nothing was stored, because some entries have problems.")
        self.problems = problems


def problems_in(detail: Any, index: int | None = None, field: str = "") -> Iterator[Problem]:
    """The REST framework's nested messages as a flat list."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from problems_in(inner, index, f"{field}.{key}".strip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from problems_in(inner, index, field)
    else:
        yield Problem(index=index, field=field or None, message=str(detail))


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """The reply for an error that is the sender's. Any other is a fault, and gets None."""
    match error:
        case EntriesRefused():
            return _reply(422, str(error), error.problems)
        case Busy():
            body = {"detail": str(error), "problems": []}
            return Response(body, 503, headers={"Retry-After": "2"})
        case Refused():
            return _reply(422, str(error), [])
        case BadInput():
            causes = [str(problem) for problem in error.problems]
            return _reply(422, "Nothing was stored.", list(problems_in(causes)))
        case ValidationError():
            return _reply(400, "The request is not valid.", list(problems_in(error.detail)))
        case SuspiciousOperation():
            error = ParseError("The request is too large, or has too many parts.")
        case Http404():
            error = NotFound("It does not exist, or is hidden from you.")
    if isinstance(error, APIException) and (response := exception_handler(error, context)):
        response.data = {"detail": str(error.detail), "problems": []}
        return response
    return None


def _reply(status: int, sentence: str, problems: list[Problem]) -> Response:
    return Response({"detail": sentence, "problems": problems}, status)

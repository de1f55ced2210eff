"""Make REST framework views of operations."""

from collections.abc import Callable
from inspect import getdoc
from typing import Any

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from clausewise.api import retries
from clausewise.api.errors import ErrorShape
from clausewise.api.operations import Operation
from clausewise.api.paging import Pages
from clausewise.api.parsing import StrictJSONParser


class AnyAccept(DefaultContentNegotiation):
    """A route has one kind of reply, and asking for `text/csv` must not refuse a download."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def route(pattern: str, **operations: Operation) -> URLPattern:
    """A path below /api/v1/, with an operation for each HTTP method."""
    takes_files = any(each.takes_files for each in operations.values())
    attributes = {method: _handler(method, each) for method, each in operations.items()} | {
        "operations": operations,
        "http_method_names": [*operations],
        "parser_classes": [MultiPartParser if takes_files else StrictJSONParser],
        "content_negotiation_class": AnyAccept,
        "pagination_class": Pages,
    }
    view: type[APIView] = type("Route", (APIView,), attributes)
    return path(f"api/v1/{pattern}", view.as_view())


def _handler(method: str, operation: Operation) -> Callable[..., HttpResponseBase]:
    def handle(view: APIView, request: Request, /, **arguments: Any) -> HttpResponseBase:
        return operation.respond(request, **arguments)

    function = operation.function
    summary, _, details = (getdoc(function) or "").partition("\n\n")
    roles = [str(role) for role in operation.roles]
    return extend_schema(
        operation_id=function.__name__,
        tags=[function.__module__.rpartition(".")[2]],
        summary=summary.rstrip("."),
        description=f"{details}\n\nRoles: {', '.join(roles) or 'any account'}.".strip(),
        extensions={"x-roles": roles},
        parameters=[
            *([operation.query] if operation.query().fields else []),
            *([] if method == "get" else [retries.PARAMETER]),
        ],
        request=operation.body,
        responses=_replies(operation),
    )(handle)


def _replies(operation: Operation) -> dict[Any, Any]:
    failure = {"4XX": OpenApiResponse(ErrorShape, "Nothing was changed, and the reply says why.")}
    if operation.reply is None:
        return {(200, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "The file."), **failure}
    return {operation.status: operation.reply(many=operation.is_list), **failure}

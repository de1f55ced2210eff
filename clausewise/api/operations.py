"""The one door to the API.

An operation is a function that states its roles and shapes. That one statement authorises it,
parses for it, writes its reply and describes it in the OpenAPI schema.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from django.http import Http404, HttpResponseBase
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from accounts.models import User
from annotation.models import Member, Project, Role
from annotation.projects import lifecycle, members
from clausewise.api import retries
from clausewise.api.paging import PageQuery, Pages
from clausewise.api.parsing import Shape
from common.lanes import slow_lane

ANY_ACCOUNT: tuple[Role, ...] = ()
"""The roles of an operation outside any project."""


@dataclass(frozen=True)
class AccountCall:
    request: Request
    user: User
    # The checked body or, if the operation has none, the checked query.
    data: dict[str, Any]


@dataclass(frozen=True)
class Call(AccountCall):
    member: Member

    @property
    def project(self) -> Project:
        return self.member.project


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    roles: Sequence[Role]
    query: type[Shape] = Shape
    body: type[Shape] | None = None
    # None for a file, which the function sends itself.
    reply: type[Serializer[Any]] | None = None
    status: int = 200
    takes_files: bool = False
    # Outside any project: only for those who may create one.
    creates_project: bool = False
    # Its cost grows with the project, so it takes turns with others of its kind.
    is_slow: bool = False

    @property
    def is_list(self) -> bool:
        return issubclass(self.query, PageQuery)

    def respond(self, request: Request, project: str | None = None, **ids: Any) -> HttpResponseBase:
        user = cast(User, request.user)
        call: AccountCall
        if project is None:
            if self.creates_project and not lifecycle.may_create(user):
                raise PermissionDenied("Only leads and the administrator create projects.")
            call = AccountCall(request, user, self._parse(request))
        else:
            member = self._admit(user, project)
            call = Call(request, user, self._parse(request), member)
        with slow_lane() if self.is_slow else nullcontext():
            return self._reply(request, call, partial(self.function, call, **ids))

    def _reply(
        self, request: Request, call: AccountCall, act: Callable[[], Any]
    ) -> HttpResponseBase:
        if self.reply is None:
            return cast(HttpResponseBase, act())
        show = partial(self.reply, context={"call": call})
        if self.is_list:
            pages = Pages()
            page = pages.paginate_queryset(act(), request)
            return pages.get_paginated_response(show(page, many=True).data)
        return Response(retries.once(request, act, lambda done: show(done).data), self.status)

    def _admit(self, user: User, slug: str) -> Member:
        member = members.find(user, slug)
        if member is None:
            raise Http404  # outsiders do not learn which projects exist
        if not set(self.roles) & set(member.roles):
            raise PermissionDenied(f"This needs the role {' or '.join(self.roles)}.")
        return member

    def _parse(self, request: Request) -> dict[str, Any]:
        # As a plain dict, or an absent boolean would be read as an unticked box.
        shape = self.query(data=request.query_params.dict())
        shape.is_valid(raise_exception=True)
        if self.body:
            shape = self.body(data=request.data)
            shape.is_valid(raise_exception=True)
        return dict(shape.validated_data)


def operation(*roles: Role, **shapes: Any) -> Callable[[Callable[..., Any]], Operation]:
    """The function's name is the operation's public id, and its docstring is public too."""
    return lambda function: Operation(function, roles, **shapes)

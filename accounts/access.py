"""Doors to the pages outside projects. Signing in is asked of every view, by the middleware."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase

from accounts.http import SignedInRequest
from accounts.models import User

AccountView = Callable[Concatenate[SignedInRequest, ...], HttpResponseBase]
View = Callable[..., HttpResponseBase]


def for_users_who(qualify: Callable[[User], bool]) -> Callable[[AccountView], View]:
    """Answer 403 to anyone else. Put it above `require_POST`, so that no method gets past it."""

    def guard(view: AccountView) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, **kwargs: Any) -> HttpResponseBase:
            if not qualify(request.user):
                raise PermissionDenied
            return view(request, **kwargs)

        return guarded

    return guard


for_administrators = for_users_who(lambda user: user.is_superuser)

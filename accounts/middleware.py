from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

View = TypeVar("View", bound=Callable[..., Any])


def open_to_guests(view: View) -> View:
    """Mark one of the few views to which a guest is somebody."""
    vars(view)["open_to_guests"] = True
    return view


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in user, unless it is marked `login_not_required`.

    A guest counts as signed out, except in the views that are marked `open_to_guests`.
    """

    def process_view(self, request: HttpRequest, view_func: Callable[..., Any], *rest: Any) -> Any:
        if getattr(request.user, "is_guest", False) and not hasattr(view_func, "open_to_guests"):
            request.user = AnonymousUser()
        return super().process_view(request, view_func, *rest)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            # A plain redirect would swap the sign-in page into a fragment.
            page = urlsplit(request.headers.get("HX-Current-URL", "/")).path
            return HttpResponseClientRedirect(f"{reverse('sign-in')}?{urlencode({'next': page})}")
        if request.content_type == "application/json":
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)

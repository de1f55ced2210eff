"""A form that arrives twice is acted on once, and both requests get the same answer.

Django masks the CSRF token anew for each page. So the same token with the same entries is the same
press of a button: a double click, a key that bounced, or a reload. The answer may hold a session
or a secret link. It is stored under a key that only that request has the makings of.
"""

import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import SentForm
from common import languages

View = TypeVar("View", bound=Callable[..., Any])

# A redirect says that the work was done. The second request may be a long upload behind the first.
KEEP_DONE = timedelta(minutes=10)
# Any other page says what was wrong, and a reload should soon try again.
KEEP_OBJECTION = timedelta(seconds=5)
KEEP_SECRET = timedelta(hours=24)
PATIENCE_SECONDS = 30
PAUSE_SECONDS = 0.05


class Claim(NamedTuple):
    key: str
    cipher: Fernet

    @classmethod
    def of(cls, identity: str) -> "Claim":
        digest = salted_hmac(__name__, identity, algorithm="sha512").digest()
        return cls(digest[:32].hex(), Fernet(urlsafe_b64encode(digest[32:])))

    def earlier_answer(self, hold_for: timedelta) -> bytes | None:
        """None for the first request, which must `keep` or `release`. Later ones wait for it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            sent = SentForm.objects.filter(key=self.key, expires_at__gt=timezone.now()).first()
            if sent is None and self._be_first(hold_for):
                return None
            if sent and sent.answer:
                return self.cipher.decrypt(sent.answer)
            time.sleep(PAUSE_SECONDS)
        raise TimeoutError

    def keep(self, answer: bytes, kept_for: timedelta) -> None:
        SentForm.objects.filter(key=self.key).update(
            answer=self.cipher.encrypt(answer).decode(), expires_at=timezone.now() + kept_for
        )

    def release(self) -> None:
        SentForm.objects.filter(key=self.key).delete()

    def _be_first(self, hold_for: timedelta) -> bool:
        now = timezone.now()
        try:
            with transaction.atomic():
                SentForm.objects.filter(expires_at__lte=now).delete()
                SentForm.objects.create(key=self.key, expires_at=now + hold_for)
        except IntegrityError:
            return False
        return True


def writes_nothing(view: View) -> View:
    """Mark a view, such as a preview, that may as well run twice."""
    vars(view)["writes_nothing"] = True
    return view


def shows_secret(response: HttpResponse) -> HttpResponse:
    """Mark a page with a new link or token, so that a reload shows it again and makes no other."""
    vars(response)["shows_secret"] = True
    return response


class OncePerForm:
    """It wraps the middleware that sets cookies, since the browser drops the first answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if claim := vars(request).get("form_claim"):
            _keep(claim, response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *rest: Any) -> HttpResponse | None:
        is_exempt = hasattr(view, "writes_nothing") or hasattr(view, "csrf_exempt")
        if request.method != "POST" or is_exempt or not (claim := _claim_of(request)):
            return None
        try:
            answer = claim.earlier_answer(KEEP_DONE)
        except TimeoutError:
            with languages.reading(request):
                return render(request, "accounts/sent_already.html", status=409)
        if answer is not None:
            return _unpacked(answer)
        vars(request)["form_claim"] = claim
        return None


def _claim_of(request: HttpRequest) -> Claim | None:
    """A program sends its cookie for a token, which is the same for all that it sends."""
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
        return None
    cookies = [settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME]
    identity = json.dumps(
        [
            request.get_full_path(),
            [request.COOKIES.get(name) for name in cookies],
            list(request.POST.lists()),
            [(file.name, file.size) for _, files in request.FILES.lists() for file in files],
        ]
    )
    return Claim.of(identity)


def _keep(claim: Claim, response: HttpResponseBase) -> None:
    if not isinstance(response, HttpResponse) or response.status_code >= 400:
        claim.release()
        return
    kept_for = KEEP_DONE if "Location" in response.headers else KEEP_OBJECTION
    claim.keep(_packed(response), KEEP_SECRET if hasattr(response, "shows_secret") else kept_for)


def _packed(response: HttpResponse) -> bytes:
    cookies = {name: (cookie.value, dict(cookie)) for name, cookie in response.cookies.items()}
    head = json.dumps([response.status_code, dict(response.headers), cookies])
    return head.encode() + b"\n" + response.content


def _unpacked(packed: bytes) -> HttpResponse:
    head, _, content = packed.partition(b"\n")
    status, headers, cookies = json.loads(head)
    if location := headers.get("Location"):
        response: HttpResponse = HttpResponseRedirect(location, status=status, headers=headers)
    else:
        response = HttpResponse(content, status=status, headers=headers)
    for name, (value, attributes) in cookies.items():
        response.cookies[name] = value
        response.cookies[name].update(attributes)
    return response

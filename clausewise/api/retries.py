"""A write that is sent again with its `Idempotency-Key` gets the first reply, and does nothing."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

from accounts.once import Claim
from common.errors import Refused

HEADER = "Idempotency-Key"
KEEP = timedelta(hours=24)
PARAMETER = OpenApiParameter(
    HEADER,
    location=OpenApiParameter.HEADER,
    description="A new UUID. For 24 hours, sending the request again repeats only its reply.",
)


class Unanswered(APIException):
    status_code = 409
    default_detail = (
        f"The first request with this {HEADER} is still running, or the server stopped during it. "
        "Send it again later. If this stays so, check whether it took effect, and use a new key."
    )


def once(request: Request, act: Callable[[], Any], show: Callable[[Any], Any]) -> Any:
    """The body of the reply: what `show` makes of the result of `act`, now or the first time."""
    key = request.headers.get(HEADER)
    if not key or request.method == "GET":
        return show(act())
    # With the token in it, nobody else can meet this key, or read the reply in the database.
    claim = Claim.of(json.dumps([HEADER, key, request.headers["Authorization"]]))
    asked = _fingerprint(request)
    try:
        earlier = claim.earlier_answer(KEEP)
    except TimeoutError:
        raise Unanswered from None
    if earlier is not None:
        first_asked, body = json.loads(earlier)
        if first_asked != asked:
            raise Refused(f"This {HEADER} was used for another request. Give each its own.")
        return body
    try:
        done = act()
    except Exception:
        claim.release()  # a write that fails has stored nothing
        raise
    body = show(done)
    claim.keep(json.dumps([asked, body], cls=JSONEncoder).encode(), KEEP)
    return body


def _fingerprint(request: Request) -> str:
    """Of what was parsed, since a multipart body has a new boundary each time."""
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    asked = [request.method, request.get_full_path(), data]
    text = json.dumps(asked, sort_keys=True, default=_of_file)
    return hashlib.sha256(text.encode()).hexdigest()


def _of_file(file: Any) -> list[str]:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return [file.name, digest.hexdigest()]

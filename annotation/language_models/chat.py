"""One request to an endpoint that speaks the OpenAI chat API.

Nothing that leaves this module holds the key or the address, so no exception's text is passed on.
"""

import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from common.endpoints import Endpoint
from common.text import storable

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 10, 300
LONGEST_REPLY = 2**21
LONGEST_WAIT = 7 * 24 * 3600
LONGEST_MESSAGE = 300
ABOUT_THE_REQUEST = (400, 413, 422)
BUSY = (408, 409, 429)
GATEWAY_GAVE_UP = (504, 524)


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_off: bool
    tokens: int | None
    model: str


class Failure(Exception):
    """Its text is for the lead."""


class Busy(Failure):
    """Nothing was paid, and the same request may do later."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Unusable(Failure):
    """Nothing was paid, and no request will do until the administrator acts."""


class Rejected(Failure):
    """Nothing was paid, and the fault may lie with this item: it is too long, say."""


class Lost(Failure):
    """The request went out, and may have been paid for."""


def ask(endpoint: Endpoint, body: bytes) -> Reply:
    import requests  # slow to import, and few sites have an endpoint
    from urllib3.exceptions import MaxRetryError

    def sign(request: "PreparedRequest") -> "PreparedRequest":
        """As `auth`, since a .netrc file would replace a plain header."""
        if endpoint.key:
            request.headers["Authorization"] = f"Bearer {endpoint.key}"
        return request

    try:
        with requests.post(
            f"{endpoint.url}/chat/completions",
            data=body,
            headers={"Content-Type": "application/json"},
            auth=sign,
            timeout=(SECONDS_TO_CONNECT, SECONDS_TO_ANSWER),
            allow_redirects=False,
            stream=True,
        ) as response:
            content = _content(response)
    except requests.RequestException as error:
        if not isinstance(next(iter(error.args), None), MaxRetryError):  # so it was connected
            raise Lost("The connection broke or timed out before the answer came.") from None
        if isinstance(error, requests.exceptions.SSLError):
            raise Unusable("No secure connection to the endpoint could be made.") from None
        raise Busy("The endpoint cannot be reached.") from None
    if response.status_code != 200:
        raise _failure(response, _message(content, endpoint))
    return _reply(content, endpoint)


def _content(response: "Response") -> Any:
    data = bytearray()
    for piece in response.iter_content(2**16):
        data += piece
        if len(data) > LONGEST_REPLY:
            return None
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _reply(content: Any, endpoint: Endpoint) -> Reply:
    try:
        choice = content["choices"][0]
        text = choice["message"].get("content") or choice["message"].get("refusal") or ""
        tokens = (content.get("usage") or {}).get("total_tokens")
        return Reply(
            storable(text.replace(endpoint.key, "…") if _is_secret(endpoint.key) else text),
            is_cut_off=choice.get("finish_reason") == "length",
            tokens=tokens if type(tokens) is int and 0 < tokens < 2**31 else None,
            model=_discreet(str(content.get("model") or ""), endpoint)[:200],
        )
    except (AttributeError, LookupError, TypeError):
        raise Lost("The reply is not one of the OpenAI chat API.") from None


def _failure(response: "Response", message: str) -> Failure:
    status = response.status_code
    cause = f"The endpoint answered with status {status}" + (f": {message}" if message else ".")
    if status in (401, 403):  # Their messages quote parts of the key.
        return Unusable(f"The endpoint did not accept the server’s key (status {status}).")
    if 300 <= status < 400:
        return Unusable("The endpoint redirects to another address, where no text is sent.")
    if status in ABOUT_THE_REQUEST:
        return Rejected(cause)
    if status in GATEWAY_GAVE_UP or status < 300:
        return Lost(cause)
    if status in BUSY or status >= 500:
        return Busy(cause, _seconds(response.headers.get("Retry-After", "")))
    return Unusable(cause)


def _seconds(retry_after: str) -> float | None:
    """The header has a number of seconds, or a date."""
    seconds = math.nan
    with suppress(ValueError):
        seconds = float(retry_after)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(retry_after)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return min(seconds, LONGEST_WAIT) if seconds > 0 else None


def _message(content: Any, endpoint: Endpoint) -> str:
    error = content.get("error", content) if isinstance(content, dict) else None
    message = error.get("message") if isinstance(error, dict) else error
    return _discreet(message, endpoint)[:LONGEST_MESSAGE] if isinstance(message, str) else ""


def _discreet(text: str, endpoint: Endpoint) -> str:
    """Without any word that is an address, or has an end of the key, as `sk-abc***wxyz` has."""
    marks = ["://", endpoint.key[:6], endpoint.key[-4:]] if _is_secret(endpoint.key) else ["://"]
    words = re.split(r"\s+", storable(text).strip())
    return " ".join("…" if any(mark in word for mark in marks) else word for word in words)


def _is_secret(key: str) -> bool:
    """Local servers are given a word such as `none`, which an answer may well hold."""
    return len(key) >= 8

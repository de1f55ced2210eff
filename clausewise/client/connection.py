"""Requests to one server: with the token, retried, and with errors in words."""

import re
import uuid
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from clausewise.client.errors import ApiError, ClientError, Unreachable

PAGE_SIZE = 500
CONNECT_SECONDS = 10
# 409 says that an earlier try of the same write is still running.
TRY_AGAIN = (409, 429, 502, 503, 504)
BROKEN = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class Connection:
    def __init__(self, url: str, token: str, *, retries: int, timeout: float) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ClientError("Give the site’s address, such as https://labels.example.org.")
        # Checked here, since requests would quote a bad header in its error.
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise ClientError(
                "Give a token, or set CLAUSEWISE_TOKEN. To make one, click your name on the site."
            )
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self._retries, self._timeout = retries, timeout

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        # Writes are retried too: their key makes the server act once.
        retry = Retry(
            retries,
            other=0,
            allowed_methods=None,
            status_forcelist=TRY_AGAIN,
            backoff_factor=0.5,
            raise_on_status=False,
        )
        self._session = requests.Session()
        self._session.auth = sign  # As a plain header, it would lose to a .netrc file.
        self._session.mount(f"{parts.scheme}://", HTTPAdapter(max_retries=retry))

    def close(self) -> None:
        self._session.close()

    def call(self, method: str, path: str, **options: Any) -> Any:
        """The reply's JSON, the bytes of a file, or None."""
        if urlsplit(path).netloc:
            raise ClientError("Give a route such as “projects/”, and no whole address.")
        asked = f"{method.upper()} {path}"
        reply = self._send(method.upper(), path.lstrip("/"), options)
        is_json = reply.headers.get("Content-Type", "").split(";")[0] == "application/json"
        if reply.is_redirect:
            where = reply.headers["Location"].split("?")[0]
            detail = f"The server points to {where}, which is not followed. Check the address."
            raise ApiError(asked, reply.status_code, detail)
        if not reply.ok:
            body = reply.json() if is_json else None
            said = body if isinstance(body, dict) else {}
            detail = said.get("detail", f"{self.url} answered “{reply.reason}”.")
            raise ApiError(asked, reply.status_code, detail, said.get("problems", ()))
        if is_json and reply.content:
            return reply.json()
        if reply.content and "Content-Disposition" not in reply.headers:
            raise ClientError(f"The answer to {asked} is not Clausewise’s. Check {self.url}.")
        return reply.content or None

    def listed(self, path: str, filters: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        query = {"page_size": PAGE_SIZE, **filters}
        while True:
            page = self.call("GET", path, params=query)
            yield from page["results"]
            if not page.get("next"):
                return
            # Only the number is taken from the link, so the token stays with this server.
            query["page"] = parse_qs(urlsplit(page["next"]).query)["page"]

    def _send(self, method: str, path: str, options: Mapping[str, Any]) -> requests.Response:
        is_write = method != "GET"
        headers = {"Idempotency-Key": str(uuid.uuid4())} if is_write else {}
        # urllib3 tries again until an answer begins. This loop is for one that then breaks off.
        for _ in range(self._retries + 1):
            reply = None
            try:
                reply = self._session.request(
                    method,
                    f"{self.url}/api/v1/{path}",
                    headers=headers,
                    timeout=(CONNECT_SECONDS, self._timeout),
                    allow_redirects=False,
                    stream=True,
                    **options,
                )
                reply.content  # noqa: B018 (reads it)
                return reply
            except BROKEN as error:
                cause = str(getattr(error.args[0], "reason", error))
                if reply is None:
                    break
        doubt = " If it arrived, it has taken effect once." * is_write
        raise Unreachable(f"{self.url} did not answer {method} {path}.{doubt} Cause: {cause}")

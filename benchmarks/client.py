"""One user over HTTP, sending what the annotator's page sends."""

import json
import re
import secrets
import select
import time
from collections.abc import Callable, Iterator
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode, urlsplit

Entry = dict[str, Any]
SHEET = r'<script id="sheet"[^>]*>(.+?)</script>'
FORM = "application/x-www-form-urlencoded"


class Unanswered(RuntimeError):
    """The server is away, or answered with an error."""


class Refused(Unanswered):
    """The server is there, and will not do it."""


class Preparing(Unanswered):
    """The worker is at it. Its text is the path at which to ask again."""


class Client:
    """Keeps its connection open between requests, as a browser does."""

    def __init__(self, url: str, project: str, patience: float = 60) -> None:
        self.url = url
        self.project = project
        self.cookies = SimpleCookie()
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=patience)
        self.token = ""
        self._user = ""

    def join(self, link: str, username: str) -> None:
        self._get(link)
        account = {"username": username, "password": secrets.token_urlsafe()}
        home = self._get(self._post_form(link, account))
        self._user = _find(r'data-user="(.+?)"', home)

    def resume(self, session: str, user_key: str) -> None:
        """Take up a session that was made on the server, which spares hashing a password."""
        self.cookies.load({"sessionid": session, "csrftoken": secrets.token_hex(16)})
        self._user = user_key

    def close(self) -> None:
        self._connection.close()

    def open(self, page: str) -> str:
        """A page of the project."""
        return self._get(f"/projects/{self.project}/{page}/")

    def look(self, path: str) -> str | None:
        """Ask for a page below the project. If it is being prepared, says where to ask again."""
        path = path if path.startswith("/") else f"/projects/{self.project}/{path}"
        try:
            self._get(path)
        except Preparing as notice:
            return str(notice)
        return None

    def consent(self, token: str, worker_id: str) -> None:
        link = f"/study/{token}/?PROLIFIC_PID={worker_id}"
        self._get(link)
        self._user = _find(r'data-user="(.+?)"', self._get(self._post_form(link, {})))

    def tasks(self, token: str) -> Iterator["Sheet"]:
        """A crowd worker's batches until their part ends, waiting whenever they are asked to."""
        while True:
            page = self._get(f"/study/{token}/work/")
            if found := re.search(SHEET, page, re.DOTALL):
                yield Sheet(json.loads(found[1]))
            elif f"/study/{token}/finish/" in page:
                time.sleep(1)
            else:
                return

    def next_batch(self) -> str:
        """The path of the open batch, or of a new one."""
        return self._post_form(f"/projects/{self.project}/work/", {})

    def next_sheet(self) -> "Sheet":
        return self.sheet(self.next_batch())

    def sheet(self, path: str) -> "Sheet":
        page = self._get(path)
        return Sheet(json.loads(_find(SHEET, page)))

    def send(self, *entries: Entry) -> float:
        """Post entries to the outbox. Returns the milliseconds until all were confirmed."""
        began = time.perf_counter()
        results = self.deliver(*entries)
        milliseconds = (time.perf_counter() - began) * 1000
        if results != [{"saved": True}] * len(entries):
            raise RuntimeError(f"The server did not save it: {results}")
        return milliseconds

    def deliver(self, *entries: Entry) -> list[dict[str, Any]]:
        """Post entries to the outbox. Returns the server's answer to each."""
        body = json.dumps({"user": self._user, "entries": entries})
        answer = self._request("POST", "/outbox/", 200, body, "application/json")
        return list(json.loads(answer)["results"])

    def upload(self, project: str, texts: dict[str, str]) -> None:
        """Send files, by name, that have one segment per line."""
        parts = {f'name="sources"; filename="{name}"': text for name, text in texts.items()}
        boundary = secrets.token_hex()
        body = "".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {field}\r\n\r\n{value}\r\n"
            for field, value in (parts | {'name="one_per_line"': "on"}).items()
        )
        kind = f"multipart/form-data; boundary={boundary}"
        self._request("POST", f"/projects/{project}/texts/", 302, f"{body}--{boundary}--", kind)

    def ask_for_export(self, project: str) -> None:
        choices = {"content": "judgments", "format": "csv", "layout": "long"}
        self._post_form(f"/projects/{project}/export/", choices)

    def call(self, method: str, path: str, body: object = None, status: int = 200) -> Any:
        """The API below /api/v1/projects/, as the owner of `token`."""
        text = None if body is None else json.dumps(body)
        path = f"/api/v1/projects/{path}"
        return json.loads(self._request(method, path, status, text, "application/json"))

    def _get(self, path: str) -> str:
        return self._request("GET", path, 200)

    def _post_form(self, path: str, fields: dict[str, str]) -> str:
        return self._request("POST", path, 302, urlencode(fields), FORM)

    def _request(
        self, method: str, path: str, status: int, body: str | None = None, kind: str = ""
    ) -> str:
        """The text of the answer, or where it redirects to."""
        headers = {"Cookie": "; ".join(f"{c.key}={c.value}" for c in self.cookies.values())}
        if self.token:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        elif kind:
            headers |= {"Content-Type": kind, "X-CSRFToken": self.cookies["csrftoken"].value}
        if (idle := self._connection.sock) and select.select([idle], [], [], 0)[0]:
            self._connection.close()  # the server has hung up meanwhile
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            text = response.read().decode()
        except (HTTPException, OSError) as error:
            self._connection.close()
            raise Unanswered(f"{method} {path}: {error}") from error
        if response.status == 202 and (refresh := response.getheader("Refresh")):
            raise Preparing(refresh.partition("url=")[2])
        if response.status != status:
            fault = Refused if 400 <= response.status < 500 else Unanswered
            raise fault(f"{method} {path} answered {response.status}, not {status}: {text[:200]}")
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return response.getheader("Location", text)


class Sheet:
    """Makes the outbox entries for one batch, like `static/js/worksheet.js`."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        to_do = {item: each for item, each in data["judgments"].items() if not each["locked"]}
        self._last_edit = {item: each["edit"] for item, each in to_do.items()}

    @property
    def stored_values(self) -> list[dict[str, Any]]:
        """As the page was given them, in the order of the text."""
        judgments = self._data["judgments"]
        items = (str(line["item"]) for line in self._data["lines"])
        return [judgments[item]["values"] for item in items if item in judgments]

    def edits(self, choose: Callable[[str, int], int] | None = None) -> Iterator[Entry]:
        """Label every clause: by `choose(item, number of presets)`, or with each preset in turn."""
        presets = self._data["scheme"]["presets"]
        for turn, item in enumerate(self._last_edit):
            preset = presets[choose(item, len(presets)) if choose else turn % len(presets)]
            entry = self._entry("edit") | {
                "item": int(item),
                "base": self._last_edit[item],
                "values": preset["values"],
                "comment": "",
                "flagged": False,
                "seconds": 2.5,
                "guideline": self._data["guideline"],
            }
            self._last_edit[item] = entry["id"]
            yield entry

    def submission(self) -> Entry:
        return self._entry("submit") | {"builds_on": self._last_edit}

    def _entry(self, kind: str) -> Entry:
        return {"type": kind, "id": secrets.token_hex(14), "batch": self._data["batch"]}


def _find(pattern: str, page: str) -> str:
    found = re.search(pattern, page, re.DOTALL)
    if not found:
        raise RuntimeError(f"The page has nothing like {pattern}.")
    return found[1]

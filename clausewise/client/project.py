"""What a study's script needs, and `call` and `rows` for any other route."""

import json
import os
import time
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, Literal, Self

from clausewise.client import rows
from clausewise.client.connection import Connection
from clausewise.client.errors import ApiError, ClientError, JobFailed
from clausewise.client.rows import Row, Rows

Role = Literal["annotator", "adjudicator", "lead"]
File = tuple[str, bytes]
LONGEST_PAUSE = 2.0


class _Routes:
    def __init__(self, connection: Connection, prefix: str, patience: float) -> None:
        self._connection, self._prefix, self._patience = connection, prefix, patience

    def call(
        self,
        method: str,
        path: str = "",
        body: Mapping[str, Any] | None = None,
        *,
        files: Sequence[tuple[str, File]] = (),
        **query: Any,
    ) -> Any:
        """Any route's JSON, or its file as bytes. `files` has pairs of a key and a file."""
        sent = {"data": _as_form(body or {}), "files": files} if files else {"json": body}
        return self._connection.call(method, self._prefix + path, params=query, **sent)

    def rows(self, path: str, **filters: Any) -> Rows:
        """Every page of any list."""
        return Rows(self._connection.listed(self._prefix + path, filters))


class Client(_Routes):
    """A site, as the owner of a token sees it.

    Args:
        url: Its address. Else `CLAUSEWISE_URL`, or the site on this computer.
        token: Else `CLAUSEWISE_TOKEN`.
        retries: How often a request without an answer is sent again.
        timeout: Seconds to wait for an answer.
        patience: Seconds to wait for an import, an export or another job.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        retries: int = 5,
        timeout: float = 300,
        patience: float = 3600,
    ) -> None:
        url = url or os.environ.get("CLAUSEWISE_URL") or "http://127.0.0.1:8000"
        token = token or os.environ.get("CLAUSEWISE_TOKEN", "")
        super().__init__(Connection(url, token, retries=retries, timeout=timeout), "", patience)

    def __repr__(self) -> str:
        return f"<Client of {self._connection.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._connection.close()

    def projects(self) -> Rows:
        return self.rows("projects/")

    def project(self, slug: str) -> "Project":
        return Project(self, self.call("GET", f"projects/{slug}/")["slug"])

    def create_project(self, name: str, **settings: Any) -> "Project":
        """Give a built-in `scheme` or your own `scheme_source`, and settings such as `overlap`."""
        return Project(self, self.call("POST", "projects/", {"name": name, **settings})["slug"])


class Project(_Routes):
    """One project, from `Client.project` or `create_project`. Its routes are below its own."""

    def __init__(self, client: Client, slug: str) -> None:
        super().__init__(client._connection, f"projects/{slug}/", client._patience)
        self.slug = slug
        self.url = f"{self._connection.url}/projects/{slug}/"

    def __repr__(self) -> str:
        return f"<Project {self.url}>"

    def add_texts(self, texts: Iterable[str | Mapping[str, Any]], **options: Any) -> Row:
        """Import texts, or records with `text`, perhaps an `id`, and any metadata."""
        if isinstance(texts, str | Mapping) or hasattr(texts, "columns"):
            raise ClientError("Give a list of texts or records, such as frame.to_dict('records').")
        records = [dict(each) if isinstance(each, Mapping) else {"text": each} for each in texts]
        if not records:
            raise ClientError("The list of texts is empty.")
        for index, record in enumerate(records):
            # The server would skip a blank row. A record with named parts has no `text`.
            if "text" in record and not (isinstance(text := record["text"], str) and text.strip()):
                raise ClientError(f"The text at index {index} is blank or no string: {text!r}.")
        # pandas has NaN for a missing value.
        whole = ({key: each for key, each in record.items() if each == each} for record in records)
        data = "".join(json.dumps(record, default=str) + "\n" for record in whole).encode()
        # Texts without an id are named after their file, so each call needs a name of its own.
        return self._import([(f"texts-{uuid.uuid4().hex[:6]}.jsonl", data)], options)

    def import_files(self, *paths: str | os.PathLike[str], **options: Any) -> Row:
        """Import files of any format, with the options of the route `imports/`."""
        return self._import([(path.name, path.read_bytes()) for path in map(Path, paths)], options)

    def invite(self, name: str, roles: Sequence[Role] = ("annotator",)) -> str:
        """Add a member, and return the link by which they join."""
        link: str = self.call("POST", "members/", {"name": name, "roles": roles})["link"]
        return link

    def add_model_labels(self, model: str, labels: Mapping[int, Mapping[str, Any]]) -> None:
        """Store a model's values by item id: up to 10,000, all or none."""
        judgments = [{"item": int(item), "values": values} for item, values in labels.items()]
        self.call("POST", "model-judgments/", {"model": model, "judgments": judgments})

    def items(self, **filters: Any) -> Rows:
        return self.rows("items/", **filters)

    def judgments(self, *, submitted: bool | None = True, **filters: Any) -> Rows:
        """A row for each judgment, with a column for each field. None gives drafts too."""
        as_row = partial(rows.judgment, models=self._models())
        return self._labels("judgments/", as_row, {"submitted": submitted, **filters})

    def gold(self, **filters: Any) -> Rows:
        """A row for each item that has gold, once the votes submitted so far are counted."""
        self.wait_for_jobs(kind="agreement")
        return self._labels("gold/", rows.gold, filters)

    def figures(self, *, by: str | None = None, drop_problems: bool = False) -> Rows:
        """A row for each figure of the report. `by` is a key of metadata, such as "genre"."""
        report = self.call("GET", "report/", by=by, drop_problems=drop_problems)
        return Rows(map(rows.figure, report["figures"]))

    def export(self, path: str | os.PathLike[str], format: str, **options: Any) -> list[str]:
        """Write an export to `path`. Returns its notes, which say what it leaves out."""
        self.wait_for_jobs(kind="agreement")
        asked = self.call("POST", "exports/", {"format": format, **options})
        done = self._finished("exports", asked, "notes")
        ending, own = Path(path).suffix.lower(), Path(done["name"]).suffix
        if ending != own:
            raise ClientError(f"This export is a {own} file, so end its name in {own}.")
        Path(path).write_bytes(self.call("GET", f"exports/{done['id']}/file/") or b"")
        return list(done["notes"])

    def wait_for_jobs(self, **filters: Any) -> None:
        """Until the jobs that are queued or running now have ended. Later ones do not count."""

        def unfinished() -> set[int]:
            states = ("queued", "running")  # in the order that a job takes, so none slips through
            return {job["id"] for s in states for job in self.rows("jobs/", state=s, **filters)}

        if jobs := unfinished():
            self._until(lambda: not jobs & unfinished(), "A job")

    def _import(self, files: Sequence[File], options: Mapping[str, Any]) -> Row:
        started = self.call("POST", "imports/", options, files=[("files", each) for each in files])
        return dict(self._finished("imports", started, "problems")["summary"])

    def _labels(self, path: str, as_row: Callable[..., Row], filters: Mapping[str, Any]) -> Rows:
        found = self.rows(path, **filters)
        narrowed = {key: filters[key] for key in ("document", "stage", "genre") if key in filters}
        items = {item["id"]: item for item in self.items(**narrowed)} if found else {}
        fields = self.call("GET", "scheme/")["fields"]
        return Rows(as_row(each, items, fields) for each in found)

    def _models(self) -> set[int] | None:
        """The members that are models, which only a lead may list."""
        try:
            return {member["id"] for member in self.rows("members/", kind="model")}
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            return None

    def _finished(self, route: str, work: Row, causes: str) -> Row:
        def has_ended() -> bool:
            work.update(self.call("GET", f"{route}/{work['id']}/"))
            return bool(work["state"] != "pending")

        what = f"The {route.removesuffix('s')} {work['id']}"
        self._until(has_ended, what)
        if work["state"] != "done":
            raise JobFailed("\n  ".join([f"{what} failed.", *work[causes]]))
        return work

    def _until(self, has_ended: Callable[[], bool], what: str) -> None:
        deadline, pause = time.monotonic() + self._patience, 0.05
        while not has_ended():
            if time.monotonic() > deadline:
                raise JobFailed(
                    f"{what} has not ended after {self._patience:g} seconds, and may still do so. "
                    "See Settings → Jobs in the project, and check that a worker runs."
                )
            time.sleep(pause)
            pause = min(pause * 1.5, LONGEST_PAUSE)


def _as_form(body: Mapping[str, Any]) -> dict[str, Any]:
    """A part of a form is text, so an object goes as JSON."""
    return {key: json.dumps(each) if isinstance(each, dict) else each for key, each in body.items()}

from collections.abc import Sequence
from typing import TypedDict

MOST_SHOWN = 20


class Problem(TypedDict):
    index: int | None
    field: str | None
    message: str


class ClientError(Exception):
    """Any failure of the client."""


class Unreachable(ClientError):
    """No whole answer came, even after the retries."""


class JobFailed(ClientError):
    """An import or an export failed, or did not finish in time."""


class ApiError(ClientError):
    """The server said no, with this HTTP `status`. `problems` names the entries at fault."""

    def __init__(
        self, request: str, status: int, detail: str, problems: Sequence[Problem] = ()
    ) -> None:
        super().__init__(request, status, detail, problems)
        self.request, self.status, self.detail, self.problems = request, status, detail, problems

    def __str__(self) -> str:
        lines = [f"{self.detail} ({self.status} for {self.request})"]
        for each in self.problems[:MOST_SHOWN]:
            entry = None if each["index"] is None else f"entry {each['index']}"
            lines.append(": ".join(filter(None, [entry, each["field"], each["message"]])))
        if more := len(self.problems[MOST_SHOWN:]):
            lines.append(f"{more:,} more are in the error’s `problems`.")
        return "\n  ".join(lines)

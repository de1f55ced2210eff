"""Settings for a site that confirms edits a moment before it stores them, to test the campaign."""

import threading
from collections.abc import Callable
from typing import Any

from clausewise.settings import *  # noqa: F403
from clausewise.settings import MIDDLEWARE

MIDDLEWARE.append(f"{__name__}.confirm_early")


def confirm_early(get_response: Callable[..., Any]) -> Callable[..., Any]:
    from annotation import outbox

    deliver_all, turns = outbox.deliver_all, {}  # type: ignore[var-annotated]

    def deliver_later(user: Any, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if earlier := turns.get(user.pk):
            earlier.join()
        if any(entry["type"] != "edit" for entry in entries):
            return deliver_all(user, entries)
        turns[user.pk] = threading.Timer(0.1, deliver_all, [user, entries])
        turns[user.pk].start()
        return [{"saved": True}] * len(entries)

    outbox.deliver_all = deliver_later
    return get_response

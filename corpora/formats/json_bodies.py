"""JSON that arrives as the body of a request, read within the limits."""

import json
from typing import Any

from corpora.formats import limits

TOO_DEEP = f"The JSON is nested more than {limits.JSON_DEPTH} deep."
TOO_MANY = f"The JSON has more than {limits.BODY_VALUES:,} values. Send it in parts."


def parse(body: bytes) -> Any:
    """Raises ValueError with a sentence for the sender."""
    # Counted before they are built, since two bytes of JSON can take sixty of memory.
    if sum(map(body.count, (b"[", b"{", b","))) > limits.BODY_VALUES:
        raise ValueError(TOO_MANY)
    try:
        data = json.loads(body)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except ValueError as error:
        raise ValueError(f"This is not JSON that can be read: {error}.") from error
    level = [data]
    for _ in range(limits.JSON_DEPTH + 1):
        level = [part for whole in level for part in _parts(whole)]
    if level:
        raise ValueError(TOO_DEEP)
    return data


def _parts(whole: Any) -> Any:
    return whole.values() if isinstance(whole, dict) else whole if isinstance(whole, list) else ()

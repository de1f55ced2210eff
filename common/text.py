"""Text that any database and terminal takes."""

import re

UNSTORABLE = re.compile("[\ud800-\udfff\0]")


def storable(text: str) -> str:
    """PostgreSQL stores neither NUL nor half a surrogate pair, and JSON can spell both."""
    return UNSTORABLE.sub("\ufffd", text)

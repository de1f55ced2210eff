"""Zip files written as a stream, and names that are safe to unpack anywhere."""

import re
import time
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from itertools import count

from corpora.formats.names import is_litter

Entry = tuple[str, Iterable[bytes]]

UNSAFE = re.compile(r'[\x00-\x1f<>:"\\|?*]')
DEVICE_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE)
LONGEST_PART_BYTES = 200


class _Sink:
    """A file that cannot seek, which makes `zipfile` write strictly forwards."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._written.append(data)
        return len(data)

    def flush(self) -> None:
        """Nothing is held back."""

    def close(self) -> None:
        """What was written can still be taken."""

    def take(self) -> bytes:
        data, self._written = b"".join(self._written), []
        return data


def zipped(entries: Iterable[Entry]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, content in entries:
            info = zipfile.ZipInfo(name, time.localtime()[:6])
            info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(info, "w") as file:
                for data in content:
                    file.write(data)
                    yield sink.take()
    yield sink.take()


class FileNames:
    """Turns names into relative paths that differ even where letter case does not count."""

    def __init__(self, *reserved: str) -> None:
        self._taken = set(reserved)

    def new(self, name: str) -> str:
        path = "/".join(map(_safe, name.split("/")))
        numbered = (f"{path} ({number})" if number > 1 else path for number in count(1))
        free = next(each for each in numbered if _as_compared(each) not in self._taken)
        self._taken.add(_as_compared(free))
        return free


def _as_compared(path: str) -> str:
    """A Mac also takes é for the same letter whether it is one code point or two."""
    return unicodedata.normalize("NFC", path.casefold())


def _safe(part: str) -> str:
    short = UNSAFE.sub("_", part).encode()[:LONGEST_PART_BYTES].decode(errors="ignore")
    is_special = not short or is_litter(short) or DEVICE_ON_WINDOWS.match(short)
    return f"_{short}" if is_special else short

"""Seeded ways to damage a file, mostly keeping enough of its form to get past the first check."""

import io
import json
import re
import zipfile
from collections.abc import Callable
from random import Random
from typing import Any

TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
NUMBERS = ["0", "-1", "1", "2", "7", "99999", "1e999", "nan", "0.5", "²", "٣", "9" * 20, "9" * 5000]
WORDS = ["", "\0", "\t", "\n", "\n\n", "\r", "\ufeff", "\u2028", "😀", "İ", "\\ud800", "&#0;"]
WORDS += [*"\"'()[]{}<>,;:|=_*#-.\\/", "(" * 3000, "[" * 3000, "<a>" * 3000, " " * 20_000]
VALUES: list[Any] = [None, True, -1, 0, 0.5, 10**20, "", " ", "x", "\ud800", "\0", [], {}, [[]]]
VALUES += [[None], [1], ["x"], [{}], {"x": None}, float("nan")]


def damaged(data: bytes, chance: Random) -> bytes:
    if data.startswith(b"PK\3\4") and chance.random() < 0.9:
        return _of_zip(data, chance)
    if data.lstrip().startswith((b"{", b"[")) and chance.random() < 0.7:
        return _of_json(data, chance)
    return chance.choice(WAYS)(data, chance)


def _of_tokens(data: bytes, chance: Random) -> bytes:
    tokens = TOKEN.findall(data) or [b""]
    other = chance.choice([chance.choice(tokens), chance.choice(WORDS).encode()])
    place = chance.randrange(len(tokens))
    tokens[place : place + chance.choice([0, 1, 1, 2])] = [other]
    return b"".join(tokens)


def _of_numbers(data: bytes, chance: Random) -> bytes:
    if not (numbers := list(re.finditer(rb"\d+", data))):
        return _of_tokens(data, chance)
    begin, end = chance.choice(numbers).span()
    other = chance.choice([chance.choice(numbers)[0], chance.choice(NUMBERS).encode()])
    return data[:begin] + other + data[end:]


def _of_lines(data: bytes, chance: Random) -> bytes:
    lines = data.splitlines(keepends=True) or [b""]
    place = chance.randrange(len(lines))
    lines[place : place + chance.choice([0, 1])] = chance.choices(lines, k=chance.choice([0, 1]))
    return b"".join(lines)


def _of_bytes(data: bytes, chance: Random) -> bytes:
    place = chance.randint(0, len(data))
    return data[:place] + chance.choice([b"", chance.randbytes(1) + data[place + 1 :]])


WAYS: list[Callable[[bytes, Random], bytes]] = [
    *[_of_tokens, _of_numbers] * 2,
    _of_lines,
    _of_bytes,
]


def _of_json(data: bytes, chance: Random) -> bytes:
    """One value becomes another, or goes. In JSON Lines, a value of one line."""
    for pieces in ([data], data.splitlines()):
        place = chance.randrange(len(pieces))
        try:
            root = [json.loads(pieces[place])]
        except (ValueError, RecursionError):
            continue
        holders, slots = [root], []
        while holders:
            holder: Any = holders.pop()
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                slots.append((holder, key))
                holders += [holder[key]] if isinstance(holder[key], list | dict) else []
        (holder, key), (other, other_key) = chance.choices(slots, k=2)
        if holder is not root and chance.random() < 0.2:
            del holder[key]
        else:
            copy = json.loads(json.dumps(other[other_key]))
            holder[key] = copy if chance.random() < 0.3 else chance.choice(VALUES)
        pieces[place] = json.dumps(root[0]).encode()
        return b"\n".join(pieces) + b"\n"
    return _of_tokens(data, chance)


def _of_zip(data: bytes, chance: Random) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as old:
            members = {name: old.read(name) for name in old.namelist()}
    except Exception:  # It was damaged before.
        members = {}
    if not (filled := [name for name, content in members.items() if content]):
        return _of_bytes(data, chance)
    name = chance.choice(filled)
    members[name] = damaged(members[name], chance)
    with zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name, content in members.items():
            new.writestr(name, content)
    return result.getvalue()

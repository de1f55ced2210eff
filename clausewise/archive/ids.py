"""The id that each row of an archive gets on this server."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain


class NewIds(Mapping[int, int]):
    """By old id. Both mostly rise one by one, so a million rows are a few runs."""

    def __init__(self, pairs: Iterable[tuple[int, int]] = ()) -> None:
        self._firsts: list[int] = []  # Of each run: its first old id,
        self._stops: list[int] = []  # the one after its last,
        self._shifts: list[int] = []  # and what is added to them.
        self.extend(pairs)

    def extend(self, pairs: Iterable[tuple[int, int]]) -> None:
        for old, new in pairs:
            if self._stops and old < self._stops[-1]:
                raise ValueError("the ids do not rise")
            if self._stops and (old, new - old) == (self._stops[-1], self._shifts[-1]):
                self._stops[-1] += 1
            else:
                self._firsts.append(old)
                self._stops.append(old + 1)
                self._shifts.append(new - old)

    def __getitem__(self, old: int) -> int:
        run = bisect_right(self._firsts, old) - 1
        if run < 0 or old >= self._stops[run] or not isinstance(old, int):
            raise KeyError(old)
        return old + self._shifts[run]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(range, self._firsts, self._stops))

    def __len__(self) -> int:
        return sum(self._stops) - sum(self._firsts)

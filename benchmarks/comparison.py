"""The results of several settings side by side, and how each cost grows with the corpus."""

from collections.abc import Iterator, Sequence

from benchmarks.results import Result, markdown
from benchmarks.settings import NAMES, Setting

Row = dict[Setting, Result]
Cell = tuple[str, bool]  # its text, and whether it misses its target


class Comparison:
    """`settings` come database by database, from the smallest size up."""

    def __init__(self, settings: Sequence[Setting]) -> None:
        self.failures: list[str] = []
        self._settings = settings
        self._rows: dict[str, Row] = {}
        smallest = {each.database: each for each in reversed(settings)}
        largest = {each.database: each for each in settings}
        self._spans = [(smallest[db], last) for db, last in largest.items() if smallest[db] != last]

    def add(self, setting: Setting, result: Result) -> None:
        self._rows.setdefault(result.name, {})[setting] = result

    @property
    def is_good(self) -> bool:
        cells = (cell for row in self._rows.values() for cell in self._cells(row))
        return not self.failures and not any(missed for _, missed in cells)

    def table(self) -> str:
        head = ["Measurement", *map(str, self._settings), "Target"]
        if self._spans:
            head += [*(f"Growth, {NAMES[small.database]}" for small, _ in self._spans), "Limit"]
        rows = [
            [name, *(text + " MISSED" * missed for text, missed in self._cells(row))]
            for name, row in self._rows.items()
        ]
        return markdown([head, *rows])

    def _cells(self, row: Row) -> Iterator[Cell]:
        first = next(iter(row.values()))
        for setting in self._settings:
            yield _figure(row[setting], setting) if setting in row else ("", False)
        yield first.shown_target, False
        if not self._spans:
            return
        small, large = self._spans[0]
        limit = first.growth.limit(large.size / small.size) if first.growth else None
        for small, large in self._spans:
            known = small in row and large in row
            yield _growth(row[small], row[large], limit) if limit and known else ("", False)
        yield f"{limit:g}" if limit else "", False


def _figure(result: Result, setting: Setting) -> Cell:
    """Targets are for the corpus as it is, except that nothing may go wrong at any size."""
    return result.shown, result.missed and (setting.size == 1 or result.target == 0)


def _growth(small: Result, large: Result, limit: float) -> Cell:
    ratio = large.value / small.value
    text = f"{ratio:.2f}"
    if small.empty and large.empty:
        text += f" ({ratio * small.empty / large.empty:.2f})"
    return text, ratio > limit

"""A table, held by column. Its rows are made when someone asks for them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, repeat
from typing import TYPE_CHECKING

from corpora.formats.sources import SourceFile

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Column, Integers, Mask


@dataclass(frozen=True, slots=True)
class Row:
    """`absent` has the keys that JSON leaves out or gives as null. Their cells are empty."""

    line: int
    cells: dict[str, str]
    absent: tuple[str, ...] = ()


@dataclass(eq=False)
class Table:
    """`headings` gives each column's key with its heading as written. Rows use the keys."""

    file: SourceFile
    headings: dict[str, str]
    columns: dict[str, Column[str]]
    lines: Integers
    absent: dict[str, Mask] = field(default_factory=dict)
    header_line: int = 1
    sheet: str = ""  # Only where several of a workbook are read.
    titles: Sequence[str] = ()  # Those of all the workbook's sheets.

    @classmethod
    def of(
        cls,
        file: SourceFile,
        headings: dict[str, str],
        cells: Mapping[str, Sequence[str]],
        lines: Sequence[int],
    ) -> Table:
        import numpy as np  # slow to load

        columns = {key: column_of(cells.get(key, ())) for key in headings}
        return cls(file, headings, columns, np.array(lines, np.int32))

    @property
    def place(self) -> str:
        return f"{self.file.name} ({self.sheet})" if self.sheet else self.file.name

    @property
    def size(self) -> int:
        return len(self.lines)

    @cached_property
    def rows(self) -> list[Row]:
        return [*self.select(self.columns)]

    def select(self, keys: Collection[str], at: Integers | None = None) -> Iterator[Row]:
        """The rows at these places, or all, with only these cells."""
        lines = self.lines if at is None else self.lines[at]
        keys = [key for key in keys if key in self.columns]
        columns = [self.columns[key] if at is None else self.columns[key].take(at) for key in keys]
        gaps = [key for key in keys if key in self.absent]
        masks = [self.absent[key][slice(None) if at is None else at].tolist() for key in gaps]
        by_row = (zip(*each, strict=True) if each else repeat(()) for each in (columns, masks))
        for line, cells, absent in zip(lines.tolist(), *by_row, strict=False):
            yield Row(line, dict(zip(keys, cells, strict=True)), tuple(compress(gaps, absent)))

    def column(self, key: str) -> Column[str]:
        """It is empty if the table lacks it."""
        return self.columns[key] if key in self.columns else column_of([""], [self.size])

    def put(self, key: str, column: Column[str]) -> None:
        self.columns[key] = column
        vars(self).pop("rows", None)


def column_of(cells: Sequence[str], lengths: Sequence[int] | None = None) -> Column[str]:
    """Each cell once, or as often as `lengths` says."""
    from corpora.formats.tables.columns import Column  # NumPy is slow to load

    return Column.of(cells) if lengths is None else Column.runs(cells, lengths)

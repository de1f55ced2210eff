"""What each column of anyone's tables is. `deciding` works it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from corpora.formats.any_table import columns
from corpora.formats.any_table.arranging import table_names
from corpora.formats.any_table.columns import Columns
from corpora.formats.any_table.labels import tidy
from corpora.formats.any_table.survey import Survey
from corpora.formats.any_table.tools import STATUS, reason_to_leave_out, tool_of
from corpora.formats.tables import Row, Table
from corpora.formats.tables.headings import IN_AGREEMENT

if TYPE_CHECKING:
    from corpora.formats.tables.columns import Column


class Layout:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.options = survey, survey.options
        self.tables: Sequence[Table] = survey.tables
        self.names = table_names(self.tables)
        self.tool = tool_of(survey)
        self.roles = columns.roles_in(survey, self.tool)  # The key of each role's column.
        self.ids: tuple[str, ...] = ()  # The columns that name the item within its document.
        self.files = "rows"  # What each table is: more rows, one of the documents or annotators.
        self.labels: Columns = {}
        self.namers: dict[str, str] = {}  # Where annotators take turns, the column that says who.
        self.counts: list[str] = []  # The columns, if they hold counts per category.
        self.is_turned = False  # The file has the annotators in rows.

    @property
    def is_export(self) -> bool:
        return self.tool.name == "Clausewise"

    @property
    def is_long(self) -> bool:
        """Whether a row is one annotator's."""
        return "annotator" in self.roles or self.files == "annotators"

    @property
    def words(self) -> str:
        """The column that holds each item's text."""
        return self.roles.get("segment") or self.roles.get("text", "")

    @property
    def label_keys(self) -> list[str]:
        return [*self.counts, *(key for own in self.labels.values() for key in own.values())]

    @property
    def other_keys(self) -> list[str]:
        taken = {*self.roles.values(), *self.label_keys, *self.namers.values()}
        return [key for key in self.survey.headings if key not in taken]

    def has(self, *roles: str) -> bool:
        return all(role in self.roles for role in roles)

    def cell(self, row: Row, role: str) -> str:
        return row.cells.get(self.roles.get(role, ""), "")

    def column(self, role: str) -> Column[str]:
        return self.survey.column(self.roles.get(role, ""))

    def documents(self) -> Column[str]:
        if self.files == "documents" and not self.has("document"):
            return self.survey.by_table(self.names)
        return self.column("document").map(str)

    def annotators(self) -> Column[str]:
        if self.files == "annotators":
            return self.survey.by_table(self.names)
        return self.column("annotator").map(tidy)

    def is_in_agreement(self, row: Row) -> bool:
        """An export of a study with suggestions says which items are in its sample."""
        return row.cells.get(IN_AGREEMENT, "").casefold() not in ("false", "no", "0")

    def reasons(self) -> Column[str]:
        """`left_out` for each row."""
        return self.survey.cases(STATUS).map(self.left_out)

    def left_out(self, row: Row) -> str:
        """Why the row's labels do not count, if they do not."""
        return reason_to_leave_out(row, self.tool, self.options.rejected)

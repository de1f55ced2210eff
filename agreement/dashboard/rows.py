"""What the dashboard's templates are given."""

from typing import TypedDict

from agreement.analysis.findings import Finding
from agreement.display.document import Chart, Table
from agreement.figures.figure import Figure
from agreement.figures.shapes import Cause, Confusion, Counted, Group, Mark, StageSummary
from agreement.kinds.base import Panel
from annotation.schemes import Field
from annotation.schemes.stages import Stage


class Progress(TypedDict):
    name: str
    judged: int
    share: int


class Step(StageSummary):
    stage: Stage
    tables: list[Table]
    charts: list[Chart]


class FieldPanel(Panel):
    field: Field
    template: str
    aside: str
    is_staged: bool


class Overall(TypedDict):
    figures: list[Figure | None]
    main: Figure | None
    genre: str
    query: str


class FieldRow(Overall):
    field: Field
    skew: Finding | None


class GenreRow(Overall):
    name: str
    disputed: Counted
    length: float


class NamedCause(Cause):
    labels: list[str]


class MarksRow(TypedDict):
    group: Group
    genre: str
    marks: list[Mark | None]


class MarksTable(TypedDict):
    field: Field
    labels: list[str]
    rows: list[MarksRow]


class Cell(Counted):
    agreed: bool
    heat: int


class SetCell(Cell):
    labels: list[str]


class MatrixRow(TypedDict):
    label: str
    cells: list[Cell]


class PairConfusion(Confusion):
    key: str
    names: list[str]


class Matrix(PairConfusion):
    columns: list[str]
    rows: list[MatrixRow]
    sets: list[SetCell]
    not_shown: int  # labels

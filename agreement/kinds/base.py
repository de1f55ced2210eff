"""What a kind of field does on the way from judgments to the dashboard and the report."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypedDict, TypeVar

from agreement.figures.figure import Figure
from agreement.figures.shapes import DocumentRow, Group, MarkedGroup
from agreement.figures.wording import interval_note
from agreement.tallies.terms import People, Terms
from annotation.models import Member, ProjectDocument
from annotation.schemes import Field, Values

if TYPE_CHECKING:
    from agreement.display.document import Table
    from agreement.tallies.label_counts import Annotator, LabelCounts


class Listing(TypedDict):
    figures: list[Figure]


F = TypeVar("F", bound=Field)
Summary = TypeVar("Summary")
Listed = TypeVar("Listed", bound=Listing)


class Tile(TypedDict):
    """A number at the top of the dashboard."""

    label: str
    value: float | None
    note: str


class Panel(TypedDict, total=False):
    """A kind may add whatever else its template needs."""

    tiles: list[Tile]
    tables: list["Table"]


def tile(label: str, figure: Figure) -> Tile:
    return Tile(label=label, value=figure["value"], note=interval_note(figure))


class Raters(NamedTuple):
    """One item's values by rater, with raters as in `agreement.tallies.patterns`."""

    people: dict[int, Values]
    passes: dict[int, Values]
    models: dict[int, Values]
    gold: dict[int, Values]


@dataclass(frozen=True)
class Kind(ABC, Generic[F, Summary]):
    """Where a method takes `groups`, they are a snapshot's: the whole, and then any parts."""

    measure: ClassVar[str]  # stands for the field where a table has one column for it
    counted: ClassVar[str]  # what the n of that measure counts
    template: ClassVar[str]  # draws the `panel`
    aside: ClassVar[str] = ""  # draws more of it in the dashboard's narrow column

    field: F

    @abstractmethod
    def tally(self, document: ProjectDocument, judged: Mapping[int, Raters]) -> Any:
        """What to keep of one document, as JSON. `CountedDocument.marked` gives it back."""

    @abstractmethod
    def summarize(self, group: str, study: "LabelCounts") -> Summary:
        """What to keep of a group of documents, as JSON. `summary` gives it back."""

    @abstractmethod
    def terms(self, document: str, tally: Any, people: People) -> Terms:
        """What the document of this name adds to the sum of its genre."""

    @abstractmethod
    def values(self, group: str, study: "LabelCounts", summed: Terms) -> Summary:
        """As `summarize`, but from summed `terms`, so that it takes no longer in a large project.

        Intervals, and any keys that it leaves out, are taken from the last complete summary.
        """

    @abstractmethod
    def figures(self, group: Group) -> Iterable[Figure]:
        """People's agreement with each other."""

    def gold_figures(self, group: Group) -> Iterable[Figure]:
        """Each person's agreement with gold."""
        return ()

    @abstractmethod
    def compare(
        self, group: str, study: "LabelCounts", pairs: Sequence[tuple["Annotator", "Annotator"]]
    ) -> Iterable[Figure]:
        """The figures of a side study, for those of the pairs that have items in common."""

    @abstractmethod
    def documents(self, study: "LabelCounts") -> list[DocumentRow]:
        """Lowest in agreement first."""

    @abstractmethod
    def tables(self, groups: Sequence[MarkedGroup]) -> Iterable["Table"]:
        """For a paper."""

    @abstractmethod
    def methods(self, whole: Group, unit: str) -> Iterable[str]:
        """Sentences for a paper's methods. They are asked for once there is a figure."""

    def panel(self, groups: Sequence[Group], viewer: Member, pair: str) -> Panel:
        """For the dashboard. `tiles` join those at its top; `pair` is from the page's address."""
        return {"tables": list(self.tables(groups))}

    def summary(self, group: MarkedGroup) -> Summary:
        summary: Summary = group["marked"][self.field.name]
        return summary

    def summaries(self, groups: Sequence[MarkedGroup]) -> list[tuple[str, Summary]]:
        """Each with the name of its group."""
        return [(group["name"], self.summary(group)) for group in groups]


class ListingKind(Kind[F, Listed]):
    """A kind whose summary has all its figures in one list."""

    def figures(self, group: Group) -> list[Figure]:
        return self.summary(group)["figures"]


AnyKind = Kind[Any, Any]

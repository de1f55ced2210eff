"""What a snapshot stores, as JSON. A `query` selects the items behind a number."""

from typing import Any, NotRequired, TypedDict

from agreement.figures.figure import Figure


class Counted(TypedDict):
    count: int
    query: str


class DocumentRow(TypedDict):
    """`observed` is a document's raw agreement, over `n` items or mentions."""

    id: int
    name: str
    n: int
    observed: float
    disputed: NotRequired[int]
    query: NotRequired[str]
    item: NotRequired[int]  # its lowest, where the kind scores single items


class LabelRow(TypedDict):
    category: str
    share: float
    confirmed: float
    alpha: float | None
    items: Counted
    disputed: Counted


class CostlyPair(Counted):
    categories: list[str]
    share: float
    alpha_if_merged: float | None


class Cause(Counted):
    fields: list[str]
    share: float


class Direction(Counted):
    own: str
    others: str


class OddOne(Counted):
    name: str
    among_three: int
    alpha_without: float | None
    directions: list[Direction]


class Slice(TypedDict):
    figure: Figure
    query: str


class Period(Slice):
    since: str
    week: bool


class VersionSlice(Slice):
    version: int


class Standout(TypedDict):
    chance: float
    share: NotRequired[float]
    elsewhere: NotRequired[float]
    column: NotRequired[int]  # of an annotator
    name: NotRequired[str]  # of a genre


class Diagnosis(TypedDict, total=False):
    """A report goes without it."""

    by_label: list[LabelRow]
    costly_pairs: list[CostlyPair]
    causes: list[Cause]
    odd_ones: list[OddOne]
    hardest_documents: list[DocumentRow]
    over_time: list[Period]
    by_version: list[VersionSlice]
    standouts: dict[str, Standout]


class Confusion(TypedDict):
    annotators: list[int]
    cells: list[list[int]]  # the filled ones: the code of each one's category, and the items


class FieldDetail(Diagnosis):
    """One field of categories in one group."""

    disputed: Counted
    left_out: dict[str, int]
    names: list[str]
    is_pair: bool
    is_uneven: bool
    figures: list[Figure]
    categories: list[str]
    labels: list[list[int]]  # `names` × `categories`
    confusions: list[Confusion]
    # Only where the field goes by label. Then `categories` are single labels, and a judgment
    # counts in `labels` once for each of its own.
    label_figures: NotRequired[dict[str, Figure]]
    judgments: NotRequired[list[int]]  # for each of `names`


class Mark(TypedDict):
    """How often anyone gave an optional label, and how often all did."""

    field: str
    category: str
    anyone: Counted
    all: Counted


class StageSummary(TypedDict):
    name: str
    threshold: float
    fates: dict[str, int]
    judged: int
    judgments: int
    confidence: list[int]
    below_threshold: int
    figures: list[Figure]


class Workload(TypedDict):
    id: int
    name: str
    judged: int


class MarkedGroup(TypedDict):
    name: str
    marked: dict[str, Any]  # by field. Only its kind knows the shape: see `Kind.summary`.


class GroupValues(MarkedGroup):
    """What can be had from the sums alone."""

    documents: int
    judged: int
    workers: int
    has_all_pairs: bool
    items: int
    words: int
    places: int
    finished: int
    gold: int
    annotators: list[Workload]
    gold_labels: dict[str, dict[str, int]]
    fields: dict[str, FieldDetail]
    stages: list[StageSummary]
    # What agreement leaves out because of suggestions: `items`, and judgments `by` a member's id.
    outside: NotRequired[dict[str, Any]]
    histograms: NotRequired[dict[str, dict[str, int]]]  # of the whole, in a complete snapshot


class Group(GroupValues):
    """All documents, or those of one genre."""

    signature: str
    marks: list[Mark]


class Contents(TypedDict):
    groups: list[Group]  # the whole, and then its parts
    repeat: list[Figure]
    models: list[Figure]
    documents: list[DocumentRow]


def figures_in(group: GroupValues) -> list[Figure]:
    """Those of the categorical fields."""
    return [figure for field in group["fields"].values() for figure in field["figures"]]

"""Make gold by a method of the lead's choice. The preview and the write share one plan."""

import json
from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from django.db import models, transaction
from django.db.models import Exists, OuterRef

from annotation.gold import cases
from annotation.gold.cases import GoldRow
from annotation.gold.outcomes import Policy, decide
from annotation.items import changes
from annotation.judgments.stored_values import StoredValues
from annotation.models import Gold, Item, Project, Ruling
from annotation.projects import lifecycle
from annotation.schemes import Scheme, Values
from annotation.voting.counter import Ballot
from common.bulk import insert_rows
from common.errors import Refused

if TYPE_CHECKING:
    from agreement.estimates.fitting import Fit

DOCUMENTS_AT_ONCE = 100
OUTCOMES: dict[str, str] = {Gold.Source.ADJUDICATOR: "ruled", Gold.Source.IMPORT: "imported"}


class Method(models.TextChoices):
    UNANIMOUS = "unanimous", "Unanimous"
    MAJORITY = "majority", "Majority"
    WEIGHTED = "weighted", "Trust-weighted vote"
    DAWID_SKENE = "dawid_skene", "Dawid-Skene"
    MACE = "mace", "MACE"

    @property
    def is_vote(self) -> bool:
        return self in Project.Vote.values


class Step(NamedTuple):
    item: int
    document: int
    before: GoldRow | None
    after: GoldRow | None
    # Whether it goes to the adjudicator, which imported gold does not prevent.
    unsettled: bool
    # What the method gives, and so what undoing a ruling has to bring back.
    beneath: GoldRow | None

    @property
    def outcome(self) -> str:
        """Where the gold comes from, or why there is none."""
        if self.after:
            return OUTCOMES.get(self.after.source, self.after.source)
        return "unsettled" if self.unsettled else "waiting"


@dataclass(frozen=True)
class Plan:
    """What a method makes of each item, and for a model what it makes of each field."""

    steps: list[Step]
    fits: "dict[str, Fit]"
    # Of a weighted vote, with those below the threshold.
    confidences: list[float] = field(default_factory=list)


def methods_for(scheme: Scheme) -> list[Method]:
    """The models choose among categories, so a scheme without any has only the votes."""
    has_categories = any(field.categorical for field in scheme.fields.values())
    return [method for method in Method if method.is_vote or has_categories]


def method_in_use(project: Project) -> Method:
    own = Item.objects.of(project).filter(pk=OuterRef("item"))
    estimated = Gold.objects.filter(Exists(own), source=Gold.Source.MODEL)
    return Method(estimated.values_list("method", flat=True).first() or project.vote)


def plan(
    project: Project,
    method: Method,
    *,
    replace_imported: bool = False,
    threshold: float | None = None,
) -> Plan:
    """Work out every item's gold as it will stand after the recount. Writes nothing."""
    if method not in methods_for(project.scheme):
        raise Refused(f"{method.label} chooses among categories, and this scheme has none.")
    policy = Policy(_trying(project, method, threshold), method.value if method.is_vote else "")
    documents = list(project.documents.in_corpus().values_list("pk", flat=True))
    by_document: dict[int, dict[int, cases.Case]] = {}
    for first in range(0, len(documents), DOCUMENTS_AT_ONCE):
        by_document |= cases.read(documents[first : first + DOCUMENTS_AT_ONCE])
    ballots = [
        case.votes
        for each in by_document.values()
        for case in each.values()
        if decide(case._replace(gold=None), policy).is_complete
    ]
    estimated, fits = ({}, {}) if method.is_vote else _estimates(policy, method, ballots)
    steps = []
    in_order = Item.objects.of(project).order_by("document", "number")
    for item, document in in_order.values_list("pk", "document"):
        if case := by_document.get(document, {}).get(item):
            estimate = estimated.get(case.votes) if case.is_finished else None
            given = decide(case._replace(gold=estimate), policy)
            stays = case.gold and _outlasts(case.gold.source, given.gold, replace_imported)
            outcome = decide(case, policy) if stays else given
            unsettled = outcome.is_unsettled and not outcome.is_ruled
            steps.append(Step(item, document, case.gold, outcome.gold, unsettled, given.gold))
    weighed = map(policy.vote_counter.weigh, ballots if method is Method.WEIGHTED else ())
    return Plan(steps, fits, [vote.confidence for vote in weighed if vote.confidence is not None])


def _outlasts(source: str | None, given: GoldRow | None, replace_imported: bool) -> bool:
    """Whether gold from this source stays where a method has `given` its own."""
    is_kept = source == Gold.Source.IMPORT and not (replace_imported and given)
    return is_kept or source == Gold.Source.ADJUDICATOR


def apply(
    project: Project,
    method: Method,
    *,
    replace_imported: bool = False,
    threshold: float | None = None,
) -> int:
    """Write the method's gold, a document at a time, and say how many items then have gold."""
    steps = plan(project, method, replace_imported=replace_imported, threshold=threshold).steps
    if method.is_vote:
        thresholds = _trying(project, method, threshold).thresholds
        lifecycle.configure(project, vote=method.value, thresholds=thresholds)
    write(project, steps)
    _write_beneath_rulings(project, steps, replace_imported=replace_imported)
    return sum(step.after is not None for step in steps)


def write(project: Project, steps: list[Step]) -> None:
    values: StoredValues[Values] = StoredValues(dict)
    by_document = defaultdict(list)
    for step in steps:
        before, after = (row and (values(row.values), row[1:]) for row in (step.before, step.after))
        if before != after:
            by_document[step.document].append(step)
    for document, changed in by_document.items():
        _write_document(project, document, changed)


@transaction.atomic
def _write_document(project: Project, document: int, steps: list[Step]) -> None:
    """A ruling made since the plan stands. Rulings take turns too, so none can slip in here."""
    changes.lock_project(project.pk)
    present = Gold.objects.filter(item__in=[step.item for step in steps])
    present.filter(ruling=None).delete()
    ruled = set(present.values_list("item", flat=True))
    rows = [(step.item, *step.after) for step in steps if step.after and step.item not in ruled]
    insert_rows(Gold, ["item_id", *GoldRow._fields], rows)
    changes.announce(project.pk, project.documents.filter(pk=document))


@transaction.atomic
def _write_beneath_rulings(project: Project, steps: list[Step], *, replace_imported: bool) -> None:
    """An item's first ruling keeps the gold from before it, which an earlier method has made."""
    changes.lock_project(project.pk)
    given = {step.item: step.beneath for step in steps}
    changed = []
    rulings = Ruling.objects.filter(author__project=project, undone_at=None)
    for ruling in rulings.only("item", "replaced"):
        row, source = given.get(ruling.item_id), (ruling.replaced or {}).get("source")
        if not _outlasts(source, row, replace_imported):
            state = row and row._asdict() | {"values": json.loads(row.values), "ruling_id": None}
            if state != ruling.replaced:
                ruling.replaced = state
                changed.append(ruling)
    Ruling.objects.bulk_update(changed, ["replaced"], batch_size=200)


def _trying(project: Project, method: Method, threshold: float | None) -> Project:
    """The project as it would be with this threshold. Stages have their own, on their own page."""
    tried = copy(project)
    if method is Method.WEIGHTED and threshold is not None:
        tried.thresholds = project.thresholds | {"": threshold}
    return tried


def _estimates(
    policy: Policy, method: Method, ballots: list[Ballot]
) -> "tuple[dict[Ballot, GoldRow], dict[str, Fit]]":
    from agreement.estimates.fitting import Estimates  # brings NumPy, which the votes do without

    compared = Counter(ballot for ballot in ballots if len(ballot) > 1)
    estimates = Estimates(policy.scheme, method, compared)
    source = Gold.Source.MODEL.value
    rows = {
        ballot: GoldRow(json.dumps(gold), source, method.value, policy.basis(ballot))
        for ballot in compared
        if (gold := estimates.gold(ballot))
    }
    return rows, estimates.fits

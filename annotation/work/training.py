"""The training round: answers that are shown after each item, and a mark to pass."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from annotation.judgments import saving
from annotation.models import Batch, Gold, Item, Judgment, Member, Project, Round
from annotation.models.texts import ItemQuerySet
from annotation.schemes import Scheme, Values
from annotation.voting import rules
from common.errors import Refused
from common.translation import tr


@dataclass(frozen=True)
class Score:
    right: int
    answered: int
    total: int
    pass_mark: int

    @property
    def percent(self) -> int:
        return 100 * self.right // self.total if self.total else 0

    @property
    def finished(self) -> bool:
        return self.answered >= self.total

    @property
    def passed(self) -> bool:
        return self.finished and 100 * self.right >= self.pass_mark * self.total


def items(project: Project) -> ItemQuerySet:
    documents = project.documents.live().filter(for_training=True)
    return Item.objects.current().filter(document__in=documents).order_by("document", "number")


def is_required_of(member: Member) -> bool:
    """Leads and adjudicators are exempt, since they can read the answers.

    While a repair or an undoing has left it with no answer, nobody could pass, so nobody has to.
    """
    if member.passed_training_at or member.reviews:
        return False
    return member.project.round(Round.Kind.TRAINING).is_on and has_answers(member.project)


def configure(project: Project, *, is_on: bool, pass_mark: int) -> None:
    if is_on and not has_answers(project):
        raise Refused("Training needs a text with at least one answer.")
    project.rounds.filter(kind=Round.Kind.TRAINING).update(is_on=is_on, pass_mark=pass_mark)
    follow_answers(project)


def has_answers(project: Project) -> bool:
    return items(project).filter(gold__isnull=False).exists()


def follow_answers(project: Project) -> None:
    """Admit whoever passes as the answers now stand. Nobody who is in is sent out again."""
    for member in project.members.filter(batches__passage__document__for_training=True).distinct():
        admit_if_passed(member)


def score(member: Member) -> Score:
    project = member.project
    asked = items(project)
    if member.passed_training_at:  # What a repair has made since is not asked of them.
        met = Exists(member.judgments.filter(item=OuterRef("pk")))
        asked = asked.filter(Q(predecessors=None) | met)
    key = dict(Gold.objects.filter(item__in=asked).values_list("item", "values"))
    given = member.judgments.submitted().filter(item__in=key).values_list("item", "values")
    marks = [is_right(project.scheme, values, key[item]) for item, values in given]
    return Score(sum(marks), len(marks), len(key), project.round(Round.Kind.TRAINING).pass_mark)


def failed(project: Project) -> set[int]:
    """The ids of members who have answered all of it, and are kept out by their score."""
    if not project.round(Round.Kind.TRAINING).is_on:
        return set()
    asked = items(project).filter(gold__isnull=False)
    given = Judgment.objects.submitted().filter(item__in=asked, member__passed_training_at=None)
    finished = given.values("member").annotate(answered=Count("pk")).filter(answered=asked.count())
    return set(finished.values_list("member", flat=True))


def is_right(scheme: Scheme, given: Values, answer: Values) -> bool:
    """What is marked is the label that a judgment comes to, not each feature on the way."""
    scheme = scheme.of(answer)
    marked = [field for field in scheme.fields.values() if field.enough]
    marked += filter(None, [scheme.headline, scheme.problem])
    return not any(
        each.is_disputed([given.get(each.name), answer.get(each.name)]) for each in marked
    )


def feedback(judgment: Judgment, scheme: Scheme) -> dict[str, Any] | None:
    """The answer to a training item, but only once the trainee has given their own."""
    answers = Gold.objects.filter(item=judgment.item_id, item__document__for_training=True)
    gold = answers.select_related("ruling").first()
    if gold is None or judgment.submitted_at is None:
        return None
    differing = rules.causes(rules.split_fields(scheme, [judgment.values, gold.values]))
    return {
        "right": is_right(scheme, judgment.values, gold.values),
        "answer": scheme.summarize(gold.values),
        "differences": [
            f"{field.label}: {field.show(gold.values.get(field.name)) or tr('none')}"
            for field in differing
        ],
        "explanation": gold.ruling.reason if gold.ruling else "",
    }


def admit_if_passed(member: Member) -> None:
    result = score(member)
    if result.total and result.passed:
        admit(member)


def admit(member: Member) -> None:
    """Open the main round to the member."""
    member.passed_training_at = member.passed_training_at or timezone.now()
    member.save(update_fields=["passed_training_at"])


@transaction.atomic
def restart(member: Member) -> None:
    """Let the member take the training again. The first attempt stays in the history."""
    taken = member.batches.filter(passage__round__kind=Round.Kind.TRAINING)
    for batch in taken.filter(state=Batch.State.SUBMITTED).exclude(passage__items=None):
        is_removed = batch.passage.document.removed_at is not None
        batch.state = Batch.State.SHELVED if is_removed else Batch.State.OPEN
        batch.submitted_at = None
        batch.save(update_fields=["state", "submitted_at"])
        Judgment.objects.bulk_create(
            Judgment(batch=batch, item=item, member=member, round_id=batch.passage.round_id)
            for item in batch.passage.items.exclude(judgments__batch=batch)
        )
    attempt = Judgment.objects.filter(batch__in=taken)
    attempt.update(submitted_at=None)
    for judgment in attempt.filter(revision__gt=0):
        blank = saving.Change(f"restart-{judgment.revision}", judgment.last_edit, {})
        saving.save(judgment, member.project.scheme, blank)
    member.passed_training_at = None
    member.save(update_fields=["passed_training_at"])

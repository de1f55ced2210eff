"""An adjudicator's way through the differences in an item's chains, stored answer by answer."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from agreement import differences
from agreement.adjudication.comparison import Comparison
from agreement.differences import Answers, Question, Questionnaire
from agreement.models import DraftRuling
from annotation.gold import rulings
from annotation.judgments import fingerprints
from annotation.models import Judgment, Member, Project, Ruling
from annotation.review.excerpts import Excerpt
from annotation.schemes import Scheme, Values
from annotation.schemes.kinds import ChainsField
from annotation.voting import rules
from common.errors import Refused


def settle(scheme: Scheme, text: str, judged: Sequence[Values], interview: Questionnaire) -> Values:
    """The value of each field of chains, as the answers have it."""
    settled = {}
    for field in scheme.of_kind(ChainsField):
        interview.topic = field.name
        given = [values.get(field.name) or field.unset() for values in judged]
        settled[field.name] = differences.settle(text, given, interview)
    return settled


def count_in_queue(member: Member, listed: Sequence[Excerpt]) -> None:
    scheme = member.project.scheme
    for excerpt in listed if scheme.of_kind(ChainsField) else ():
        judged = [each.values for each in Comparison(excerpt.item, member).judgments]
        excerpt.differences = count_differences(scheme, judged)


def count_differences(scheme: Scheme, judged: Sequence[Values]) -> int:
    labelled = [values for values in judged if not scheme.marks_problem(values)]
    interview = Questionnaire()
    if len(labelled) > 1:
        settle(scheme, "", labelled, interview)
    return len(interview.open)


@dataclass(frozen=True)
class Outcome:
    interview: Questionnaire
    chains: Values


@dataclass(frozen=True)
class Progress:
    """How far the differences in one item are settled."""

    comparison: Comparison

    @classmethod
    def of(cls, comparison: Comparison) -> "Progress | None":
        """None where there are no two sets of chains to compare."""
        applies = comparison.scheme.of_kind(ChainsField) and len(comparison.labelled) > 1
        return cls(comparison) if applies else None

    @property
    def differs_beside_chains(self) -> bool:
        scheme = self.comparison.scheme
        others = [f.name for f in scheme.fields.values() if f not in scheme.of_kind(ChainsField)]
        return len({str([each.values.get(name) for name in others]) for each in self.judgments}) > 1

    @property
    def judgments(self) -> list[Judgment]:
        return self.comparison.labelled

    @cached_property
    def draft(self) -> DraftRuling:
        stored = DraftRuling.objects.filter(item=self.comparison.item).select_related("author")
        return stored.first() or DraftRuling(item_id=self.comparison.item.pk)

    @cached_property
    def answers(self) -> Answers:
        return {question: option for step in self.draft.steps for question, option in step.items()}

    @cached_property
    def outcome(self) -> Outcome:
        return self.siding_with(0)

    @property
    def question(self) -> Question | None:
        return next(iter(self.outcome.interview.open), None)

    @property
    def done(self) -> int:
        return len(self.outcome.interview.answered)

    @property
    def total(self) -> int:
        """It can move a little, since an answer may settle or raise other questions."""
        return self.done + len(self.outcome.interview.open)

    @property
    def judgments_have_changed(self) -> bool:
        return bool(self.draft.steps) and self.draft.basis != self.comparison.fingerprint

    @property
    def cautions(self) -> list[str]:
        return rules.cautions(self.comparison.scheme, self.outcome.chains)

    def siding_with(self, annotator: int) -> Outcome:
        interview = Questionnaire(self.answers, annotator)
        judged = [each.values for each in self.judgments]
        chains = settle(self.comparison.scheme, self.comparison.text, judged, interview)
        return Outcome(interview, chains)


def take_step(progress: Progress, step: dict[str, Any]) -> None:
    """One of `finish`, `back`, `again`, `side` and `option` says what the step is."""
    seen = {"version": step["version"], "basis": step["basis"]}
    if step["finish"]:
        rule(progress, **{key: step[key] for key in ("rest", "reason", "revision")}, **seen)
    elif step["back"]:
        step_back(progress, **seen)
    elif step["again"]:
        start_again(progress, **seen)
    elif step["side"]:
        side_with(progress, step["side"], **seen)
    else:
        answer(progress, step["question"], step["option"], **seen)


def answer(progress: Progress, key: str, option: str, *, version: int, basis: str) -> None:
    if progress.answers.get(key) == option:
        return  # a key was pressed twice before the page came
    _check(progress, version, basis)
    question = progress.question
    if question is None or question.key != key or not question.option(option):
        raise Refused("That is no answer to the difference that is next. This is the next one.")
    _store(progress, [*progress.draft.steps, {key: option}])


def side_with(progress: Progress, judgment: int, *, version: int, basis: str) -> None:
    """Settle all that remain as this judgment has them, in one step."""
    _check(progress, version, basis)
    offered = [each.pk for each in progress.judgments]
    if judgment not in offered:
        raise Refused(f"Judgment {judgment} has no vote on this item.")
    assumed = progress.siding_with(offered.index(judgment)).interview.assumed
    _store(progress, [*progress.draft.steps, assumed])


def step_back(progress: Progress, *, version: int, basis: str) -> None:
    _check(progress, version, basis)
    in_force = {question.key for question in progress.outcome.interview.answered}
    _store(progress, [step for step in progress.draft.steps if in_force & step.keys()][:-1])


def start_again(progress: Progress, *, version: int, basis: str) -> None:
    _check(progress, version, basis)
    _store(progress, [])


@transaction.atomic
def rule(
    progress: Progress, *, rest: int | None, reason: str, revision: int, version: int, basis: str
) -> Ruling:
    """Make the answers the gold, with any other fields as in the judgment `rest`.

    The answers stay, so that whoever undoes the ruling can step back through them.
    """
    _check(progress, version, basis)
    if progress.question:
        raise Refused("Some differences are still to be settled.")
    item, author = progress.comparison.item, progress.comparison.reader
    others = progress.comparison.offered(rest or progress.judgments[0].pk)
    values = rulings.whole_reading(item, author, others | progress.outcome.chains)
    _store(progress, progress.draft.steps)
    return rulings.rule(item, author, [values], revision=revision, basis=basis, reason=reason)


def current(project: Project) -> list[int]:
    """The items whose draft has seen their judgments as they are now. An archive notes them."""
    return [draft.item_id for draft, basis in _with_present_basis(project) if draft.basis == basis]


def renew(project: Project, item_ids: Collection[int]) -> None:
    for draft, basis in _with_present_basis(project):
        if draft.item_id in item_ids:
            DraftRuling.objects.filter(pk=draft.pk).update(basis=basis)


def _with_present_basis(project: Project) -> Iterator[tuple[DraftRuling, str]]:
    drafts = DraftRuling.objects.filter(item__document__project=project)
    for draft in drafts.only("item", "basis"):  # one by one, since a document's chains are large
        judged = fingerprints.votes_on(drafts.filter(pk=draft.pk).values("item"))
        yield draft, fingerprints.basis_of(judged[draft.item_id])


def _check(progress: Progress, version: int, basis: str) -> None:
    progress.comparison.check_basis(basis)
    if version != progress.draft.version:
        raise _overtaken()


@transaction.atomic
def _store(progress: Progress, steps: list[dict[str, str]]) -> None:
    comparison = progress.comparison
    DraftRuling.objects.bulk_create([DraftRuling(item=comparison.item)], ignore_conflicts=True)
    unchanged = DraftRuling.objects.filter(item=comparison.item, version=progress.draft.version)
    if not unchanged.update(
        steps=steps,
        version=F("version") + 1,
        basis=comparison.fingerprint,
        author=comparison.reader,
        changed_at=timezone.now(),
    ):
        raise _overtaken()


def _overtaken() -> Refused:
    return Refused(
        "The answers here changed while you were looking, so yours was not stored. "
        "This is how they stand now."
    )

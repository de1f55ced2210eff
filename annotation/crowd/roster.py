"""What a lead sees of the crowd: its workers, its cost, and how each question has gone."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Avg, Count, Q, Sum

from annotation.crowd import questions
from annotation.models import Batch, Crowd, Item, Judgment, Member, Project, Round, Worker
from annotation.work import stages, training
from corpora.formats.writers import Table

# A worker is flagged if more than this share of their judgments is implausibly fast.
HASTY = 0.25
# A question is flagged if, of at least so many answers, fewer than half are right.
ENOUGH_ANSWERS = 4


@dataclass(frozen=True)
class Record:
    """`handed_in` is what is paid for: counted and set-aside judgments, and gold questions."""

    worker: Worker
    failed_training: bool
    handed_in: int = 0
    counted: int = 0
    set_aside: int = 0
    too_fast: int = 0
    seconds: float | None = None

    @property
    def status(self) -> str:
        state = self.worker.member.state
        if state != Member.State.ACTIVE:
            return state
        if self.failed_training:
            return "failed training"
        return "finished" if self.worker.finished_at else "working"

    @property
    def trust(self) -> float | None:
        return self.worker.member.trust if self.worker.questions_answered else None

    @property
    def is_hasty(self) -> bool:
        return self.too_fast > HASTY * self.handed_in

    @property
    def cost(self) -> Decimal:
        return self.handed_in * self.worker.crowd.price_per_judgment


@dataclass(frozen=True)
class Marks:
    right: int
    answered: int

    @property
    def is_doubtful(self) -> bool:
        return self.answered >= ENOUGH_ANSWERS and 2 * self.right < self.answered


def records(crowd: Crowd) -> list[Record]:
    """Every worker in the order of arrival, in a fixed number of queries."""
    handed_in = Judgment.objects.filter(
        batch__member__in=crowd.workers.values("member"),
        batch__submitted_at__isnull=False,
        round__kind__in=[Round.Kind.MAIN, Round.Kind.QUESTION],
    )
    rows = handed_in.values_list("member").annotate(
        handed_in=Count("pk"),
        counted=Count("pk", filter=Q(round__kind=Round.Kind.MAIN, submitted_at__isnull=False)),
        set_aside=Count("pk", filter=Q(batch__state=Batch.State.RELEASED)),
        too_fast=Count("pk", filter=Q(seconds__lt=crowd.min_seconds)),
        pace=Avg("seconds"),
    )
    totals = {row[0]: row[1:] for row in rows}
    workers = crowd.workers.select_related("member").order_by("pk")
    failed = training.failed(crowd.project)
    return [Record(w, w.member_id in failed, *totals.get(w.member_id, ())) for w in workers]


def ordered(records: Sequence[Record], column: str) -> list[Record]:
    """By a column, from the highest down with a leading minus. Those with no figure come last."""
    name = column.removeprefix("-")
    known = [each for each in records if getattr(each, name) is not None]
    known.sort(key=lambda each: getattr(each, name), reverse=column != name)
    return known + [each for each in records if getattr(each, name) is None]


def judgments_to_come(crowd: Crowd) -> int:
    """If every item passes its stage and nobody else is stopped, with the questions among them."""
    project = crowd.project
    own_stages = stages.of_the_crowd(project)
    work = Item.objects.of(project).filter(stage__in=own_stages)
    work = work.exclude(pk__in=questions.asked(project))
    done = Judgment.objects.counted().filter(item__in=work).count()
    missing = max(work.aggregate(n=Sum("overlap", default=0))["n"] - done, 0)
    for stage, count in work.filter(gold=None).values_list("stage").annotate(Count("pk")):
        missing += count * sum(project.overlap_at(later) for later in own_stages if later > stage)
    share = crowd.question_share if questions.chosen(project).exists() else 0
    return round(missing * 100 / (100 - share))


def marks(project: Project, item_ids: Collection[int]) -> dict[int, Marks]:
    """How workers have answered those of these items that are questions."""
    key = questions.answers(project)
    given = Judgment.objects.submitted().filter(
        round__kind=Round.Kind.QUESTION, item__in=key.keys() & item_ids
    )
    answered: Counter[int] = Counter()
    right: Counter[int] = Counter()
    for item, values in given.values_list("item", "values"):
        answered[item] += 1
        right[item] += training.is_right(project.scheme, values, key[item])
    return {item: Marks(right[item], count) for item, count in answered.items()}


def payroll(records: Sequence[Record]) -> Table:
    columns = [
        *("worker_id", "annotator", "status", "trust", "questions_answered", "questions_right"),
        *("judgments", "counted", "set_aside", "too_fast", "mean_seconds", "amount"),
        "has_code",
    ]
    return Table(columns, map(_payroll_row, records))


def _payroll_row(record: Record) -> list[object]:
    worker = record.worker
    return [
        *(worker.external_id, worker.member.name, record.status),
        record.trust and round(record.trust, 3),
        *(worker.questions_answered, worker.questions_right),
        *(record.handed_in, record.counted, record.set_aside, record.too_fast),
        record.seconds and round(record.seconds, 1),
        record.cost,
        worker.finished_at is not None,
    ]

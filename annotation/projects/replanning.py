"""Bring passages in line with the project's settings.

In a large project, jobs do that in short transactions, and work can be handed out between any two
of them. If a worker dies, the next begins again.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from django.db import transaction
from django.db.models import Count, QuerySet

from annotation.items import changes, passages, short_texts
from annotation.models import Project, ProjectDocument
from annotation.work import overlaps
from common.pacing import in_turns, portions
from jobs.models import Job
from jobs.queue import enqueue, handles

PLANNING_JOB, CUTTING_JOB, ORDERING_JOB = "planning", "passages", "ordering"
OVERLAP_SETTINGS = {"overlap", "genre_overlaps", "sample_share", "sample_seed"}
FOLLOWED = ["passage_size", "sample_first", "scheme_source", *OVERLAP_SETTINGS]
DOCUMENTS_AT_ONCE, ITEMS_AT_ONCE = 100, 4000

Step = Callable[[], None]


def follow(project: Project, changed: set[str]) -> None:
    """All at once, in the caller's transaction. `changed` names settings."""
    if "passage_size" in changed:
        overlaps.plan(project, _cut_again(project, project.documents.in_corpus()))
    if "sample_first" in changed:
        overlaps.sample_first_step(project)()
    if changed & OVERLAP_SETTINGS:
        overlaps.plan(project, project.documents.in_corpus())
        overlaps.plan(project, project.documents.removed())  # They may be restored.


def follow_later(project: Project, changed: set[str]) -> None:
    if "passage_size" in changed:
        enqueue(CUTTING_JOB, project.pk)
    if "sample_first" in changed:
        enqueue(ORDERING_JOB, project.pk)
    if changed & OVERLAP_SETTINGS:
        enqueue(PLANNING_JOB, project.pk)


def _cut_again(project: Project, documents: QuerySet[ProjectDocument]) -> QuerySet[ProjectDocument]:
    """Give the present passage size to those that nobody has begun, and return them."""
    cut = passages.cut_unstarted_again(project, documents)
    short_texts.gather(project, cut)
    return cut


@handles(PLANNING_JOB)
def _plan(job: Job) -> None:
    def steps(project: Project) -> Iterable[Step]:
        kept = project.documents.in_corpus(), project.documents.removed()
        planned = chain(*(overlaps.steps(project, each) for each in kept))
        return chain(planned, [partial(changes.announce, project.pk, project.documents.all())])

    _in_turns(job, steps)


@handles(ORDERING_JOB)
def _order(job: Job) -> None:
    _in_turns(job, lambda project: [overlaps.sample_first_step(project)])


@handles(CUTTING_JOB)
def _cut(job: Job) -> None:
    _in_turns(job, _cutting_steps)


def _cutting_steps(project: Project) -> Iterator[Step]:
    corpus, done = project.documents.in_corpus(), set[int]()

    def cut(ids: list[int]) -> None:
        sharing = project.main_round.passages.holding(set(ids) - done).document_ids()
        documents = _cut_again(project, corpus.filter(pk__in=sharing))
        for step in overlaps.overlap_steps(project, documents):
            step()
        changes.announce(project.pk, documents)
        done.update(documents.values_list("pk", flat=True))

    sized = passages.unstarted(project, corpus).annotate(size=Count("items")).order_by("pk")
    rows = list(sized.values_list("pk", "size"))
    for some in portions(rows, lambda row: row[1], count=DOCUMENTS_AT_ONCE, total=ITEMS_AT_ONCE):
        yield partial(cut, [pk for pk, _ in some])
    if project.sample_share < 100:  # Each portion had a sample of its own, which is rounded up.
        documents = corpus.filter(pk__in=done)
        yield from overlaps.steps(project, documents)
        yield partial(changes.announce, project.pk, documents)


def _in_turns(job: Job, steps: Callable[[Project], Iterable[Step]]) -> None:
    """It begins again if the settings change meanwhile."""
    row = Project.objects.filter(pk=int(job.key))
    for project in row.all():
        settings = {name: getattr(project, name) for name in FOLLOWED}
        for step in in_turns(steps(project)):
            with transaction.atomic():
                changes.lock_project(project.pk)
                if row.values(*FOLLOWED).first() != settings:
                    enqueue(job.kind, project.pk)
                    return
                step()

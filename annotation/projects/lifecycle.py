"""Create a project and change its settings."""

from itertools import chain, count

from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from accounts.models import User
from annotation.items import changes, passages, short_texts
from annotation.learner import upkeep
from annotation.models import Member, Project, Round
from annotation.schemes import Scheme
from annotation.work import assignment, finality, overlaps
from common.pacing import in_turns
from corpora.models import Corpus
from jobs.models import Job
from jobs.queue import enqueue, handles

PLANNING_JOB = "planning"
OVERLAP_SETTINGS = {"overlap", "genre_overlaps", "sample_share", "sample_seed"}
GOLD_SETTINGS = {"vote", "thresholds", "single_judgments_are_gold"}
# Changing one of these goes through all passages.
SLOW_SETTINGS = {"passage_size", "sample_first", "gives_feedback", *OVERLAP_SETTINGS}


def may_create(user: User) -> bool:
    return user.is_superuser or _memberships(user).filter(is_lead=True).exists()


def visible_to(user: User) -> QuerySet[Project]:
    live = Project.objects.filter(is_live=True)
    return live if user.is_superuser else live.filter(pk__in=_memberships(user).values("project"))


def named(name: str) -> Project | None:
    """The project with this address or, failing that, this name."""
    live = Project.objects.filter(is_live=True).order_by("pk")
    return live.filter(slug=name).first() or live.filter(name=name).first()


@transaction.atomic
def create(name: str, scheme: Scheme, lead: User | None, description: str = "") -> Project:
    project = Project.objects.create(
        slug=free_slug(name),
        name=name,
        description=description,
        corpus=Corpus.objects.create(name=name),
        scheme_source=scheme.source,
        overlap=scheme.overlap,
        passage_size=scheme.passage_size,
        vote=Project.Vote.WEIGHTED if scheme.stages else Project.Vote.MAJORITY,
    )
    for kind in Round.Kind:
        project.rounds.create(kind=kind, is_on=kind == Round.Kind.MAIN)
    project.guidelines.create(version=1, text=scheme.first_guideline)
    if lead:
        project.members.create(name=lead.username, user=lead, is_lead=True)
    return project


@transaction.atomic
def configure(project: Project, *, plan_later: bool = False, **settings: object) -> None:
    """Change settings, and bring the work that is still to do in line with them.

    With `plan_later`, a job gives the passages their new overlap, in short transactions.
    """
    before = Project.objects.get(pk=project.pk)
    changed = {name for name, value in settings.items() if getattr(before, name) != value}
    if before.gives_feedback and "gives_feedback" in changed:
        for member in before.members.filter(is_worker=False).exclude(user=None):
            finality.before_hiding(member)
    for name, value in settings.items():
        setattr(project, name, value)
    project.save(update_fields=list(settings))
    if "passage_size" in changed:
        unstarted = passages.cut_unstarted_again(project)
        short_texts.gather(project, unstarted)
        overlaps.plan(project, unstarted)
    if project.informative_first and "informative_first" in changed:
        upkeep.start(project)
    if "sample_first" in changed:
        overlaps.put_sample_first(project)
    if changed & OVERLAP_SETTINGS and plan_later:
        enqueue(PLANNING_JOB, project.pk)
    elif changed & OVERLAP_SETTINGS:
        overlaps.plan(project, project.documents.in_corpus())
        overlaps.plan(project, project.documents.removed())  # They may be restored.
    if changed & {"passage_size", *OVERLAP_SETTINGS, *GOLD_SETTINGS}:
        changes.announce(project.pk, project.documents.all())


@handles(PLANNING_JOB)
def _plan_in_turns(job: Job) -> None:
    """It gives way to a later change of the settings, which plans everything again."""
    row = Project.objects.filter(pk=int(job.key))
    for project in row.all():
        settings = {name: getattr(project, name) for name in OVERLAP_SETTINGS}
        kept = project.documents.in_corpus(), project.documents.removed()
        for step in in_turns(chain(*(overlaps.steps(project, each) for each in kept))):
            with transaction.atomic():
                changes.lock_project(project.pk)
                if row.values(*OVERLAP_SETTINGS).first() != settings:
                    return
                step()
        with transaction.atomic():
            changes.lock_project(project.pk)
            changes.announce(project.pk, project.documents.all())


@transaction.atomic
def configure_genre(
    project: Project,
    genre: str,
    overlap: int | None,
    people: list[Member],
    *,
    plan_later: bool = False,
) -> None:
    """With no overlap it has the project's, and with no people it is open to all."""
    by_genre = project.genre_overlaps | {genre: overlap}
    overlaps_now = {name: own for name, own in by_genre.items() if own}
    configure(project, plan_later=plan_later, genre_overlaps=overlaps_now)
    assignment.assign(project, people, genre=genre)


@transaction.atomic
def erase(project: Project) -> None:
    corpus = project.corpus
    project.delete()
    if not corpus.projects.exists():
        corpus.delete()


def _memberships(user: User) -> QuerySet[Member]:
    return user.memberships.exclude(state=Member.State.REMOVED)


def free_slug(name: str) -> str:
    base = slugify(name)[:70].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=base).values_list("slug", flat=True))
    candidates = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return next(slug for slug in candidates if slug not in taken)

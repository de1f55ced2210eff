"""Create a project and change its settings."""

from itertools import count

from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from accounts.models import User
from annotation.items import changes
from annotation.learner import upkeep
from annotation.models import Member, Project, Round
from annotation.projects import replanning, sizes
from annotation.projects.replanning import OVERLAP_SETTINGS
from annotation.schemes import Scheme
from annotation.work import assignment, finality, second_looks
from common.pacing import in_turns
from corpora.models import Corpus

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

    With `plan_later`, jobs give the passages their new size, overlap and order.
    """
    before = Project.objects.get(pk=project.pk)
    changed = {name for name, value in settings.items() if getattr(before, name) != value}
    if before.gives_feedback and "gives_feedback" in changed:
        for member in _readers(before):
            finality.before_hiding(member)
    for name, value in settings.items():
        setattr(project, name, value)
    project.save(update_fields=list(settings))
    if project.informative_first and "informative_first" in changed:
        upkeep.start(project)
    (replanning.follow_later if plan_later else replanning.follow)(project, changed)
    if changed & {"passage_size", *OVERLAP_SETTINGS, *GOLD_SETTINGS}:
        changes.announce(project.pk, project.documents.all())


def configure_beside_work(project: Project, **settings: object) -> None:
    """As `configure`, but in a large project no transaction is long enough to hold up a save."""
    is_large = not sizes.is_small(project)
    if is_large and project.gives_feedback and settings.get("gives_feedback") is False:
        for member in in_turns(list(_readers(project))):  # That leaves little for `configure`.
            with transaction.atomic():
                changes.lock_project(project.pk)
                finality.before_hiding(member)
    configure(project, plan_later=is_large, **settings)


def configure_second_looks(
    project: Project, *, is_on: bool, budget: int, sample_share: int
) -> None:
    """`budget` is a percentage of the items outside the sample."""
    follow = replanning.follow if sizes.is_small(project) else replanning.follow_later
    with transaction.atomic():
        changes.lock_project(project.pk)
        if second_looks.switch(project, is_on=is_on, budget=budget, sample_share=sample_share):
            follow(project, {"sample_share"})
            changes.announce(project.pk, project.documents.all())
    second_looks.withdraw_if_off(project)


def _readers(project: Project) -> QuerySet[Member]:
    return project.members.filter(is_worker=False).exclude(user=None)


@transaction.atomic
def configure_genre(
    project: Project, genre: str, overlap: int | None, people: list[Member]
) -> None:
    """With no overlap it has the project's, and with no people it is open to all."""
    by_genre = project.genre_overlaps | {genre: overlap}
    overlaps_now = {name: own for name, own in by_genre.items() if own}
    configure_beside_work(project, genre_overlaps=overlaps_now)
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

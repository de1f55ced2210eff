"""Gold questions: passages of the corpus whose answers a lead or a file has given.

A worker gets one through the same page as any other passage. It follows its main passage in a round
of its own, so the answers never reach the figures.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery

from annotation.items import changes, passages
from annotation.models import Gold, Item, Passage, Project, Round
from annotation.projects import replanning, sizes
from annotation.schemes import Values
from annotation.work import overlaps, stages
from jobs.queue import enqueue


def answers(project: Project) -> dict[int, Values]:
    """What workers are scored against, by item. Nobody could match gold that is undecided."""
    gold = Gold.objects.filter(
        item__in=asked(project), item__retired_at=None, source__in=Gold.GIVEN
    )
    known = gold.values_list("item", "values")
    return {item: values for item, values in known if not project.scheme.is_undecided(values)}


def asked(project: Project) -> QuerySet[Item]:
    """The items of the chosen passages."""
    within = Passage.items.through.objects.filter(passage__in=chosen(project))
    return Item.objects.filter(pk__in=within.values("item"))


def candidates(project: Project) -> QuerySet[Passage]:
    """Main passages with a known answer, in a stage that the crowd judges."""
    answered = Item.objects.current().filter(passages=OuterRef("pk"), gold__source__in=Gold.GIVEN)
    main = project.main_round.passages.filter(stage__in=stages.of_the_crowd(project))
    return main.filter(Exists(answered), document__is_live=True)


def chosen(project: Project) -> QuerySet[Passage]:
    """The main passages that serve as questions."""
    return project.main_round.passages.filter(pk__in=Passage.objects.questions().values("follows"))


@transaction.atomic
def choose(project: Project, wanted: Collection[Passage]) -> None:
    """Make just these passages the questions. They are then no longer handed out as work."""
    changes.lock_project(project.pk)
    before = set(chosen(project))
    round = project.round(Round.Kind.QUESTION)
    dropped = round.passages.exclude(follows__in=wanted)
    changed = [passage.pk for passage in before ^ set(wanted)]
    dropped.filter(batches=None).delete()
    dropped.update(overlap=F("taken"))  # its answers are kept, and no longer count
    round.passages.filter(follows__in=wanted).update(overlap=Passage.UNLIMITED)
    main = project.main_round.passages.filter(pk__in=[passage.pk for passage in wanted])
    for passage in main.exclude(followers__round=round):
        item_ids = passage.items.current().values_list("pk", flat=True)
        passages.follow(passage, round, item_ids, Passage.UNLIMITED)
    main.update(overlap=F("taken"))
    places = main.filter(items=OuterRef("pk")).values("overlap")
    Item.objects.filter(passages__in=main).update(overlap=Subquery(places[:1]))
    round.is_on = bool(wanted)
    round.save(update_fields=["is_on"])
    if freed := before - set(wanted):
        _offer_as_work(project, freed)
    changes.announce_passages(project.pk, changed)


def _offer_as_work(project: Project, freed: Collection[Passage]) -> None:
    corpus = project.documents.in_corpus()
    if project.sample_share == 100:
        overlaps.plan(project, corpus.filter(pk__in=[each.document_id for each in freed]))
    elif sizes.is_small(project):  # The sample is drawn from all passages.
        overlaps.plan(project, corpus)
    else:
        enqueue(replanning.PLANNING_JOB, project.pk)

"""Say how many annotators each passage of the main round needs."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from django.db.models import Exists, F, Min, OuterRef, QuerySet, Subquery
from django.db.models.functions import Greatest

from annotation.models import Item, Judgment, Passage, Project, ProjectDocument, Round
from annotation.work import sightings
from common.pacing import portions

CHUNK = 500


def plan(project: Project, documents: QuerySet[ProjectDocument]) -> None:
    """Give a seeded sample of each genre that genre's overlap, and the rest one annotator."""
    for step in steps(project, documents):
        step()


def steps(project: Project, documents: QuerySet[ProjectDocument]) -> Iterator[Callable[[], None]]:
    """The writes of `plan`. Each is short, and leaves its passages and their items in accord."""
    if project.sample_first:
        yield sample_first_step(project)
    yield from overlap_steps(project, documents)


def overlap_steps(
    project: Project, documents: QuerySet[ProjectDocument]
) -> Iterator[Callable[[], None]]:
    wanted = _planned(project, documents)
    for stage in range(1, len(project.scheme.stages)):
        for some in chunks(wanted.filter(stage=stage).values_list("pk", flat=True)):
            yield partial(_set, some, project.overlap_at(stage))
    if project.rounds.filter(kind=Round.Kind.SECOND, is_on=True).exists():
        for some in chunks(wanted.filter(stage=0).values_list("pk", flat=True)):
            yield partial(_set_by_item, project, some)
        return
    for genre, (drawn, rest) in draw(project, documents).items():
        overlap = project.genre_overlaps.get(genre, project.overlap_at(0))
        yield from (partial(_set, some, overlap) for some in chunks(drawn))
        yield from (partial(_set, some, 1) for some in chunks(rest))


def chunks(ids: Iterable[int]) -> Iterator[list[int]]:
    return portions(ids, lambda pk: 1, count=CHUNK, total=CHUNK)


def _set_by_item(project: Project, passage_ids: list[int]) -> None:
    _set(passage_ids, 1)
    _sample_items(project, Item.objects.filter(passages__in=passage_ids))


def draw(
    project: Project, documents: QuerySet[ProjectDocument]
) -> dict[str, tuple[list[int], list[int]]]:
    """By genre: the passages of the seeded sample, and the others."""
    passages = _planned(project, documents).filter(stage=0).annotate(first=Min("items__begin"))
    columns = ["pk", "document__metadata", "document__name", "first"]
    by_genre = defaultdict(list)
    for pk, metadata, name, first in passages.values_list(*columns):
        by_genre[metadata.get("genre", "")].append((_lot(project, name, first), pk))
    found = {}
    for genre, lots in by_genre.items():
        ids = [pk for _, pk in sorted(lots)]
        size = -(-len(ids) * project.sample_share // 100)
        found[genre] = ids[:size], ids[size:]
    return found


def sample_first_step(project: Project) -> Callable[[], None]:
    """The write that puts the sample first, or back in its place if that is no longer asked for."""
    is_wanted = project.sample_first and project.sample_share < 100
    genres = draw(project, project.documents.in_corpus()) if is_wanted else {}
    return partial(_put_first, project, [pk for drawn, _ in genres.values() for pk in drawn])


def _put_first(project: Project, passage_ids: list[int]) -> None:
    project.main_round.passages.filter(priority=Passage.SAMPLE_PRIORITY).update(priority=0)
    for some in chunks(passage_ids):
        Passage.objects.filter(pk__in=some).update(priority=Passage.SAMPLE_PRIORITY)


def _planned(project: Project, documents: QuerySet[ProjectDocument]) -> QuerySet[Passage]:
    wanted = project.main_round.passages.filter(document__in=documents).exclude(items=None)
    return wanted.exclude(pk__in=Passage.objects.questions().values("follows"))


def _lot(project: Project, name: str, begin: int) -> int:
    """The draw depends on the text and not on ids, so it is the same on any server."""
    return int.from_bytes(hashlib.sha256(f"{project.sample_seed}/{name}/{begin}".encode()).digest())


def _sample_items(project: Project, items: QuerySet[Item]) -> None:
    """Each item is drawn by itself, so that the sample looks like the doubted items beside it.

    One that has been looked at as part of the sample stays in it.
    """
    drawn = defaultdict(list)
    rows = items.values_list("pk", "document__metadata", "document__name", "begin")
    for pk, metadata, name, begin in rows.iterator():
        if _lot(project, name, begin) % 100 < project.sample_share:
            drawn[project.genre_overlaps.get(metadata.get("genre", ""), project.overlap)].append(pk)
    looked_at = Judgment.objects.filter(
        item__in=items, round=project.main_round, batch__passage__follows__isnull=False
    )
    drawn[2] += looked_at.values_list("item", flat=True)
    for overlap, ids in drawn.items():
        Item.objects.filter(pk__in=ids, overlap__lt=overlap).update(overlap=overlap)


def _set(passage_ids: list[int], overlap: int) -> None:
    """Ask for `overlap` annotators, or for as many as a passage already has."""
    asked = Passage.objects.questions().filter(follows=OuterRef("pk"))  # since the ids were read
    passages = Passage.objects.filter(~Exists(asked), pk__in=passage_ids)
    sightings.before_opening(passages.filter(overlap__lt=overlap))
    passages.update(overlap=Greatest(F("taken"), overlap))
    own_passage = Passage.objects.filter(items=OuterRef("pk"), follows=None).values("overlap")
    Item.objects.filter(passages__in=passages).update(overlap=Subquery(own_passage[:1]))

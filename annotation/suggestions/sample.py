"""The items that agreement is measured on, once annotators have seen suggestions.

Each item draws a lot from 0 to 99, once, and gets no suggestion while that is below the unaided
share. So nobody ever saw one on an item below the lowest share there has been, and those items
are a random sample of the whole corpus. Other items that happened to get none are not: they came
early, or the model had nothing to say about them.
"""

from collections import defaultdict
from collections.abc import Collection
from operator import itemgetter

from django.db import connection, transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from annotation.items import changes
from annotation.models import Item, Judgment, Project, ProjectDocument, Suggestion
from annotation.suggestions.lots import LOTS, lot_of
from common.pacing import in_turns, portions

LEFT_OUT = LOTS  # the lot of an item that an imported file puts outside agreement
USUAL_SHARE = 20
ROWS_PER_UPDATE, ITEMS_AT_ONCE = 900, 4000


def draw_lots(project: Project, items: QuerySet[Item]) -> None:
    """They are stored, since a repair moves offsets. An item made from others has their highest."""
    fresh = items.filter(lot=None)
    rows = list(fresh.order_by("pk").values_list("pk", "document__name", "begin"))
    if not rows:
        return
    sources = defaultdict(list)
    links = Item.predecessors.through.objects.filter(from_item__in=fresh)
    for item, source, lot in links.values_list("from_item", "to_item", "to_item__lot"):
        sources[item].append((source, lot))
    lots: dict[int, int] = {}
    holders = defaultdict(list)
    for pk, name, begin in rows:
        inherited = (lots.get(source, lot) for source, lot in sources[pk])
        own = lot_of(project.sample_seed, name, begin)
        lots[pk] = max((lot for lot in inherited if lot is not None), default=own)
        holders[lots[pk]].append(pk)
    for lot, ids in holders.items():
        _store(lot, ids)


def draw_all(project: Project, documents: QuerySet[ProjectDocument]) -> None:
    """A few documents to a transaction, so that nobody's save waits."""
    fresh = Item.objects.filter(document__in=documents, lot=None)
    sizes = list(fresh.values_list("document").annotate(Count("pk")).order_by("document"))
    for some in in_turns(portions(sizes, itemgetter(1), count=ITEMS_AT_ONCE, total=ITEMS_AT_ONCE)):
        with transaction.atomic():
            changes.lock_project(project.pk)
            draw_lots(project, Item.objects.filter(document__in=[pk for pk, _ in some]))


def submitted(project: Project) -> QuerySet[Suggestion]:
    """Those that belong to submitted judgments of the corpus, shown or withheld."""
    # With IN, SQLite would go through every judgment in search of a suggestion.
    given = Judgment.objects.submitted().filter(pk=OuterRef("judgment"))
    in_corpus = Item.objects.of(project).filter(pk=OuterRef("item"))
    return Suggestion.objects.filter(Exists(given.filter(Exists(in_corpus))))


def share(project: Project) -> int:
    """The percentage of items that counts, as the judgments stand now."""
    shown = submitted(project).filter(is_shown=True)
    last = project.agreement_share  # It seldom moves, and seeing that needs few of the judgments.
    if shown.filter(unaided_share=last).exists():
        shown = shown.filter(unaided_share__lt=last)
    else:
        last = LOTS
    return int(shown.aggregate(lowest=Min("unaided_share", default=last))["lowest"])


def update(project: Project) -> None:
    """Bring `project.agreement_share` up to the judgments. If it moves, all is counted again."""
    project.refresh_from_db(fields=["unaided_share", "agreement_share"])
    if project.has_lots and share(project) != project.agreement_share:
        with transaction.atomic():
            changes.lock_project(project.pk)
            project.agreement_share = share(project)
            project.save(update_fields=["agreement_share"])
            changes.announce(project.pk, project.documents.all())


def outside(project: Project, path: str = "") -> Q:
    """Items that count in no figure of agreement. `path` leads to them, as `item__` does."""
    return Q(**{f"{path}lot__gte": project.agreement_share})


def outside_in(project: Project, documents: Collection[int]) -> set[int]:
    items = Item.objects.filter(outside(project), document__in=documents)
    return set(items.values_list("pk", flat=True)) if project.has_lots else set()


def is_drawn(project: Project) -> bool:
    """Whether agreement comes from fewer than all items."""
    return project.has_lots and Item.objects.of(project).filter(outside(project)).exists()


def leave_out(project: Project, document: str, begins: Collection[int]) -> None:
    """Items of which an imported file says that they are no part of its sample."""
    Project.objects.filter(pk=project.pk, unaided_share=None).update(unaided_share=USUAL_SHARE)
    items = Item.objects.of(project).filter(document__name=document)
    _store(LEFT_OUT, [pk for pk, begin in items.values_list("pk", "begin") if begin in begins])
    changes.announce(project.pk, project.documents.live().filter(name=document))


def _store(lot: int, ids: list[int]) -> None:
    """Written out, since each portion has a hundred of these."""
    with connection.cursor() as cursor:
        for first in range(0, len(ids), ROWS_PER_UPDATE):
            some = ", ".join(map(str, ids[first : first + ROWS_PER_UPDATE]))
            cursor.execute(f"UPDATE annotation_item SET lot = %s WHERE id IN ({some})", [lot])

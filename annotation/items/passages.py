"""Cut documents into passages."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from django.db.models import F, Q, QuerySet

from annotation.models import Passage, Project, ProjectDocument, Round
from common.bulk import insert_rows

SENTENCE_ENDS = (".", "!", "?", "。")
CLOSERS = "\"'”’)]» "


def runs(ends_sentence: Sequence[bool], size: int) -> list[range]:
    """Divide positions into even runs of about `size`, each ending with a sentence if it can."""
    length = len(ends_sentence)
    count = -(-length // size)
    reach = length // max(count, 1) // 5
    cuts = [0]
    for part in range(1, count):
        even = part * length // count
        nearby = sorted(range(even - reach, even + reach + 1), key=lambda cut: abs(cut - even))
        cuts.append(next((cut for cut in nearby if ends_sentence[cut - 1]), even))
    return [range(begin, end) for begin, end in pairwise([*cuts, length]) if begin < end]


def divide(project: Project, text: str, items: Sequence[tuple[int, int]]) -> list[range]:
    """The positions of each passage's items, given where those begin and end."""
    whole = project.scheme.unit != "clause"  # a larger unit is never cut mid-sentence
    ends = [whole or text[at:end].rstrip(CLOSERS).endswith(SENTENCE_ENDS) for at, end in items]
    return runs(ends, project.passage_size)


def create(planned: Sequence[tuple[Passage, Sequence[int]]]) -> None:
    """Save new passages, each with the ids of its items."""
    Passage.objects.bulk_create(passage for passage, _ in planned)
    places = ((passage.pk, item) for passage, items in planned for item in items)
    insert_rows(Passage.items.through, ["passage_id", "item_id"], places)


def _cut(document: ProjectDocument, project: Project) -> None:
    items = list(document.items.current().order_by("number").values_list("begin", "end", "pk"))
    same = {"round": project.main_round, "document": document, "overlap": project.overlap}
    positions = divide(project, document.version.text, [(begin, end) for begin, end, _ in items])
    create([(Passage(**same), [items[position][-1] for position in run]) for run in positions])


def unstarted(project: Project, documents: QuerySet[ProjectDocument]) -> QuerySet[ProjectDocument]:
    """Those of the documents that a new passage size applies to, since nobody has begun them."""
    if project.scheme.anaphors:  # each is a passage of its own
        return documents.none()
    begun = (
        Q(batches__isnull=False) | Q(stage__gt=0) | Q(followers__round__kind=Round.Kind.QUESTION)
    )
    own = project.main_round.passages.filter(document__in=documents)
    started = Passage.objects.filter(pk__in=own.filter(begun).values("pk")).document_ids()
    return documents.exclude(pk__in=started)


def cut_unstarted_again(
    project: Project, documents: QuerySet[ProjectDocument]
) -> QuerySet[ProjectDocument]:
    """Returns those that it has cut. Documents that share a passage must come together."""
    main, untouched = project.main_round, unstarted(project, documents)
    old = main.passages.filter(document__in=untouched)
    # The update locks the rows, and the next query shows whether someone has just taken one.
    old.update(taken=F("taken"))
    untouched = untouched.exclude(pk__in=old.filter(taken__gt=0).document_ids())
    main.passages.filter(document__in=untouched).delete()
    for document in untouched.select_related("version").iterator(20):
        _cut(document, project)
    return untouched


def follow(passage: Passage, round: Round, item_ids: Iterable[int], overlap: int) -> Passage:
    """Offer some items of a main passage again, in another round."""
    follower = round.passages.create(
        follows=passage, document_id=passage.document_id, stage=passage.stage, overlap=overlap
    )
    follower.items.set(item_ids)
    return follower

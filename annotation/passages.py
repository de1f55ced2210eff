"""Cut documents into passages."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from django.db.models import Q, QuerySet

from annotation.models import Passage, Project, ProjectDocument, Round
from corpora.bulk import insert_rows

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


def cut(document: ProjectDocument, round: Round, overlap: int) -> list[tuple[Passage, range]]:
    """Create the document's passages. Returns each with the positions of its items."""
    text = document.version.text
    items = list(document.items.current().order_by("number").values_list("pk", "begin", "end"))
    whole = document.project.scheme.unit != "clause"  # a larger unit is never cut mid-sentence
    ends = [whole or text[at:end].rstrip(CLOSERS).endswith(SENTENCE_ENDS) for _, at, end in items]
    positions = runs(ends, document.project.passage_size)
    made = Passage.objects.bulk_create(
        Passage(round=round, document=document, overlap=overlap) for _ in positions
    )
    pairs = list(zip(made, positions, strict=True))
    places = ((passage.pk, items[position][0]) for passage, run in pairs for position in run)
    insert_rows(Passage.items.through, ["passage_id", "item_id"], places)
    return pairs


def cut_unstarted_again(project: Project) -> QuerySet[ProjectDocument]:
    """Apply a new passage size to documents that nobody has begun. Returns them."""
    main = project.main_round
    if project.scheme.anaphors:  # each is a passage of its own
        return project.documents.none()
    begun = (
        Q(batches__isnull=False) | Q(stage__gt=0) | Q(followers__round__kind=Round.Kind.QUESTION)
    )
    started = main.passages.filter(begun).values("document")
    unstarted = project.documents.in_corpus().exclude(pk__in=started)
    for document in unstarted.select_related("version").iterator(20):
        old = main.passages.filter(document=document)
        # The update locks the rows, and its count shows whether someone has just taken one.
        if old.filter(taken=0).update(taken=0) == old.count():
            old.delete()
            cut(document, main, project.overlap)
    return unstarted


def follow(passage: Passage, round: Round, item_ids: Iterable[int], overlap: int) -> Passage:
    """Offer some items of a main passage again, in another round."""
    follower = round.passages.create(
        follows=passage, document_id=passage.document_id, stage=passage.stage, overlap=overlap
    )
    follower.items.set(item_ids)
    return follower

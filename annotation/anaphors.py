"""Make items of the anaphors in a project's texts."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from annotation import changes
from annotation.models import Item, Passage, ProjectDocument, Round
from annotation.spans import Span


@transaction.atomic
def add(document: ProjectDocument, found: Iterable[tuple[Span, Mapping[str, str]]]) -> list[Item]:
    """Store anaphors, each with its metadata and in a passage of its own."""
    project = document.project
    round = project.round(Round.Kind.TRAINING) if document.for_training else project.main_round
    overlap, items = project.overlap_at(0), []
    places = Passage.UNLIMITED if document.for_training else overlap
    first = max(document.items.values_list("number", flat=True), default=0) + 1
    for number, ((begin, end), metadata) in enumerate(found, start=first):
        item = document.items.create(
            number=number, begin=begin, end=end, overlap=overlap, metadata=metadata
        )
        round.passages.create(document=document, overlap=places).items.add(item)
        items.append(item)
    changes.announce_document(document)
    return items

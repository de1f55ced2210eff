"""Change several of a document's details at once: all of them, or none."""

from typing import Any

from django.db import transaction

from annotation.models import ProjectDocument
from annotation.repair import languages, lengths, texts


@transaction.atomic
def change(document: ProjectDocument, details: dict[str, Any]) -> None:
    if "name" in details:
        texts.rename(document, details["name"])
    if "genre" in details:
        texts.set_genre(document, details["genre"])
    if "language" in details:
        languages.change(document.project, [document], details["language"])
    if "sentences" in details:
        lengths.change(document, details["sentences"])

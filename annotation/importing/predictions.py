"""Store a model's labels, which take no one's place and replace its own earlier ones."""

import json
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.utils import timezone

from annotation.importing.labels import as_imported, with_item_ids
from annotation.items import changes
from annotation.judgments.stored_values import StoredValues
from annotation.learner import doubts, upkeep
from annotation.models import Batch, Item, Judgment, Member, ModelRun, Passage, Project
from annotation.schemes import Values
from annotation.suggestions.offering import LEARNER
from common.bulk import insert_rows
from common.errors import Refused
from corpora.formats import SourceDocument

ITEMS_AT_ONCE = 5000

Confidences = Mapping[int, float | None]


@transaction.atomic
def store(
    project: Project,
    name: str,
    labels: Mapping[int, Values],
    confidences: Confidences | None = None,
    *,
    from_its_run: bool = False,
) -> Member:
    """Give the model these values by item id, in place of any that it had on those items."""
    defaults = {"kind": Member.Kind.MODEL, "is_annotator": True}
    model, _ = project.members.get_or_create(name=name, defaults=defaults)
    if model.kind != Member.Kind.MODEL:
        raise Refused(f"{name} is a person in this project. Give the model another name.")
    if not from_its_run and ModelRun.objects.filter(member=model).exists():
        _check_unchanged(project, model, labels)
        return model
    ids = list(labels)
    for first in range(0, len(ids), ITEMS_AT_ONCE):
        some = {item: labels[item] for item in ids[first : first + ITEMS_AT_ONCE]}
        _replace(project, model, some, confidences or {})
    return model


def _check_unchanged(project: Project, model: Member, labels: Mapping[int, Values]) -> None:
    """The methods say that these are a run's answers. The project's own export may repeat them."""
    stored = dict(Judgment.objects.by(model).values_list("item", "values"))
    if any(as_imported(project.scheme, labels[item]) != stored.get(item) for item in labels):
        raise Refused(
            f"“{model.name}” holds the answers of a language model’s run, which cannot be "
            "replaced. Give these labels another name."
        )


def _replace(
    project: Project, model: Member, labels: Mapping[int, Values], confidences: Confidences
) -> None:
    """It touches only these items, since a run brings its labels a few at a time."""
    main, now = project.main_round, timezone.now()
    # With the round in the query, SQLite would try every item against every passage of it.
    places = Passage.items.through.objects.filter(item__in=labels)
    rounds = places.values_list("item", "passage", "passage__round")
    passage_of = {item: passage for item, passage, round in rounds if round == main.pk}
    batches = model.batches.filter(passage__in=set(passage_of.values()))
    Batch.objects.bulk_create(
        Batch(passage_id=passage, member=model, state=Batch.State.SUBMITTED, submitted_at=now)
        for passage in set(passage_of.values()) - set(batches.values_list("passage", flat=True))
    )
    batch_of = dict(batches.values_list("passage", "pk"))
    Judgment.objects.filter(member=model, item__in=labels).delete()
    stored = StoredValues(lambda values: json.dumps(as_imported(project.scheme, values)))
    rows = (
        (batch_of[passage_of[item]], item, stored(json.dumps(values)), confidences.get(item))
        for item, values in labels.items()
    )
    same = {"member_id": model.pk, "round_id": main.pk, "submitted_at": now}
    insert_rows(Judgment, ["batch_id", "item_id", "values", "confidence"], rows, **same)
    documents = Item.objects.filter(pk__in=labels).values("document")
    changes.announce(project.pk, project.documents.filter(pk__in=documents))


def store_learner(project: Project) -> Member:
    """The learner's present labels, which come from models that never saw their documents."""
    if not (labels := dict(upkeep.predictions(project).values_list("item", "values"))):
        raise Refused(doubts.QUIET)
    confidences = dict(upkeep.predictions(project).values_list("item", "confidence"))
    return store(project, LEARNER, labels, confidences)


def by_item(
    project: Project, sources: Iterable[SourceDocument]
) -> tuple[dict[int, Values], Confidences]:
    """The labels on the sources' segments, once their documents are in the project."""
    labels, confidences = {}, {}
    for source in sources:
        items = Item.objects.of(project).filter(document__name=source.name)
        ids = {(begin, end): pk for begin, end, pk in items.values_list("begin", "end", "pk")}
        segments = list(source.segments or ())
        item_ids = [ids.get((segment.begin, segment.end)) for segment in segments]
        for item, segment in zip(item_ids, segments, strict=True):
            if item and segment.judgments:
                labels[item] = with_item_ids(project.scheme, segment.judgments[0].values, item_ids)
                confidences[item] = segment.judgments[0].confidence
    return labels, confidences

"""Store a model's labels, which take no one's place and replace its own earlier ones."""

import json
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.utils import timezone

from annotation.importing.labels import as_imported, with_item_ids
from annotation.items import changes
from annotation.judgments.stored_values import StoredValues
from annotation.learner import doubts, upkeep
from annotation.models import Batch, Item, Judgment, Member, ModelRun, Project
from annotation.schemes import InvalidValue, Scheme, Values
from annotation.suggestions.offering import LEARNER
from common.bulk import delete_rows, insert_rows
from common.errors import Refused
from common.pacing import portions
from corpora.formats import SourceDocument

ITEMS_AT_ONCE = 20_000

Confidences = Mapping[int, float | None]


def store(
    project: Project,
    name: str,
    labels: Mapping[int, Values],
    confidences: Confidences | None = None,
    *,
    from_its_run: bool = False,
) -> Member:
    """Give the model these values by item id, in place of any that it had on those items."""
    texts = _as_stored(project.scheme, labels)
    with transaction.atomic():
        if changes.lock_and_renew(project):
            texts = _as_stored(project.scheme, labels)
        defaults = {"kind": Member.Kind.MODEL, "is_annotator": True}
        model, _ = project.members.get_or_create(name=name, defaults=defaults)
        if model.kind != Member.Kind.MODEL:
            raise Refused(f"{name} is a person in this project. Give the model another name.")
        if not from_its_run and ModelRun.objects.filter(member=model).exists():
            _check_unchanged(model, texts)
            return model
        for some in portions(texts.items(), lambda _: 1, count=ITEMS_AT_ONCE, total=ITEMS_AT_ONCE):
            _replace(project, model, dict(some), confidences or {})
    return model


def _as_stored(scheme: Scheme, labels: Mapping[int, Values]) -> dict[int, str]:
    """A file's equal labels are one object, and a script's have the same text."""
    stored = StoredValues(lambda values: json.dumps(as_imported(scheme, values)))
    distinct = {id(values): values for values in labels.values()}
    try:
        texts = {key: stored(json.dumps(values)) for key, values in distinct.items()}
    except InvalidValue as error:
        raise Refused(f"The labels do not fit the scheme: {error}.") from error
    return {item: texts[id(values)] for item, values in labels.items()}


def _check_unchanged(model: Member, texts: Mapping[int, str]) -> None:
    """The methods say that these are a run's answers. The project's own export may repeat them."""
    stored = dict(Judgment.objects.by(model).values_list("item", "values"))
    if any(json.loads(text) != stored.get(item) for item, text in texts.items()):
        raise Refused(
            f"“{model.name}” holds the answers of a language model’s run, which cannot be "
            "replaced. Give these labels another name."
        )


def _replace(
    project: Project, model: Member, texts: Mapping[int, str], confidences: Confidences
) -> None:
    """It touches only these items, since a run brings its labels a few at a time."""
    main, now = project.main_round, timezone.now()
    passage_of = main.passages_of(item__in=texts)
    if gone := texts.keys() - passage_of.keys():
        raise Refused(
            f"Item {min(gone)} has just been repaired, so no label was stored. Try again."
        )
    batches = model.batches.filter(passage__in=set(passage_of.values()))
    lacking = {*passage_of.values()} - {*batches.values_list("passage", flat=True)}
    handed_in = {"member_id": model.pk, "state": Batch.State.SUBMITTED.value, "submitted_at": now}
    insert_rows(Batch, ["passage_id"], [(pk,) for pk in sorted(lacking)], **handed_in)
    batch_of = dict(batches.values_list("passage", "pk"))
    delete_rows(Judgment.objects.filter(item__in=texts, round=main, member=model))
    rows = [
        (batch_of[passage_of[item]], item, text, confidences.get(item))
        for item, text in texts.items()
    ]
    same = {"member_id": model.pk, "round_id": main.pk, "submitted_at": now}
    insert_rows(Judgment, ["batch_id", "item_id", "values", "confidence"], rows, **same)
    documents = Item.objects.filter(pk__in=texts).values("document")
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
    labels, confidences, scheme = {}, {}, project.scheme
    pins = dict(project.documents.in_corpus().values_list("name", "pk"))
    for source in sources:
        items = Item.objects.current().filter(document=pins.get(source.name))
        ids = {(begin, end): pk for begin, end, pk in items.values_list("begin", "end", "pk")}
        segments = list(source.segments or ())
        item_ids = [ids.get((segment.begin, segment.end)) for segment in segments]
        for item, segment in zip(item_ids, segments, strict=True):
            if item and segment.judgments:
                labels[item] = with_item_ids(scheme, segment.judgments[0].values, item_ids)
                confidences[item] = segment.judgments[0].confidence
    return labels, confidences

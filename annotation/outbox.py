"""The server's end of the browser's outbox: apply entries in order, and answer for each."""

from contextlib import nullcontext
from typing import Any

from django import forms

from accounts.models import User
from annotation.crowd import trust
from annotation.judgments import commits, saving
from annotation.models import Batch, Judgment, Member, Passage, Project, Round
from annotation.schemes import InvalidValue, Scheme, parse
from annotation.schemes.kinds.text import MAX_LENGTH
from annotation.work import batches, training
from common import lookups
from common.errors import Refused
from common.text import storable
from common.translation import tr

MAX_ENTRIES = 200
KEY = r"\A[\w-]{1,40}\Z"
HELD = {"saved": False, "held": True, "reason": "This project has been deleted."}
LARGEST_ID = 2**63 - 1

# Subqueries, which PostgreSQL plans in half the time of three joins.
OWN_JUDGMENT = """
    annotation_judgment judgment, annotation_project project
    WHERE judgment.batch_id = %s AND judgment.item_id = %s AND project.is_live
        AND (SELECT retired_at FROM annotation_item WHERE id = judgment.item_id) IS NULL
        AND project.id = (
            SELECT project_id FROM annotation_member WHERE id = judgment.member_id
                AND user_id = %s AND is_annotator AND state NOT IN (%s, %s)
        )
"""
OWN_BATCH = """
    annotation_batch batch
    JOIN annotation_member member ON member.id = batch.member_id
    JOIN annotation_project project ON project.id = member.project_id
    JOIN annotation_passage passage ON passage.id = batch.passage_id
    JOIN annotation_round round ON round.id = passage.round_id
    WHERE batch.id = %s AND member.user_id = %s AND member.is_annotator AND member.state <> %s
"""

# Fields without a form, which would copy them all for each entry.
OF_BATCH: dict[str, forms.Field] = {
    "id": forms.RegexField(KEY),
    "batch": forms.IntegerField(min_value=0, max_value=LARGEST_ID),
}
OF_ITEM = OF_BATCH | {
    "item": forms.IntegerField(min_value=0, max_value=LARGEST_ID),
    "base": forms.RegexField(KEY, required=False),
}
OF_EDIT = OF_ITEM | {
    "flagged": forms.BooleanField(required=False),
    "seconds": forms.FloatField(min_value=0, max_value=3600),
    "guideline": forms.IntegerField(min_value=1, max_value=2**31 - 1),
}


class ProjectIsDeleted(Exception):
    """No refusal: the browser holds on to the entry, since the project may be restored."""


def deliver_all(user: User, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Once an entry is held, so is the rest of its batch, which builds on it."""
    answers, held = [], []
    with commits.one_commit() if len(entries) > 1 else nullcontext():
        for entry in entries[:MAX_ENTRIES]:
            answer = HELD if entry.get("batch") in held else deliver(user, entry)
            if answer is HELD:
                held.append(entry.get("batch"))
            answers.append(answer)
    return answers


def deliver(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    """Apply one entry. A refusal is an answer like any other, and does not stop the next."""
    try:
        return {"saved": True} | HANDLERS.get(str(entry.get("type")), _edit)(user, entry)
    except ProjectIsDeleted:
        return HELD
    except saving.Conflict as conflict:
        return {"saved": False, "reason": str(conflict), "current": conflict.current.last_edit}
    except Refused as refusal:
        return {"saved": False, "reason": str(refusal)}


def _edit(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    data = _checked(entry, OF_EDIT)
    judgment, scheme = _own_judgment(user, data["batch"], data["item"])
    comment = storable(str(entry.get("comment", "")))
    if len(comment) > MAX_LENGTH:
        raise Refused(
            tr("A comment has at most %(max_length)s characters.", max_length=f"{MAX_LENGTH:,}")
        )
    change = saving.Change(
        key=data["id"],
        base=data["base"],
        values=_as_meant(entry.get("values", {}), judgment, scheme),
        removed=entry.get("removed", {}),
        comment=comment,
        flagged=data["flagged"],
        seconds=data["seconds"],
        guideline_version=data["guideline"],
    )
    saving.save(judgment, scheme, change)
    return {}


def _as_meant(entered: Any, judgment: Judgment, scheme: Scheme) -> Any:
    """The page speaks of shuffled parts by where it shows them."""
    if not judgment.part_order:
        return entered
    try:
        return scheme.parts.as_stored(scheme.clean(entered), judgment.part_order)
    except InvalidValue:
        return entered  # Saving refuses it, in its usual words.


def _answer(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    """Hand in one training item, and get its answer in return."""
    data = _checked(entry, OF_ITEM)
    judgment, _ = _own_judgment(user, data["batch"], data["item"])
    if judgment.round.kind != Round.Kind.TRAINING:
        raise Refused(tr("Only training items are handed in one by one."))
    batches.hand_in_alone(judgment, data["base"])
    scheme = judgment.member.project.scheme
    return {"feedback": training.feedback(Judgment.objects.get(pk=judgment.pk), scheme)}


def _submit(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    data = _checked(entry, OF_BATCH)
    try:
        builds_on = {int(item): str(key) for item, key in entry["builds_on"].items()}
    except (AttributeError, KeyError, ValueError) as error:
        raise Refused(tr("The submission does not say which edits it builds on.")) from error
    batch = _own_batch(user, data["batch"])
    (trust.submit if batch.member.is_worker else batches.submit)(batch, data["id"], builds_on)
    return {}


HANDLERS = {"edit": _edit, "answer": _answer, "submit": _submit}


def _checked(entry: dict[str, Any], fields: dict[str, forms.Field]) -> dict[str, Any]:
    data = {}
    for name, field in fields.items():
        try:
            data[name] = field.clean(entry.get(name))
        except forms.ValidationError as error:
            raise Refused(f"{name.capitalize()}: {error.messages[0]}") from error
    return data


def _own_judgment(user: User, batch: int, item: int) -> tuple[Judgment, Scheme]:
    barred = Member.State.REMOVED.value, Member.State.STOPPED.value
    asked = [batch, item, user.pk, *barred]
    if own := lookups.first((Judgment,), OWN_JUDGMENT, asked, "project.scheme_source"):
        return own[0], parse(own[1]).as_read()
    named = _own_batch(user, batch)
    given = named.member.judgments.filter(item=item, batch__passage__round=named.passage.round_id)
    for moved in given.exclude(batch=batch):  # Its short document has left the batch.
        return _own_judgment(user, moved.batch_id, item)
    document = named.passage.document
    if document.removed_at:  # What was on its way is kept, for when the text is restored.
        late = Judgment.objects.filter(batch=batch, item=item, item__retired_at=document.removed_at)
        for judgment in late.exclude(member__state__in=barred):
            return judgment, document.project.scheme
    if lookups.first((Judgment,), OWN_JUDGMENT, asked):
        raise ProjectIsDeleted  # It or the text was restored between the two queries.
    raise Refused(tr("This item is no longer part of your batch."))


def _own_batch(user: User, pk: int) -> Batch:
    models = (Batch, Member, Project, Passage, Round)
    own = lookups.first(models, OWN_BATCH, [pk, user.pk, Member.State.REMOVED.value])
    if not own:
        raise Refused(tr("This batch is not yours to work on."))
    batch: Batch = own[0]
    batch.member, batch.member.project, batch.passage, batch.passage.round = own[1:]
    if not batch.member.project.is_live:
        raise ProjectIsDeleted
    return batch

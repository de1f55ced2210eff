"""The server's end of the browser's outbox: apply entries in order, and answer for each."""

from typing import Any

from django import forms
from django.db.models import F, Q

from accounts.errors import Refused
from accounts.models import User
from annotation import batches, judgments, training
from annotation.crowd import trust
from annotation.forms import PlainForm
from annotation.models import Batch, Judgment, Member, Round
from annotation.schemes import MAX_LENGTH, Scheme, parse, storable

MAX_ENTRIES = 200
KEY = r"\A[\w-]{1,40}\Z"
HELD = {"saved": False, "held": True, "reason": "This project has been deleted."}


class EntryForm(PlainForm):
    id = forms.RegexField(KEY)
    batch = forms.IntegerField()


class ItemForm(EntryForm):
    item = forms.IntegerField()
    base = forms.RegexField(KEY, required=False)


class EditForm(ItemForm):
    flagged = forms.BooleanField(required=False)
    seconds = forms.FloatField(min_value=0, max_value=3600)
    guideline = forms.IntegerField(min_value=1, max_value=2**31 - 1)


class ProjectIsDeleted(Exception):
    """No refusal: the browser holds on to the entry, since the project may be restored."""


def deliver_all(user: User, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Once an entry is held, so is the rest of its batch, which builds on it."""
    answers, held = [], []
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
    except judgments.Conflict as conflict:
        return {"saved": False, "reason": str(conflict), "current": conflict.current.last_edit}
    except Refused as refusal:
        return {"saved": False, "reason": str(refusal)}


def _edit(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    data = EditForm(entry).checked()
    judgment, scheme = _own_judgment(user, data["batch"], data["item"])
    comment = storable(str(entry.get("comment", "")))
    if len(comment) > MAX_LENGTH:
        raise Refused(f"A comment has at most {MAX_LENGTH:,} characters.")
    change = judgments.Change(
        key=data["id"],
        base=data["base"],
        values=entry.get("values", {}),
        removed=entry.get("removed", {}),
        comment=comment,
        flagged=data["flagged"],
        seconds=data["seconds"],
        guideline_version=data["guideline"],
    )
    judgments.save(judgment, scheme, change)
    return {}


def _answer(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    """Hand in one training item, and get its answer in return."""
    data = ItemForm(entry).checked()
    judgment, scheme = _own_judgment(user, data["batch"], data["item"])
    if judgment.round.kind != Round.Kind.TRAINING:
        raise Refused("Only training items are handed in one by one.")
    only = Judgment.objects.filter(pk=judgment.pk)
    batches.hand_in(only, judgment.member.project, {judgment.item_id: data["base"]})
    return {"feedback": training.feedback(only.get(), scheme)}


def _submit(user: User, entry: dict[str, Any]) -> dict[str, Any]:
    data = EntryForm(entry).checked()
    try:
        builds_on = {int(item): str(key) for item, key in entry["builds_on"].items()}
    except (AttributeError, KeyError, ValueError) as error:
        raise Refused("The submission does not say which edits it builds on.") from error
    batch = _own_batch(user, data["batch"])
    (trust.submit if batch.member.is_worker else batches.submit)(batch, data["id"], builds_on)
    return {}


HANDLERS = {"edit": _edit, "answer": _answer, "submit": _submit}


def _own_judgment(user: User, batch: int, item: int) -> tuple[Judgment, Scheme]:
    """One narrow query, because building queries is most of what a save costs."""
    own = Judgment.objects.filter(
        _is_annotator(user),
        member__project__is_live=True,
        batch=batch,
        item=item,
        item__retired_at=None,
    ).exclude(member__state=Member.State.STOPPED)
    try:
        judgment = own.annotate(scheme_source=F("member__project__scheme_source")).get()
    except Judgment.DoesNotExist:
        _own_batch(user, batch)
        if own.exists():  # It was restored between the two queries.
            raise ProjectIsDeleted from None
        raise Refused("This item is no longer part of your batch.") from None
    return judgment, parse(judgment.scheme_source)  # type: ignore[attr-defined]


def _own_batch(user: User, pk: int) -> Batch:
    own = Batch.objects.filter(_is_annotator(user), pk=pk)
    batch = own.select_related("member__project").first()
    if batch is None:
        raise Refused("This batch is not yours to work on.")
    if not batch.member.project.is_live:
        raise ProjectIsDeleted
    return batch


def _is_annotator(user: User) -> Q:
    return Q(member__user=user, member__is_annotator=True) & ~Q(member__state=Member.State.REMOVED)

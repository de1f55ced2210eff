"""A batch's life: taken, submitted, taken or sent back, released."""

import json
from collections.abc import Mapping
from datetime import timedelta
from functools import cache
from textwrap import shorten

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from annotation.items import changes
from annotation.judgments import passes
from annotation.judgments.stored_values import StoredValues
from annotation.models import Batch, Edit, Judgment, Member, Passage, Project, Round
from annotation.schemes import InvalidValue, Scheme, Values
from annotation.schemes.scheme import Assessment
from annotation.suggestions import offering
from annotation.work import finality, sightings, training
from common.bulk import insert_rows
from common.errors import Refused
from common.translation import stored, term, tr

submitted = Signal()
"""Sent with `batch`, inside the transaction."""


def take(passage: Passage, member: Member) -> Batch | None:
    """Claim a place in the passage, or return None if the last has just gone.

    Someone who had the passage before gets their drafts back.
    """
    try:
        with transaction.atomic():
            if member.project.suggests:  # Only then are labels copied into the batch.
                changes.lock_and_renew(member.project)
            place = Passage.objects.filter(pk=passage.pk, taken__lt=F("overlap"))
            if not place.update(taken=F("taken") + 1):
                return None
            if Passage.objects.filter(pk=passage.pk, document__removed_at__isnull=False).exists():
                transaction.set_rollback(True)  # It was removed while we waited for the passage.
                return None
            own = Batch.objects.filter(passage=passage, member=member, state=Batch.State.RELEASED)
            if own.update(state=Batch.State.OPEN, opened_at=timezone.now()):
                batch = Batch.objects.get(passage=passage, member=member)
            else:
                batch = Batch.objects.create(passage=passage, member=member)
            add_missing_judgments(batch)
            return batch
    except IntegrityError:  # the same person, from a second tab
        return None


def add_missing_judgments(batch: Batch) -> None:
    """Give the batch an empty judgment for each item of its passage that has none."""
    passage = batch.passage
    new = passage.items.current().exclude(pk__in=batch.judgments.values("item"))
    same = {"batch_id": batch.pk, "member_id": batch.member_id}
    parts = batch.member.project.scheme.parts
    # An answer key names the parts as they are stored.
    shuffles = parts.shuffled and passage.round.kind != Round.Kind.TRAINING
    is_second = passage.round.kind == Round.Kind.SECOND
    sampled = batch.member.project.main_round.pk if is_second else passage.round_id
    rows = [
        (pk, sampled if overlap > 1 else passage.round_id, parts.draw_order() if shuffles else "")
        for pk, overlap in new.values_list("pk", "overlap")
    ]
    insert_rows(Judgment, ["item_id", "round_id", "part_order"], rows, **same)
    offering.attach(batch, [row[0] for row in rows])


@transaction.atomic
def submit(batch: Batch, key: str, builds_on: Mapping[int, str] | None = None) -> None:
    """Hand in a batch whose judgments are all whole.

    `builds_on` maps items to the last edit that the sender knows of, so that nobody submits
    labels they have not seen. Sending the same `key` again is harmless.
    """
    # The project's other submits wait from here on, so the usual way has few queries.
    changes.lock_and_renew(batch.member.project)
    unsent = Batch.objects.filter(pk=batch.pk).exclude(submission=key)
    sent = {"state": Batch.State.SUBMITTED, "submitted_at": timezone.now()}
    sent |= {"submission": key, "returned_because": ""}
    if not unsent.filter(state=Batch.State.OPEN).update(**sent):
        state = unsent.select_for_update().values_list("state", flat=True).first()
        if state in (None, Batch.State.SUBMITTED):
            return
        if state == Batch.State.SHELVED:
            raise Refused(tr("A lead has removed this text. Your labels are kept as drafts."))
        if state == Batch.State.RELEASED and not _take_again(batch):
            raise Refused(
                tr("This batch has gone to someone else. Your labels are kept as drafts.")
            )
        unsent.update(**sent)
    _hand_in(batch.judgments.all(), batch.member.project, builds_on)
    if batch.passage.round.kind == Round.Kind.TRAINING:
        training.admit_if_passed(batch.member)
    elif batch.passage.round.kind != Round.Kind.QUESTION:
        changes.announce_passages(batch.member.project_id, [batch.passage_id])
    if batch.passage.round.kind == Round.Kind.REPEAT:
        first_pass = batch.member.judgments.filter(batch__passage__followers=batch.passage_id)
        send_postponed(batch.member.project, first_pass)
    submitted.send(Batch, batch=batch)


def _take_again(batch: Batch) -> bool:
    unseen = Passage.objects.filter(sightings.unseen_by(batch.member), pk=batch.passage_id)
    return unseen.exists() and take(batch.passage, batch.member) is not None


@transaction.atomic
def hand_in_alone(judgment: Judgment, base: str) -> None:
    """One training item, ahead of its batch. `base` is the last edit that its sender knows of."""
    changes.lock_and_renew(project := judgment.member.project)
    _hand_in(Judgment.objects.filter(pk=judgment.pk), project, {judgment.item_id: base})


def _hand_in(
    judgments: QuerySet[Judgment], project: Project, builds_on: Mapping[int, str] | None
) -> None:
    """Mark those of the judgments that are still open as submitted, or refuse them all.

    Call it in a transaction, which a refusal must undo.
    """
    now, scheme = timezone.now(), project.scheme
    # Stamping first locks the rows, so no edit slips in between the check and the commit.
    judgments.filter(submitted_at=None, item__retired_at=None).update(submitted_at=now)
    stamped = judgments.filter(submitted_at=now).order_by("item__document", "item__number")
    columns = ["pk", "item", "item__stage", "last_edit", "needs_recheck"]

    @cache  # A batch repeats a few values, and the project's other submits wait meanwhile.
    def assessed(text: str, stage: int) -> tuple[Assessment, Values | None]:
        values = json.loads(text)
        found = scheme.at(stage).assess(values)
        return found, None if scheme.clean(values) == values else found.values

    for pk, item, stage, edit, recheck, text in stamped.values_list(*columns, StoredValues.AS_TEXT):
        try:
            assessment, renamed = assessed(text, stage)
        except InvalidValue as error:  # It was saved while the scheme was being replaced.
            cause = tr("The values do not fit the scheme: %(error)s.", error=error)
            raise Refused(f"{_place(Judgment.objects.get(pk=pk), scheme)}: {cause}") from error
        is_unseen = builds_on is not None and builds_on.get(item) != edit
        if is_unseen or recheck or not assessment.complete:
            raise Refused(_complaint(Judgment.objects.get(pk=pk), scheme, is_unseen, assessment))
        if renamed is not None:
            # It was saved while a label was being renamed or merged, and has the old name.
            Judgment.objects.filter(pk=pk).update(values=renamed)


def _complaint(judgment: Judgment, scheme: Scheme, is_unseen: bool, assessment: Assessment) -> str:
    place = _place(judgment, scheme)
    if is_unseen:
        return tr(
            "%(place)s has changed since this page was loaded. Look at it again.", place=place
        )
    if judgment.needs_recheck:
        return tr("%(place)s was sent back. Confirm or change it first.", place=place)
    return tr(
        "%(place)s is not finished. %(complaint)s", place=place, complaint=assessment.complaint
    )


def _place(judgment: Judgment, scheme: Scheme) -> str:
    item = judgment.item
    if judgment.batch.passage.items.exclude(document=item.document_id).exists():
        words = item.document.version.text[item.begin : item.end]
        return f"“{shorten(words, 60, placeholder=' …')}”"
    numbered = f"{term(scheme.unit).capitalize()} {item.number}"
    return tr("The text") if scheme.unit == "document" else numbered


@transaction.atomic
def take_back(batch: Batch) -> None:
    """Undo a submission for its annotator, unless it has become final. The labels stay."""
    changes.lock_project(batch.member.project_id)
    this = Batch.objects.filter(pk=batch.pk, state=Batch.State.SUBMITTED)
    # Read afresh: much may have happened while we waited for the turn.
    present = this.select_related("member__project", "passage__round").first()
    if present is None:
        raise Refused(tr("This batch is not submitted, so there is nothing to take back."))
    if present.passage.document.removed_at:
        raise Refused(tr("A lead has removed this text. Your labels are kept."))
    if reason := finality.reason(present):
        raise Refused(tr("This batch cannot be taken back. %(reason)s", reason=reason))
    # It keeps the key of its submission, so that a late copy of that does not submit it again.
    open_again(this, "")
    batch.judgments.filter(item__retired_at=None).update(submitted_at=None)
    changes.announce_passages(batch.member.project_id, [batch.passage_id])


def reopen(batch: Batch) -> None:
    """Give a whole batch back to its annotator, who can change what they like."""
    again = batch.member.batches.filter(
        passage__in=Passage.objects.repeats().filter(follows=batch.passage_id)
    )
    if again.exclude(state=Batch.State.SUBMITTED).exists():
        raise Refused(
            f"{batch.member.name} is labelling this passage a second time, and would see their "
            "first pass. Reopen it when the second is submitted."
        )
    if not send_back(
        batch.member.project, batch.judgments.all(), stored("A lead reopened it."), recheck=False
    ):
        raise Refused("This batch has nothing submitted that could go back.")


@transaction.atomic
def send_back(
    project: Project, judgments: QuerySet[Judgment], because: str, *, recheck: bool = True
) -> int:
    """Return submitted judgments to their annotators, and say how many went.

    They are out of the figures until they are submitted again, and the rest of their batches
    stays in. With `recheck`, each must be confirmed or changed. Those of models and removed
    members stay, since nobody would see to them. A first pass that is hidden until its
    repeat is only marked, and goes back after that.
    """
    changes.lock_project(project.pk)
    returnable = judgments.filter(
        submitted_at__isnull=False, item__retired_at=None, member__kind=Member.Kind.PERSON
    ).exclude(member__state=Member.State.REMOVED)
    postponed = 0
    if recheck:
        hidden = returnable.filter(passes.awaiting_repeat())
        Batch.objects.filter(pk__in=hidden.values("batch")).update(returned_because=because)
        postponed = hidden.update(needs_recheck=True)
        returnable = returnable.exclude(passes.awaiting_repeat())
    batch_ids = list(returnable.values_list("batch", flat=True).distinct())
    passes.end(returnable)
    count = returnable.update(submitted_at=None, needs_recheck=recheck or F("needs_recheck"))
    returned = Batch.objects.filter(pk__in=batch_ids)
    open_again(returned, because)
    changes.announce_passages(project.pk, returned.values_list("passage", flat=True))
    return count + postponed


def send_postponed(project: Project, judgments: QuerySet[Judgment]) -> None:
    """Send back those of them that were marked for it, if they no longer await a repeat."""
    marked = judgments.filter(submitted_at__isnull=False, needs_recheck=True)
    for batch in Batch.objects.filter(pk__in=marked.values("batch")):
        send_back(project, marked.filter(batch=batch), batch.returned_because)


def are_back(project: Project) -> bool:
    """Whether work that was once submitted is with its annotators again."""
    in_hand = Batch.objects.filter(passage__round=project.main_round, state=Batch.State.OPEN)
    return in_hand.exclude(submission="", returned_because="").exists()


def open_again(batches: QuerySet[Batch], because: str) -> None:
    """Put batches that hold a place back on their annotators' desks."""
    sightings.before_opening(Passage.objects.filter(pk__in=batches.values("passage")))
    batches.exclude(state=Batch.State.RELEASED).update(
        state=Batch.State.OPEN,
        submitted_at=None,
        opened_at=timezone.now(),
        returned_because=because,
    )


@transaction.atomic
def release(batch: Batch) -> bool:
    """Return an open batch's place to the pool. Its judgments stay as they are."""
    changes.lock_project(batch.member.project_id)
    still_open = Batch.objects.filter(pk=batch.pk, state=Batch.State.OPEN)
    if not still_open.update(state=Batch.State.RELEASED):
        return False
    Passage.objects.filter(pk=batch.passage_id).update(taken=F("taken") - 1)
    return True


def release_abandoned(project: Project) -> None:
    """Release batches that nobody has touched for the project's number of days."""
    limited = Batch.objects.filter(member__project=project, passage__overlap__lt=Passage.UNLIMITED)
    release_idle(limited, timedelta(days=project.abandoned_after_days))


def release_idle(batches: QuerySet[Batch], patience: timedelta) -> None:
    """One that is partly submitted keeps its place, or its other items would get one too many."""
    cutoff = timezone.now() - patience
    old = batches.filter(state=Batch.State.OPEN, opened_at__lt=cutoff)
    for batch in old.select_related("member"):
        touched = Edit.objects.filter(judgment__batch=batch, made_at__gte=cutoff)
        counting = batch.judgments.submitted().filter(item__retired_at=None)
        if not touched.exists() and not counting.exists():
            release(batch)

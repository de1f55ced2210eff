"""Save one edit to a judgment. Its cost does not depend on how much has been labelled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.db import connection
from django.utils import timezone

from annotation.judgments import commits, marking, operations
from annotation.models import Edit, Item, Judgment
from annotation.schemes import InvalidValue, Scheme, Values
from common.errors import Refused
from common.text import storable
from common.translation import term, tr

IMPORTED = "imported"
LONGEST_REMEMBERED = 500

# Written out, because building these two would be most of what a save costs.
UPDATE_IF_UNTOUCHED = """
    UPDATE annotation_judgment
    SET "values" = %(values)s, comment = %(comment)s, flagged = %(flagged)s,
        guideline_version = %(guideline_version)s, last_edit = %(key)s, revision = revision + 1,
        seconds = seconds + %(seconds)s, oddity = '', needs_recheck = FALSE
    WHERE id = %(id)s AND last_edit = %(base)s AND revision = %(revision)s AND submitted_at IS NULL
"""
ADD_TO_HISTORY = """
    INSERT INTO annotation_edit
        (judgment_id, "key", revision, "values", removed,
         comment, flagged, guideline_version, made_at)
    SELECT %(id)s, %(key)s, %(revision)s + 1, %(added)s, %(removed)s,
        %(comment)s, %(flagged)s, %(guideline_version)s, %(now)s
"""
# PostgreSQL can do both in one statement, which needs one round trip where a transaction has four.
BOTH = f"WITH saved AS ({UPDATE_IF_UNTOUCHED} RETURNING id) {ADD_TO_HISTORY} FROM saved"


@dataclass(frozen=True)
class Change:
    """The new state of a judgment. `base` is the key of the edit that it builds on.

    With `removed`, spans and chains are given as in `annotation.judgments.operations`.
    """

    key: str
    base: str
    values: Values
    comment: str = ""
    flagged: bool = False
    seconds: float = 0
    guideline_version: int | None = None
    removed: Values = field(default_factory=dict)


class Conflict(Refused):
    """The judgment has moved on since the edit that a change builds on."""

    def __init__(self, current: Judgment, scheme: Scheme) -> None:
        self.current = current
        super().__init__(
            tr(
                "It was changed in another tab, to “%(summary)s”.",
                summary=scheme.summarize(current.values),
            )
        )


def save(judgment: Judgment, scheme: Scheme, change: Change) -> None:
    """Store the change, finished or not. Saving the same change again is harmless."""
    if judgment.last_edit != change.base:
        _explain_unless_repeated(judgment, scheme, change)
        return
    values, added, removed = _values_and_history(judgment, scheme, change)
    row: dict[str, Any] = vars(change) | {
        "id": judgment.pk,
        "revision": judgment.revision,
        "comment": storable(change.comment),
        "values": json.dumps(values),
        "added": json.dumps(added),
        "removed": json.dumps(removed),
        "now": connection.ops.adapt_datetimefield_value(timezone.now()),
    }
    if not _write(judgment, row):
        _explain_unless_repeated(judgment, scheme, change)


def _write(judgment: Judgment, row: dict[str, Any]) -> bool:
    """False if the judgment has changed since it was read."""
    is_as_imported = judgment.revision == 0 and judgment.values
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql" and not is_as_imported:
            cursor.execute(BOTH, row)
            return bool(cursor.rowcount)
        with commits.short_transaction():
            cursor.execute(UPDATE_IF_UNTOUCHED, row)
            if not cursor.rowcount:
                return False
            if is_as_imported:
                _remember_as_imported(judgment)
            cursor.execute(ADD_TO_HISTORY, row)
            return True


def checked_values(item_id: int, scheme: Scheme, entered: Values) -> Values:
    """The values as the server derives and stores them."""
    if scheme.stages:
        scheme = scheme.at(Item.objects.values_list("stage", flat=True).get(pk=item_id))
    with _fitting_the_scheme():
        values = _assessed(scheme, entered)
    for each in scheme.fields.values():
        if each.refers_to_item and (other := values.get(each.name)):
            neighbours = Item.objects.filter(document__items=item_id).exclude(pk=item_id)
            if not neighbours.filter(pk=other).exists():
                raise Refused(
                    tr(
                        "“%(label)s” must be another %(unit)s of this document.",
                        label=each.label,
                        unit=term(scheme.unit),
                    )
                )
    values = marking.anchored(item_id, scheme, values)
    if loose := scheme.loose_end(values):
        raise Refused(loose)
    return values


def _assessed(scheme: Scheme, entered: Values) -> Values:
    text = json.dumps(entered)
    assess = _assessed_text if len(text) <= LONGEST_REMEMBERED else _assessed_text.__wrapped__
    return dict(json.loads(assess(scheme, text)))


@lru_cache(maxsize=2000)
def _assessed_text(scheme: Scheme, entered: str) -> str:
    """A team gives the same few hundred judgments over and over."""
    return json.dumps(scheme.assess(json.loads(entered)).values)


def _values_and_history(
    judgment: Judgment, scheme: Scheme, change: Change
) -> tuple[Values, Values, Values]:
    """The judgment's new values, and the `values` and `removed` that its history keeps."""
    if not change.removed:
        values = checked_values(judgment.item_id, scheme, change.values)
        return values, values, {}
    with _fitting_the_scheme():
        added, removed = scheme.clean(change.values), scheme.clean(change.removed)
        if not all(scheme.columns[name].piecewise for name in removed):
            raise InvalidValue("only spans and chains can be removed piece by piece")
    # Anchoring fills in each record's text, without which it would match no stored one.
    added, removed = (marking.anchored(judgment.item_id, scheme, v) for v in (added, removed))
    try:
        whole = operations.applied(scheme, judgment.values, added, removed)
    except operations.NotThere:
        raise Conflict(judgment, scheme) from None
    values = checked_values(judgment.item_id, scheme, whole)
    removed = {name: removed[name] for name in removed.keys() & added.keys() & values.keys()}
    return values, values | {name: added[name] for name in removed}, removed


@contextmanager
def _fitting_the_scheme() -> Iterator[None]:
    try:
        yield
    except InvalidValue as error:
        raise Refused(tr("The values do not fit the scheme: %(error)s.", error=error)) from error


def _explain_unless_repeated(judgment: Judgment, scheme: Scheme, change: Change) -> None:
    if judgment.edits.filter(key=change.key).exists():
        return
    judgment.refresh_from_db()
    if judgment.submitted_at:
        raise Refused(
            tr("The batch was already submitted. Take it back, or ask a lead to reopen it.")
        )
    raise Conflict(judgment, scheme)


def _remember_as_imported(judgment: Judgment) -> None:
    # An import writes no history, which would double its size; the first edit makes up for that.
    state = {"values": judgment.values, "comment": judgment.comment, "flagged": judgment.flagged}
    Edit.objects.get_or_create(judgment=judgment, key=IMPORTED, revision=0, defaults=state)

"""Change how stored labels are spelt, without changing what anyone judged."""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.judgments import fingerprints
from annotation.models import Batch, Edit, Gold, Item, Judgment, Ruling, Suggestion
from annotation.schemes import Values

Respelling = Callable[[Values], Values]

ROWS_PER_UPDATE = 900


def rewrite_labels(
    items: QuerySet[Item], respell: Respelling, *, with_history: bool = True
) -> None:
    """Respell the items' judgments, history, gold and rulings. What was up to date stays so."""
    decided = items.filter(Q(rulings__isnull=False) | Q(gold__source=Gold.Source.MODEL))
    bases = _new_bases(decided, respell)
    judgments, in_hand = Judgment.objects.filter(item__in=items), Q(batch__state=Batch.State.OPEN)
    rewrite_rows(judgments.exclude(in_hand), respell)
    rewrite_rows(Suggestion.objects.filter(judgment__item__in=items), respell)
    for column in ("values", "removed") if with_history else ():
        rewrite_rows(Edit.objects.filter(judgment__item__in=items), respell, column)
    rewrite_rows(items.filter(stage__gt=0), respell, "given")
    gold = Gold.objects.filter(item__in=items)
    rewrite_rows(gold, respell)
    for old in set(gold.values_list("basis", flat=True)) & bases.keys():
        gold.filter(basis=old).update(basis=bases[old])
    for ruling in Ruling.objects.filter(item__in=items):
        ruling.values = respell(ruling.values)
        readings = [respell(reading) for reading in ruling.readings]
        distinct = [each for at, each in enumerate(readings) if each not in readings[:at]]
        ruling.readings = distinct if distinct[1:] else []  # Two may have become the same.
        ruling.basis = bases.get(ruling.basis, ruling.basis)
        if replaced := ruling.replaced:
            replaced["values"] = respell(replaced["values"])
            replaced["basis"] = bases.get(replaced["basis"], replaced["basis"])
        ruling.save(update_fields=["values", "readings", "basis", "replaced"])
    # Last, since on PostgreSQL a save waits for its row from here until the commit.
    rewrite_rows(judgments.filter(in_hand), respell)


def rewrite_rows(rows: QuerySet[Any], respell: Respelling, column: str = "values") -> None:
    """Respell a column of each row, with one UPDATE for many rows that hold the same."""
    as_text = Cast(column, TextField())
    holders = defaultdict(list)
    for pk, text in rows.values_list("pk", as_text).iterator():
        holders[text].append(pk)
    for text, ids in holders.items():
        if (values := respell(json.loads(text))) == json.loads(text):
            continue
        # A row that was saved since we read it keeps what was saved.
        unchanged = rows.model.objects.alias(text=as_text).filter(text=text)
        for some in range(0, len(ids), ROWS_PER_UPDATE):
            unchanged.filter(pk__in=ids[some : some + ROWS_PER_UPDATE]).update(**{column: values})


def _new_bases(items: QuerySet[Item], respell: Respelling) -> dict[str, str]:
    """The fingerprint of each item's judgments, and what it will be once they are respelt."""
    return {
        fingerprints.basis_of(cast): fingerprints.basis_of(
            (who, respell(values)) for who, values in cast
        )
        for cast in fingerprints.votes_on(items).values()
    }

"""Change how stored labels are spelt, without changing what anyone judged.

Reading is apart from writing, so that most of it can be done before the project's turn is taken.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.judgments import fingerprints
from annotation.models import Batch, Edit, Gold, Item, Judgment, Ruling, Suggestion
from annotation.schemes import Values
from common.pacing import portions

Respelling = Callable[[Values], Values]

ROWS_PER_UPDATE, CHARACTERS_PER_UPDATE = 400, 1_000_000
IN_HAND = Q(batch__state=Batch.State.OPEN)


@dataclass(frozen=True)
class Rewrite:
    """New texts for a column of some rows, by their old ones.

    A row that holds another text by now keeps it, so this may be carried out late, or twice.
    """

    table: str
    column: str
    ids: str
    texts: dict[str, str]

    def new_text(self) -> tuple[str, list[str]]:
        """As SQL, with its parameters."""
        cases = " WHEN %s THEN %s" * len(self.texts)
        pairs = [text for pair in self.texts.items() for text in pair]
        return f'CASE CAST("{self.column}" AS text){cases} ELSE "{self.column}" END', pairs

    def carry_out(self) -> None:
        new, pairs = self.new_text()
        statement = f'UPDATE {self.table} SET "{self.column}" = {new} WHERE id IN ({self.ids})'
        with connection.cursor() as cursor:
            cursor.execute(statement, pairs)


def rewrite_labels(items: QuerySet[Item], respell: Respelling) -> None:
    """Respell the items' judgments, history, gold and rulings. What was up to date stays so."""
    carry_out(plan(items, respell))
    carry_out(plan_in_hand(items, respell))


def carry_out(rewrites: Iterable[Rewrite]) -> None:
    for each in rewrites:
        each.carry_out()


def plan(items: QuerySet[Item], respell: Respelling, *, with_history: bool = True) -> list[Rewrite]:
    """For all but the judgments of open batches. It writes nothing."""
    decided = items.filter(Q(rulings__isnull=False) | Q(gold__source=Gold.Source.MODEL))
    bases = _new_bases(decided, respell)

    def basis(old: str) -> str:
        return bases.get(old, old)

    def readings(old: list[Values]) -> list[Values]:
        new = [respell(reading) for reading in old]
        distinct = [each for at, each in enumerate(new) if each not in new[:at]]
        return distinct if distinct[1:] else []  # Two may have become the same.

    def replaced(old: dict[str, Any]) -> dict[str, Any]:
        return old and old | {"values": respell(old["values"]), "basis": basis(old["basis"])}

    gold, rulings = Gold.objects.filter(item__in=items), Ruling.objects.filter(item__in=items)
    edits = Edit.objects.filter(judgment__item__in=items) if with_history else Edit.objects.none()
    of_values = _of_json(respell)
    columns: list[tuple[QuerySet[Any], str, Callable[[str], str]]] = [
        (Judgment.objects.filter(item__in=items).exclude(IN_HAND), "values", of_values),
        (Suggestion.objects.filter(judgment__item__in=items), "values", of_values),
        (edits, "values", of_values),
        (edits, "removed", of_values),
        (items.filter(stage__gt=0), "given", of_values),
        (gold, "values", of_values),
        (gold.exclude(basis=""), "basis", basis),
        (rulings, "values", of_values),
        (rulings, "readings", _of_json(readings)),
        (rulings, "basis", basis),
        (rulings.filter(replaced__isnull=False), "replaced", _of_json(replaced)),
    ]
    return [rewrite for each in columns for rewrite in _rewrites(*each)]


def plan_in_hand(items: QuerySet[Item], respell: Respelling) -> list[Rewrite]:
    """These come last, since on PostgreSQL a save waits for its row from then until the commit."""
    judgments = Judgment.objects.filter(IN_HAND, item__in=items)
    return list(_rewrites(judgments, "values", _of_json(respell)))


def _rewrites(rows: QuerySet[Any], column: str, change: Callable[[str], str]) -> Iterator[Rewrite]:
    """In the order of the rows, so that each page of the table is written once."""

    @lru_cache(maxsize=10_000)  # A corpus repeats a few hundred texts, which are then held once.
    def pair(old: str) -> tuple[str, str] | None:
        return (old, new) if (new := change(old)) != old else None

    stored = rows.values_list("pk", Cast(column, TextField())).iterator()
    changing = sorted((pk, texts) for pk, text in stored if (texts := pair(text)))
    for some in portions(
        changing, lambda row: len(row[1][0]), count=ROWS_PER_UPDATE, total=CHARACTERS_PER_UPDATE
    ):
        ids = ", ".join(str(pk) for pk, _ in some)
        yield Rewrite(rows.model._meta.db_table, column, ids, dict(texts for _, texts in some))


def _of_json(change: Callable[[Any], Any]) -> Callable[[str], str]:
    def of_text(text: str) -> str:
        new = change(json.loads(text))
        # Without spaces, as an import stores it: a row that grows may split its page.
        return text if new == json.loads(text) else json.dumps(new, separators=(",", ":"))

    return of_text


def _new_bases(items: QuerySet[Item], respell: Respelling) -> dict[str, str]:
    """The fingerprint of each item's judgments, and what it will be once they are respelt."""
    return {
        fingerprints.basis_of(cast): fingerprints.basis_of(
            (who, respell(values)) for who, values in cast
        )
        for cast in fingerprints.votes_on(items).values()
    }

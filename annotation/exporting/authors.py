"""Who gave what, beside gold that is not one agreed value: in opinions, and in kept readings."""

import json
from collections.abc import Iterable

from annotation.exporting.source import Documents, Export, Row, by_item
from annotation.models import Gold
from annotation.schemes import Field
from corpora.formats.writers import Records, Shape

COLUMN = "by_annotator"


class Authors:
    """A project that has nothing of the kind gets no column."""

    def __init__(self, export: Export) -> None:
        self._export = export
        self._asked = [field for field in export.columns.values() if field.asked]
        self._opinions = [field for field in self._asked if field.is_opinion]
        ruled = Gold.objects.filter(item__in=export.items, ruling__isnull=False)
        listed = self._asked if ruled.exclude(ruling__readings=[]).exists() else self._opinions
        self._keys = ("annotator", *(field.name for field in listed))
        self.columns = [COLUMN] if listed else []
        self.shape: Shape = [{"annotator": str} | {f.name: f.plain_shape() for f in listed}]

    def read(self, documents: Documents) -> dict[int, list[Row]]:
        voting = self._export.judgments.voting()
        return by_item(voting, documents, "member", "values") if self.columns else {}

    def cells(self, judged: Iterable[Row], *, ambiguous: bool) -> Row:
        if not self.columns:
            return ()
        fields: list[Field] = self._asked if ambiguous else self._opinions
        given = {
            self._export.names[member]: own
            for member, values in judged
            if (own := {f.name: f.plain(values[f.name]) for f in fields if values.get(f.name)})
        }
        records = [{"annotator": name} | given[name] for name in sorted(given)]
        return (Records(self._keys, json.dumps(records, ensure_ascii=False)),)

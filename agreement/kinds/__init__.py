"""Agreement on fields that mark the text. Their values are no categories, so each has its own way.

A new one is a subclass of `Kind`, and a line here.
"""

from typing import Any

from django.utils.module_loading import import_string

from agreement.kinds.base import Kind, Raters
from annotation.schemes import Field, Scheme

__all__ = ["Kind", "Raters", "in_scheme", "of"]

# By name, because they bring NumPy, which most commands and pages do without.
KINDS = {
    "spans": "agreement.kinds.spans.Spans",
    "chains": "agreement.kinds.chains.Chains",
    "pick": "agreement.kinds.picks.Picks",
}


def of(field: Field) -> Kind[Any] | None:
    return import_string(KINDS[field.kind])(field) if field.kind in KINDS else None


def in_scheme(scheme: Scheme) -> list[Kind[Any]]:
    return [kind for field in scheme.fields.values() if (kind := of(field))]

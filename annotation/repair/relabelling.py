"""Rename and add labels in mid-project."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from annotation.items import changes
from annotation.judgments import rewriting
from annotation.models import Project
from annotation.repair.meanwhile import Watch
from annotation.schemes import Field, Scheme, SchemeError, Values, editing
from common.errors import Refused


def rename(project: Project, field: str, old: str, *, name: str, label: str) -> None:
    """Give a value another name and label, in the scheme and in all that was stored with it."""
    project.refresh_from_db(fields=["scheme_source"])
    source, watch = project.scheme_source, Watch(project)
    with _fitting():
        labels = _labels(project, field)
        if old not in labels.field.by_name:
            raise Refused(f"“{old}” has been renamed meanwhile. This is how the labels stand now.")
        _refuse_if_taken(labels.field, name, label, renaming=old)
        scheme = editing.with_renamed(project.scheme, labels, old, name, label)
    respell = _renaming(scheme, labels, old, name)
    ahead = rewriting.plan(watch.all_items(), respell) if name != old else []
    with transaction.atomic():
        changes.lock_project(project.pk)
        if Project.objects.filter(pk=project.pk, scheme_source=source).exists():
            _adopt(project, scheme)
            if name != old:
                items = watch.touched_items()
                rewriting.carry_out(ahead + rewriting.plan(items, respell))
                rewriting.carry_out(rewriting.plan_in_hand(items, respell))
                changes.announce(project.pk, project.documents.all())
            return
    rename(project, field, old, name=name, label=label)  # Another lead's change came first.


def _renaming(scheme: Scheme, labels: editing.Labels, old: str, new: str) -> rewriting.Respelling:
    family = [] if labels.within else editing.sharing_values(scheme, labels.path)
    columns = {column.name for each in family for column in scheme.fields[each].columns()}

    def respell(values: Values) -> Values:
        if records := values.get(labels.within):
            owner = scheme.fields[labels.within]
            return values | {owner.name: owner.with_renamed(records, labels.field.name, old, new)}
        return values | {
            column: sorted(new if given == old else given for given in values[column])
            for column in columns
            if isinstance(values.get(column), list)
        }

    return respell


@transaction.atomic
def add(
    project: Project,
    field: str,
    *,
    name: str,
    label: str,
    key: str = "",
    help: str = "",
    counts_as: str = "",
    group: str = "",
) -> None:
    """Offer one more value. `counts_as` is the value that the scheme's rules take it for."""
    changes.lock_project(project.pk)
    project.refresh_from_db(fields=["scheme_source"])
    with _fitting():
        choice = _labels(project, field).field
        if not can_grow(choice):
            raise Refused(f"{choice.label} follows from rules, and none would give a new label.")
        _refuse_if_taken(choice, name, label)
        row = {"name": name, "label": label, "key": key, "help": help, "counts_as": counts_as}
        _adopt(project, editing.with_value(project.scheme, field, row | {"group": group}))
    changes.announce(project.pk, project.documents.all())


def can_grow(field: Field) -> bool:
    return field.overridable or not field.is_derived


def feeds_rules(scheme: Scheme, field: Field) -> bool:
    """Whether rules look at the field's values one by one, and so would not know a new one."""
    tables = editing.editable_fields(scheme)
    return not field.multiple and any(field.name in table.inputs for table in tables)


def _labels(project: Project, name: str) -> editing.Labels:
    fields = editing.labels_in(project.scheme)
    if name not in fields:
        raise Refused("This field has no labels of its own.")
    return fields[name]


@contextmanager
def _fitting() -> Iterator[None]:
    try:
        yield
    except SchemeError as error:
        raise Refused(f"That does not fit the scheme: {error}.") from error


def _refuse_if_taken(field: Field, name: str, label: str, renaming: str = "") -> None:
    for other in field.options:
        if other.name == renaming:
            continue
        if name == other.name or label.casefold() == other.label.casefold():
            raise Refused(f"{field.label} already has the label “{other.label}” ({other.name}).")
        if name in other.formerly:
            raise Refused(f"“{name}” is an earlier name of “{other.label}”, and still means that.")


def _adopt(project: Project, scheme: Scheme) -> None:
    project.scheme_source = scheme.source
    project.save(update_fields=["scheme_source"])

"""Give a project another scheme, as long as every stored label still means what it meant."""

import hashlib
import json

from django.db import transaction
from django.db.models import QuerySet

from annotation import schemes
from annotation.items import changes
from annotation.judgments.stored_values import StoredValues
from annotation.models import Gold, Item, Judgment, Project, Round, Ruling, Suggestion
from annotation.projects import lifecycle, replanning, sizes
from annotation.repair import recutting
from annotation.repair.meanwhile import Watch
from annotation.schemes import InvalidValue, Scheme, editing
from annotation.work import overlaps
from common.errors import Refused
from jobs.queue import enqueue

SETTINGS = ("overlap", "passage_size")
CHANGED_MEANWHILE = "Someone changed the scheme meanwhile. Copy your text, and reload the page."


def source_of(project: Project) -> str:
    """The scheme file with the values that the project has now, which Settings may have changed."""
    return editing.with_settings(project.scheme, {key: getattr(project, key) for key in SETTINGS})


def fingerprint(project: Project) -> str:
    return hashlib.sha256(source_of(project).encode()).hexdigest()[:16]


def replace(project: Project, source: str, builds_on: str) -> None:
    """`builds_on` is the fingerprint of the scheme that the lead began from."""
    if found := schemes.problems(source):
        raise Refused(f"The scheme cannot be used: {found[0]}.")
    old, new = project.scheme, schemes.parse(source)
    if builds_on != fingerprint(project):
        raise Refused(CHANGED_MEANWHILE)
    watch, recuts = Watch(project), (new.unit, _stages(new)) != (old.unit, _stages(old))
    if recuts and recutting.has_labels(project):
        raise Refused(_why_not_recut(old, new))
    _check(project, old, new, watch.all_items())
    if new.unit != old.unit:
        recutting.prepare(project, new.unit)
    plan_later = not sizes.is_small(project)
    with transaction.atomic():
        unchanged = Project.objects.filter(pk=project.pk, scheme_source=old.source)
        if not unchanged.update(scheme_source=new.source):
            raise Refused(CHANGED_MEANWHILE)
        if recuts:
            recutting.check(project, _why_not_recut(old, new))
        _check(project, old, new, watch.touched_items())
        _adopt(project, old, new, plan_later=plan_later)


def _why_not_recut(old: Scheme, new: Scheme) -> str:
    if new.unit != old.unit:
        return f"There are labels on {old.unit}s, so the unit must stay."
    return "There are labels, so the stages must keep their order and fields."


def _adopt(project: Project, old: Scheme, new: Scheme, *, plan_later: bool) -> None:
    ties = project.round(Round.Kind.TIE_BREAK)
    ties.fields = [name for name in ties.fields if name in new.fields]
    ties.save(update_fields=["fields"])
    if not Judgment.objects.filter(batch__member__project=project).exists():
        # A guideline that is still the old scheme's own, and that nobody has used, follows along.
        project.guidelines.filter(version=1, text=old.first_guideline).update(
            text=new.first_guideline
        )
    project.scheme_source = new.source
    settings = {key: getattr(new, key) for key in SETTINGS}
    if new.stages and not old.stages:  # as in a new project
        settings["vote"] = Project.Vote.WEIGHTED
    lifecycle.configure(project, plan_later=plan_later, **settings)
    if (new.unit, _stages(new)) != (old.unit, _stages(old)):
        recutting.apply(project, old)
    elif [stage.overlap for stage in new.stages] != [stage.overlap for stage in old.stages]:
        if plan_later:
            enqueue(replanning.PLANNING_JOB, project.pk)
        else:
            overlaps.plan(project, project.documents.in_corpus())
    changes.announce(project.pk, project.documents.all())


def _stages(scheme: Scheme) -> list[list[str]]:
    return [[field.name for field in stage.fields] for stage in scheme.stages]


def _parts(scheme: Scheme) -> list[tuple[str, bool]]:
    return [(part.name, part.shuffled) for part in scheme.parts]


def _check(project: Project, old: Scheme, new: Scheme, items: QuerySet[Item]) -> None:
    if _parts(old) != _parts(new) and project.documents.exists():
        raise Refused("There are texts, so the parts must keep their names, order and shuffling.")
    stored = [
        Judgment.objects.filter(item__in=items),
        Gold.objects.filter(item__in=items),
        Ruling.objects.filter(item__in=items),
        Suggestion.objects.filter(judgment__item__in=items),
    ]
    for rows in stored:
        for text in rows.values_list(StoredValues.AS_TEXT, flat=True).distinct():
            try:
                values = old.clean(json.loads(text))  # A late draft can have an earlier name.
                cleaned = new.clean(values)
            except InvalidValue as error:
                raise Refused(f"Stored labels would not fit: {error}.") from error
            for field in (each for each in new.marking_fields if values.get(each.name)):
                if why := field.misreads(old.fields.get(field.name, field), values):
                    raise Refused(f"Stored labels would not fit. {why}")
            if cleaned != values:
                raise Refused(
                    "A value that is in use has another name. Rename it on the Labels page."
                )
            if old.follows_rules(values) and not new.follows_rules(values):
                raise Refused(
                    "The new rules would derive something else for stored judgments "
                    f"that are now “{old.summarize(values)}”. Use them in a new project."
                )

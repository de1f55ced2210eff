"""Give a project another scheme, as long as every stored label still means what it meant."""

import hashlib
import json

from django.db import transaction

from accounts.errors import Refused
from annotation import changes, schemes
from annotation.models import Gold, Item, Judgment, Project, Round, Ruling
from annotation.schemes import InvalidValue, Scheme
from annotation.stored import StoredValues


def fingerprint(project: Project) -> str:
    return hashlib.sha256(project.scheme_source.encode()).hexdigest()[:16]


@transaction.atomic
def replace(project: Project, source: str, builds_on: str) -> None:
    """`builds_on` is the fingerprint of the scheme that the lead began from."""
    if found := schemes.problems(source):
        raise Refused(f"The scheme cannot be used: {found[0]}.")
    old, new = project.scheme, schemes.parse(source)
    unchanged = Project.objects.filter(pk=project.pk, scheme_source=old.source)
    if builds_on != fingerprint(project) or not unchanged.update(scheme_source=source):
        raise Refused("Someone changed the scheme meanwhile. Copy your text, and reload the page.")
    if new.unit != old.unit and project.documents.exists():
        raise Refused(f"The texts are already cut into {old.unit}s, so the unit must stay.")
    if _stages(old) != _stages(new) and Item.objects.filter(document__project=project).exists():
        raise Refused("There are items already, so the stages must keep their order and fields.")
    _check_stored_labels(project, old, new)
    ties = project.round(Round.Kind.TIE_BREAK)
    ties.fields = [name for name in ties.fields if name in new.fields]
    ties.save(update_fields=["fields"])
    if not Judgment.objects.filter(round__project=project).exists():
        # A guideline that is still the old scheme's own, and that nobody has used, follows along.
        project.guidelines.filter(version=1, text=old.guideline).update(text=new.guideline)
    project.scheme_source = source
    changes.announce(project.pk, project.documents.all())


def _stages(scheme: Scheme) -> list[list[str]]:
    return [[field.name for field in stage.fields] for stage in scheme.stages]


def _check_stored_labels(project: Project, old: Scheme, new: Scheme) -> None:
    stored = [
        Judgment.objects.filter(round__project=project),
        Gold.objects.filter(item__document__project=project),
        Ruling.objects.filter(author__project=project),
    ]
    for rows in stored:
        for text in rows.values_list(StoredValues.AS_TEXT, flat=True).distinct():
            values = json.loads(text)
            try:
                cleaned = new.clean(values)
            except InvalidValue as error:
                raise Refused(f"Stored labels would not fit: {error}.") from error
            if cleaned != values:
                raise Refused(
                    "A value that is in use has another name. Rename it on the Labels page."
                )
            if old.follows_rules(values) and not new.follows_rules(values):
                raise Refused(
                    "The new rules would derive something else for stored judgments "
                    f"that are now “{old.summarize(values)}”. Use them in a new project."
                )

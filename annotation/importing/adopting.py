"""An upload that gives its project a scheme. The project takes it in the import's last step."""

from collections.abc import Sequence

from annotation.importing.files import scheme_of
from annotation.models import Import, Project, Round
from annotation.schemes import parse
from common.errors import Refused
from corpora.formats import BadInput, Reading, SourceFile

OPTION = "build_scheme"
HAS_TEXTS = "the project has texts already, so it keeps its scheme"


def is_possible(project: Project) -> bool:
    """Removed documents count, since they can be restored."""
    return not (project.documents.live().exists() or project.documents.removed().exists())


def check(project: Project) -> None:
    if not is_possible(project):
        raise Refused(f"No scheme can be built: {HAS_TEXTS}.")


def read(upload: Import, files: Sequence[SourceFile]) -> Reading:
    """From here on `upload.project` has the new scheme, though only in memory."""
    if not (found := scheme_of(files, upload.options)):
        raise BadInput.at(upload.title, "there are no spans or relations to build a scheme from")
    scheme, reading = found
    project = upload.project
    if project.passage_size == project.scheme.passage_size:
        project.passage_size = scheme.passage_size
    project.scheme_source = scheme.source
    upload.summary |= {"scheme": scheme.source, "unit": scheme.unit}
    return reading


def finish(upload: Import, *, has_labels: bool) -> None:
    """With the project locked. Any import checks here that its scheme is still the project's."""
    project, stored = upload.project, Project.objects.filter(pk=upload.project_id)
    old, new = parse(stored.get().scheme_source), project.scheme
    if not upload.options.get(OPTION):
        if (old.name, old.unit) != (new.name, new.unit):
            raise BadInput.at(upload.title, "the project has just got another scheme; try again")
        if has_labels and old.source != new.source:  # One may have been renamed or merged.
            raise BadInput.at(upload.title, "the project’s scheme has just changed; try again")
        return
    if not is_possible(project):
        raise BadInput.at(upload.title, HAS_TEXTS)
    if old.stages:
        project.vote = Project.Vote.MAJORITY
    stored.update(scheme_source=new.source, passage_size=project.passage_size, vote=project.vote)
    project.rounds.filter(kind=Round.Kind.TIE_BREAK).update(fields=[])
    project.guidelines.filter(version=1, text=old.first_guideline).update(text=new.first_guideline)

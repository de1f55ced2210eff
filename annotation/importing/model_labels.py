"""Labels from a model. They are scored beside people's, take no one's place and have no vote."""

from django.db import transaction

from annotation import importing
from annotation.importing import documents
from annotation.importing.options import Options
from annotation.importing.planning import Plan
from annotation.importing.predictions import store
from annotation.models import Import, Project
from corpora.formats import SourceFile

__all__ = ["import_tables", "start_uploads", "store"]


def import_tables(project: Project, name: str, *files: SourceFile) -> int:
    """Store tables of labels under a model's name, all or none. Returns how many they hold."""
    options, plans = _options(name), []
    for file in files:
        reading = importing.read_files([file], options, project.scheme, project)
        upload = Import(project=project, title=file.name[-200:], options=options)
        plans.append((Plan(upload, reading), reading))
    with transaction.atomic():
        has_new_texts = False  # which the later plans do not know of
        for plan, reading in plans:
            plan.upload.save()
            documents.carry_out(Plan(plan.upload, reading) if has_new_texts else plan)
            has_new_texts |= bool(plan.new)
    return sum(plan.upload.summary["predicted"] for plan, _ in plans)


@transaction.atomic
def start_uploads(project: Project, name: str, *files: SourceFile) -> None:
    """Leave them to the worker, each as an import of its own."""
    for file in files:
        importing.start_upload(project, [file], options={**_options(name), "confirmed": True})


def _options(name: str) -> Options:
    return {"annotator": name, "model": True}

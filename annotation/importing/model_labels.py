"""Labels from a model. They are scored beside people's, take no one's place and have no vote."""

from django.db import transaction

from annotation import importing
from annotation.importing.options import Options
from annotation.importing.predictions import store
from annotation.models import Project
from corpora.formats import SourceFile

__all__ = ["import_tables", "start_uploads", "store"]


def import_tables(project: Project, name: str, *files: SourceFile) -> int:
    """Store tables of labels under a model's name, all or none. Returns how many they hold."""
    options, count = _options(name), 0
    readings = [importing.read_files([file], options, project.scheme, project) for file in files]
    with transaction.atomic():
        for file, reading in zip(files, readings, strict=True):
            upload = project.imports.create(title=file.name[-200:], options=options)
            importing.import_reading(upload, reading)
            count += int(upload.summary["predicted"])
    return count


@transaction.atomic
def start_uploads(project: Project, name: str, *files: SourceFile) -> None:
    """Leave them to the worker, each as an import of its own."""
    for file in files:
        importing.start_upload(project, [file], options={**_options(name), "confirmed": True})


def _options(name: str) -> Options:
    return {"annotator": name, "model": True}

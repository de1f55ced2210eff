"""Keep this release's database, backup and archives: `python -m tests.releases.keep`.

Run it for a release that is about to go out. The files of earlier ones are never made again.
"""

import json
import logging
import lzma
import os
import shutil
from importlib.metadata import version
from pathlib import Path

import django


def keep(folder):
    from django.conf import settings
    from django.db import connection

    from annotation.models import Project
    from clausewise import archive
    from clausewise.backup import database, upgrading, writing
    from corpora.syntax import parser
    from tests.releases import facts, studies, with_models

    parser.MODEL = "not_installed"  # the same files with and without spaCy
    upgrading.migrate()
    truth = with_models.build() | studies.build() | {"secret_key": settings.SECRET_KEY}
    truth["projects"] = {each.slug: facts.of(each) for each in Project.objects.all()}

    shutil.rmtree(folder, ignore_errors=True)
    (folder / "archives").mkdir(parents=True)
    text = json.dumps(truth, indent=1, ensure_ascii=False, sort_keys=True)
    (folder / "facts.json").write_text(text + "\n", encoding="utf-8")
    for project in Project.objects.all():
        with (folder / "archives" / f"{project.slug}.zip").open("wb") as file:
            archive.write(project, file)
    with (folder / "backup.zip").open("wb") as file:
        writing.write(file)
    database.query("VACUUM")
    connection.close()
    (folder / "clausewise.sqlite3.xz").write_bytes(
        lzma.compress(database.sqlite_file().read_bytes())
    )


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ["CLAUSEWISE_SECRET_KEY"] = "a key for kept releases, which guards nothing at all"
    os.environ.pop("TEST_DATABASE", None)
    django.setup()
    logging.disable(logging.INFO)
    keep(Path(__file__).parent / version("clausewise"))

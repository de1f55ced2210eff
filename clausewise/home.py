"""Where Clausewise keeps its data, and where it finds its own templates and assets."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parent
SHORTEST_KEY = 50  # what Django's deployment check asks for


def data_folder() -> Path:
    chosen = os.environ.get("CLAUSEWISE_HOME")
    folder = Path(chosen).expanduser() if chosen else user_data_path("clausewise", appauthor=False)
    return folder.resolve()


def created(folder: Path) -> Path:
    """The data folder is made only for something that lives in it: a container may have none."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The key from the environment, or else one that is generated once and kept in the folder."""
    if given := os.environ.get("CLAUSEWISE_SECRET_KEY"):
        if len(given) < SHORTEST_KEY:
            raise ImproperlyConfigured(
                f"CLAUSEWISE_SECRET_KEY needs {SHORTEST_KEY} characters or more. "
                "Make one with: openssl rand -hex 32"
            )
        return given
    path = created(folder) / "secret-key"
    if not path.exists():
        # Two processes may start at once. The first link wins, and is whole when it appears.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def resource_folder(name: str) -> Path:
    """A checkout keeps `templates` and `static` at its top; the wheel has them in this package."""
    in_checkout = (PACKAGE.parent / "manage.py").exists() and (PACKAGE.parent / name).is_dir()
    return (PACKAGE.parent if in_checkout else PACKAGE) / name


def fingerprint(folder: Path) -> str:
    """A name that changes with any file in the folder."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]

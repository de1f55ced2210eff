"""Where Clausewise keeps its data, and where it finds its own templates and assets."""

import hashlib
import os
import re
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from clausewise.files import written_whole

PACKAGE = Path(__file__).resolve().parent
SHORTEST_KEY = 50  # what Django's deployment check asks for
NETWORK_SYSTEMS = re.compile(
    r"(fuse\.)?(nfs4?|cifs|smb3?|smbfs|afpfs|afs|webdav|davfs2?|sshfs|rclone|s3fs|gcsfuse|"
    r"ceph(-fuse)?|glusterfs|lustre|gpfs|beegfs)"
)


def data_folder() -> Path:
    chosen = os.environ.get("CLAUSEWISE_HOME")
    folder = Path(chosen).expanduser() if chosen else user_data_path("clausewise", appauthor=False)
    return folder.resolve()


def created(folder: Path) -> Path:
    """The data folder is made only for something that lives in it: a container may have none."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def refuse_network_folder(database: Path) -> None:
    """SQLite's log needs shared memory and locks that work. Over a network it can be corrupted."""
    path = database.resolve()
    mounts = [
        each for each in psutil.disk_partitions(all=True) if path.is_relative_to(each.mountpoint)
    ]
    # Of two mounts in one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    is_remote = mount and (
        NETWORK_SYSTEMS.fullmatch(mount.fstype) or "remote" in mount.opts.split(",")
    )
    if is_remote or path.drive.startswith("\\\\"):
        raise ImproperlyConfigured(
            f"{path.parent} is a network folder, where SQLite can lose data. Move the folder to a "
            "disk of this machine and set CLAUSEWISE_HOME to its new place, or use PostgreSQL."
        )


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
        # Two processes may start at once. The first key wins, and is whole when it appears.
        # Windows renames only a closed file, and never onto another.
        publish = os.rename if sys.platform == "win32" else os.link
        with tempfile.TemporaryDirectory(dir=folder) as drafts, suppress(FileExistsError):
            draft = Path(drafts, path.name)
            with written_whole(draft, private=True) as file:
                file.write(secrets.token_urlsafe(50).encode())
            publish(draft, path)
    return path.read_text(encoding="utf-8").strip()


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

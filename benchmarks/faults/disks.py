"""Two ways to leave a database no room: a real small disk, or a limit on our own processes."""

import os
import resource
import shutil
import sqlite3
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path


@contextmanager
def small_disk(folder: Path, megabytes: int) -> Iterator[None]:
    """Mount a tmpfs on the empty folder, if this user may. Otherwise it stays a plain folder."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", str(folder)]
    subprocess.run(mount, capture_output=True, check=False)
    try:
        yield
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", str(folder)], check=True)


@contextmanager
def filled(disk: Path, database: Path | None) -> Iterator[None]:
    """Keep it full, also of the room that an SQLite `database` frees or could use again."""
    ballast, over = disk / "ballast", threading.Event()

    def keep_full() -> None:
        while True:
            with ballast.open("ab", buffering=0) as file, suppress(OSError):
                if (free := shutil.disk_usage(disk).free) > 2**20:
                    os.posix_fallocate(file.fileno(), file.tell(), free - 2**20)
                while file.write(bytes(2**12)):  # until the disk refuses
                    pass
            if over.wait(0.3):
                return
            if database:
                with suppress(sqlite3.Error), closing(sqlite3.connect(database, timeout=0.2)) as db:
                    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    filler = threading.Thread(target=keep_full)
    filler.start()
    try:
        yield
    finally:
        over.set()
        filler.join()
        ballast.unlink()


@contextmanager
def unable_to_write(processes: Sequence[int]) -> Iterator[None]:
    _, ceiling = usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    for process in processes:
        resource.prlimit(process, resource.RLIMIT_FSIZE, (0, ceiling))
    try:
        yield
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                resource.prlimit(process, resource.RLIMIT_FSIZE, usual)

"""Keep a worker running beside the site, and no longer than the site."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from clausewise.cli.console import tell

WATCH_SECONDS = 0.25


@contextmanager
def supervised_worker() -> Iterator[None]:
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with _start_worker() as child:
                while child.poll() is None and not stopping.wait(1):
                    pass
                child.terminate()
            if not stopping.wait(1):
                tell("The worker stopped; starting another.")

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _start_worker() -> "subprocess.Popen[bytes]":
    """In a group of its own, so that Ctrl-C does not reach it first."""
    # It is told our id, because on Windows its parent is the virtual environment's launcher.
    command = [sys.executable, "-P", "-m", "clausewise", "worker", f"--attached={os.getpid()}"]
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, creationflags=flags)
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)


def stop_with(site: int) -> None:
    """End this process once that one has ended, even if it was killed.

    Waiting on a pipe would be simpler, but on Windows a thread that reads standard input keeps
    every other from loading NumPy (https://github.com/numpy/numpy/issues/24290).
    """
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(site)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WATCH_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()

"""The time and memory of one whole command, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence

from benchmarks.results import Growth, Result
from tests.servers import Installation

RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


def measure(
    installation: Installation,
    title: str,
    arguments: Sequence[object],
    target_seconds: float,
) -> Iterator[Result]:
    command = installation.command(*arguments)
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        with subprocess.Popen(
            command, env=installation.environment, stdout=output, stderr=output
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            output.seek(0)
            raise RuntimeError(f"{title} failed: {output.read()}")
    megabytes = usage.ru_maxrss * RSS_UNIT_BYTES / 1e6
    yield Result(f"{title}, wall time", seconds, "s", target_seconds, growth=Growth.LINEAR)
    yield Result(f"{title}, CPU time", usage.ru_utime + usage.ru_stime, "s")
    yield Result(f"{title}, peak memory", megabytes, "MB", growth=Growth.FLAT)

"""The time and memory of one whole command, start-up included."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.results import Growth, Result
from tests.servers import Installation

STOPWATCH = Path(__file__).with_name("stopwatch.py")


def measure(
    installation: Installation,
    title: str,
    arguments: Sequence[object],
    target_seconds: float,
) -> Iterator[Result]:
    command = [sys.executable, "-I", str(STOPWATCH), *installation.command(*arguments)]
    run = subprocess.run(
        command, env=installation.environment, capture_output=True, text=True, check=False
    )
    if run.returncode:
        raise RuntimeError(f"{title} failed: {run.stderr}")
    used = json.loads(run.stdout)
    yield Result(f"{title}, wall time", used["wall"], "s", target_seconds, growth=Growth.LINEAR)
    yield Result(f"{title}, CPU time", used["cpu"], "s")
    yield Result(f"{title}, peak memory", used["bytes"] / 1e6, "MB", growth=Growth.FLAT)

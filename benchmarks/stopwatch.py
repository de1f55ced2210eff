"""Run a command and print what it used, as JSON. The command's own output goes to stderr.

A process inherits the peak memory of the one that starts it, so this one imports next to nothing.
"""

import json
import resource
import subprocess
import sys
import time

RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


def main(command: list[str]) -> int:
    began = time.perf_counter()
    status = subprocess.call(command, stdout=sys.stderr)
    wall = time.perf_counter() - began
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    json.dump({"wall": wall, "cpu": cpu, "bytes": usage.ru_maxrss * RSS_UNIT_BYTES}, sys.stdout)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

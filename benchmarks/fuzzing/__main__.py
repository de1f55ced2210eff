"""python -m benchmarks.fuzzing: damaged files, under a cap on time and memory. Needs Linux."""

import resource
import signal
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NoReturn

import click
import psutil

from annotation.schemes import SchemeError
from benchmarks.fuzzing.damage import damaged
from benchmarks.fuzzing.samples import Sample, gather, storable
from benchmarks.results import markdown
from common.errors import Refused
from corpora.formats import BadInput, SourceFile

SECONDS_EACH = 2  # of the processor, so that a busy machine does not count
MORE_BYTES = 2**30
OUTCOMES = READ, REFUSED, FAILED = "read", "refused", "failed"


class Hang(BaseException):
    """No parser's `except Exception` may swallow it."""


@click.command(context_settings={"show_default": True})
@click.option("--files", "count", default=50_000, help="How many damaged files to try.")
@click.option("--seed", default=1)
def main(count: int, seed: int) -> None:
    """Exits with 1 if one ends in a traceback. The first of each kind is kept in a folder."""
    by_parser = defaultdict(list)
    for sample in gather():
        by_parser[sample.parser].append(sample)
    most = psutil.Process().memory_info().vms + MORE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    signal.signal(signal.SIGVTALRM, _interrupt)
    kept, failures = Path(tempfile.mkdtemp(prefix="clausewise-fuzzing-")), Counter[str]()
    outcomes: Counter[tuple[str, str]] = Counter()
    chance = Random(seed)
    for _ in range(count):
        parser = chance.choice(list(by_parser))
        sample = chance.choice(by_parser[parser])
        files = _damage(sample, chance)
        try:
            outcome = _try(sample, files)
        except (Exception, Hang) as error:
            outcome = FAILED
            _report(error, files, kept, failures)
        outcomes[parser.split()[0], outcome] += 1
    parsers = sorted({parser for parser, _ in outcomes})
    rows = [[name, *(f"{outcomes[name, each]:,}" for each in OUTCOMES)] for name in parsers]
    click.echo(markdown([["Parser", *OUTCOMES], *rows]))
    sys.exit(bool(failures))


def _damage(sample: Sample, chance: Random) -> list[SourceFile]:
    files = list(sample.files)
    for _ in range(chance.choice([1, 1, 2, 4])):
        place = chance.randrange(len(files))
        files[place] = replace(files[place], content=damaged(files[place].data, chance))
    return files


def _try(sample: Sample, files: list[SourceFile]) -> str:
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_EACH)
    try:
        sample.read(files)
    except (BadInput, Refused, SchemeError) as refusal:
        storable(str(refusal))
        return REFUSED
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return READ


def _interrupt(*arguments: object) -> NoReturn:
    raise Hang


def _report(error: BaseException, files: list[SourceFile], kept: Path, seen: Counter[str]) -> None:
    frames = traceback.extract_tb(error.__traceback__)
    last = [each for each in frames if not each.filename.startswith((sys.prefix, sys.base_prefix))]
    kind = f"{type(error).__name__} at {last[-1].filename}:{last[-1].lineno}"
    seen[kind] += 1
    if seen[kind] == 1:
        (folder := kept / str(len(seen))).mkdir()
        for file in files:
            (folder / file.path.name).write_bytes(file.data)
        told = "".join(traceback.format_exception(error))
        (folder / "traceback").write_text(told, "utf-8", errors="backslashreplace")
        click.echo(f"{kind}: {error!r:.120} (see {folder})", err=True)


if __name__ == "__main__":
    main()

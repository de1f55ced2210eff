"""Talk to the person at the terminal."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from clausewise.files import written_whole


def write_utf8() -> None:
    """On Windows, output to a file or a pipe is otherwise in a code page that has no κ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


def tell(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def explained(*mistakes: type[Exception]) -> Iterator[None]:
    """Turn these errors, and trouble with files, into a message and a non-zero exit."""
    try:
        yield
    except BrokenPipeError:
        raise  # a reader such as `head` has had enough, and Click ends quietly
    except OSError as error:
        # The second is where a draft was to go. Windows refuses that while Excel has it open.
        name = error.filename2 or error.filename
        place = f"{name}: " if name else ""
        raise click.ClickException(f"{place}{error.strerror or error}") from error
    except mistakes as error:
        raise click.ClickException(str(error).strip()) from error


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def output_file(name: str, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that appears only when it is whole; `-` is standard output."""
    if name == "-":
        yield sys.stdout.buffer
        return
    if not Path(name).parent.is_dir():
        raise click.ClickException(f"{name}: its folder does not exist.")
    with written_whole(Path(name), private=private) as file:
        yield file


def _encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    from corpora.formats.decoding import check_encoding

    try:
        return check_encoding(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _language(context: click.Context, option: click.Parameter, given: str) -> str:
    from corpora.segmenter.language import tag

    try:
        return tag(given)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


language_option = click.option(
    "--language",
    metavar="TAG",
    default="",
    callback=_language,
    help="The language of the texts, as de or pt-BR. Otherwise the files say, or it is detected.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    default="",
    callback=_encoding,
    help="The encoding of the files, as windows-1250. Otherwise it is detected.",
)

"""Train the clause model on a segmented corpus, or measure it on documents kept out of training.

python -m corpora.segmenter.train PATH [--output FILE | --evaluate {test,development}]
"""

import argparse
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

from corpora.formats import BadInput, collect, read
from corpora.segmenter import Span, sentences
from corpora.segmenter.clauses import INSIDE, SHIPPED_MODEL, START, candidate_sequences
from corpora.segmenter.evaluation import Evaluation, Example, evaluate, hold_out

PARAMETERS = {
    "c1": 0.8,  # drops most features, which keeps the model under 3 MB
    "c2": 0.5,
    "feature.minfreq": 3,
    "max_iterations": 50,
}
STRAY_PUNCTUATION = re.compile(r"[”’,;:?]+\s+")
FEWEST_DOCUMENTS = 3  # one each for training, development and test


def read_examples(path: Path) -> list[Example]:
    """The corpus's segmented documents, in name order."""
    return [
        Example(
            document.text,
            [Span(segment.begin, segment.end) for segment in document.segments],
            document.metadata.get("genre", ""),
        )
        for document in read(collect([path])).documents
        if document.segments
    ]


def train(examples: Sequence[Example], model: Path) -> None:
    trainer = pycrfsuite.Trainer(algorithm="lbfgs", params=PARAMETERS, verbose=False)
    for example in examples:
        for features, labels in _labelled_sequences(example):
            trainer.append(features, labels)
    # CRFsuite fails silently on a path that it cannot write; a copy says what is wrong.
    with TemporaryDirectory() as folder:
        trained = Path(folder, "model")
        # It opens the file by C's fopen, which on Windows reads C:\Users\Jürgen in a code page.
        trainer.train(str(trained).encode("mbcs" if sys.platform == "win32" else "utf-8"))
        shutil.copyfile(trained, model)


def _labelled_sequences(example: Example) -> Iterator[tuple[list[list[str]], list[str]]]:
    starts = {_after_stray_punctuation(example.text, clause) for clause in example.clauses}
    for sentence in sentences(example.text):
        if sentence.begin >= example.clauses[-1].end:
            return  # the rest was not annotated
        for sequence in candidate_sequences(example.text, sentence):
            yield (
                [candidate.features for candidate in sequence],
                [START if candidate.offset in starts else INSIDE for candidate in sequence],
            )


def _after_stray_punctuation(text: str, clause: Span) -> int:
    """The corpus often starts a clause at the closing quote of the last one: `,|” she said`."""
    stray = STRAY_PUNCTUATION.match(text, *clause)
    return stray.end() if stray else clause.begin


def measure(examples: Sequence[Example]) -> Evaluation:
    """Train a throwaway model on four fifths of the documents, and score it on the rest."""
    training, held_out = hold_out(examples)
    with TemporaryDirectory() as folder:
        model = Path(folder, "model")
        train(training, model)
        return evaluate(held_out, model)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    try:
        examples = read_examples(arguments.path)
        if len(examples) < FEWEST_DOCUMENTS:
            sys.exit(f"{arguments.path} has fewer than {FEWEST_DOCUMENTS} segmented documents.")
        if arguments.evaluate == "test":
            print(measure(examples))
        elif arguments.evaluate == "development":
            training, _test = hold_out(examples)
            print(measure(training))
        else:
            train(examples, arguments.output)
            print(f"Wrote {arguments.output} ({arguments.output.stat().st_size:,} bytes).")
    except (BadInput, OSError) as error:
        sys.exit(str(error))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m corpora.segmenter.train", description="Train or measure the clause model."
    )
    parser.add_argument("path", type=Path, help="a corpus with clauses, such as Situation Entities")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--output", type=Path, default=SHIPPED_MODEL, help="default: replace the shipped model"
    )
    mode.add_argument(
        "--evaluate",
        choices=["test", "development"],
        help="write no model; score every fifth document, or every fifth of the others",
    )
    return parser


if __name__ == "__main__":
    main()

"""Studies in which nothing stands out, for the test and the benchmark of the findings."""

from dataclasses import dataclass, replace

import numpy as np

from agreement.analysis import diagnosis, findings
from agreement.figures.shapes import Standout
from agreement.measures import MISSING
from agreement.tallies.label_counts import Annotator, CountedDocument, LabelCounts
from annotation import schemes

SCHEME = schemes.builtin("situation-entities")
FIELDS = ("se_type", "main_referent", "aspectual_class", "habituality")
SIZES = (6, 3, 3, 3)
FIRST_DAY = 739_000


@dataclass(frozen=True)
class Text:
    labels: np.ndarray  # items × annotators × FIELDS, as numbers below SIZES, or MISSING
    genre: str = ""
    day: int = 0


def invented(chance, genre="", day=0, slips=(0.15, 0.15, 0.15)):
    """Each document has its own labels, favourite confusion, difficulty and careless annotator."""
    size = int(chance.lognormal(3.5, 0.7)) + 3
    rates = np.clip(np.array(slips) * chance.lognormal(0, 0.4, 3) * chance.lognormal(0, 0.3), 0, 1)
    fields = []
    for count in SIZES:
        true = chance.choice(count, (size, 1), p=chance.dirichlet([0.7] * count))
        wrong = chance.choice(count, (size, 3), p=chance.dirichlet([0.7] * count))
        fields.append(np.where(chance.random((size, 3)) < rates, wrong, true))
    return Text(np.stack(fields, axis=-1), genre, day)


def shuffled(chance: np.random.Generator, texts: list[Text]) -> list[Text]:
    """In each document anew: who is who, and which label and feature is which. Genres, days too."""
    found = []
    for text, genre in zip(texts, chance.permutation([each.genre for each in texts]), strict=True):
        labels = text.labels[:, :, [0, *1 + chance.permutation(3)]]
        present = np.flatnonzero((labels != MISSING).any(axis=(0, 2)))
        labels[:, present] = labels[:, chance.permutation(present)]
        for at, size in enumerate(SIZES):
            labels[:, :, at] = np.append(chance.permutation(size), MISSING)[labels[:, :, at]]
        found.append(Text(labels, str(genre), FIRST_DAY + int(chance.integers(4))))
    return found


def study_of(texts: list[Text]) -> LabelCounts:
    labels = np.concatenate([text.labels for text in texts])
    documents = np.repeat(np.arange(len(texts)), [len(text.labels) for text in texts])
    shape = [size + 1 for size in SIZES]
    judged = np.ravel_multi_index(tuple(np.moveaxis(labels + 1, -1, 0)), shape) - 1
    rows, counts = np.unique(np.column_stack([documents, judged]), axis=0, return_counts=True)
    readings = [
        {name: f"label {code}" for name, code in zip(FIELDS, codes, strict=True) if code}
        for codes in np.ndindex(*shape)
    ]
    none = np.zeros(len(rows), int)
    return LabelCounts(
        SCHEME,
        [CountedDocument(n, str(n), 0, {"genre": t.genre}, {}) for n, t in enumerate(texts, 1)],
        [Annotator(n, f"annotator {n}") for n in range(1, labels.shape[1] + 1)],
        workers=(),
        readings=readings[1:],  # The first has no label, and stands for no judgment.
        judged=rows[:, 1:],
        who=np.where(rows[:, 1:] < 0, -1, np.arange(labels.shape[1])),
        counts=counts,
        overlaps=none + 3,
        days=np.array([text.day for text in texts])[rows[:, 0]],
        versions=none,
        stages=none,
        document_of=rows[:, 0],
        pattern_of=none,
    )


def singled_out(study: LabelCounts, sharing: int = 1) -> dict[tuple[str, str], Standout]:
    """What the findings of any field name, by field and kind."""
    fields = {name: SCHEME.fields[name] for name in FIELDS}
    details = {n: diagnosis.of_field(study, f, study.ratings(f)) for n, f in fields.items()}
    allowed = {n: findings.chance_allowed(SCHEME, {"fields": details}, n, sharing) for n in fields}
    return {
        (name, kind): found
        for name, detail in details.items()
        for kind, found in findings.standing_out(detail, allowed[name]).items()
    }


def raises_alarm(texts: list[Text]) -> bool:
    """On the dashboard of the whole project, or on that of any genre."""
    study = study_of(texts)
    genres = study.grouped_by("genre").values()
    return bool(singled_out(study)) or any(singled_out(each, len(genres)) for each in genres)


def with_careless(chance: np.random.Generator, text: Text, column: int, share: float) -> Text:
    """The annotator labels this share of the items at random."""
    labels = text.labels.copy()
    rows = (chance.random(len(labels)) < share) & (labels[:, column] != MISSING).any(axis=1)
    labels[rows, column] = chance.integers(SIZES, size=(rows.sum(), len(SIZES)))
    return replace(text, labels=labels)

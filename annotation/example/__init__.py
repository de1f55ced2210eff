"""The example project: short texts with model-written labels, to have something to look at."""

import tomllib
from pathlib import Path
from typing import Any

from django.db import transaction

from accounts.models import User
from annotation import importing, schemes
from annotation.importing import predictions
from annotation.learner import upkeep
from annotation.models import Judgment, Project
from annotation.projects import lifecycle
from annotation.suggestions import offering
from corpora.formats import Reading, SourceDocument, SourceJudgment, SourceSegment
from jobs.models import Job
from jobs.queue import enqueue, handles

JOB = "example"
DESCRIPTION = (
    "The texts were written and the sample labels made by a language model. The three sample "
    "annotators are not people: their labels are model-labelled, with disagreements on purpose."
)
ANNOTATORS = ["Sample 1", "Sample 2", "Sample 3"]
UNAIDED_SHARE = 60  # of so few clauses, any less would leave too few for a verdict on a model


@transaction.atomic
def create(lead: User) -> Project:
    scheme = schemes.builtin("situation-entities")
    content = tomllib.loads((Path(__file__).parent / "texts.toml").read_text(encoding="utf-8"))
    project = lifecycle.create("Example (model-labelled)", scheme, lead, DESCRIPTION)
    documents = [_document(text, scheme) for text in content["texts"]]
    project.overlap = len(ANNOTATORS)
    importing.import_reading(project.imports.create(title="Example texts"), Reading(documents))
    for text in content["texts"]:
        for flag in text.get("flags", []):
            Judgment.objects.filter(
                member__project=project,
                member__name=ANNOTATORS[flag["by"] - 1],
                item__document__name=text["name"],
                item__number=flag["clause"],
            ).update(flagged=True, comment=flag["comment"])
    project.members.filter(user=lead).update(is_annotator=True)
    offering.turn_on(project, share=UNAIDED_SHARE)  # which starts the learner
    enqueue(JOB, project.pk)
    return project


@handles(JOB)
def _add_model(job: Job) -> None:
    """The learner's labels give the Models page something to judge."""
    for project in Project.objects.filter(pk=int(job.key), is_live=True, learner__isnull=False):
        upkeep.train(project)
        if upkeep.predictions(project).exists():
            predictions.store_learner(project)


def _document(text: dict[str, Any], scheme: schemes.Scheme) -> SourceDocument:
    whole, segments = "", []
    for line in text["clauses"].strip().splitlines():
        if not line:
            whole = whole.rstrip() + "\n\n"
            continue
        clause, _, codes = (part.strip() for part in line.partition("|"))
        segment = SourceSegment(len(whole), len(whole) + len(clause))
        keys = codes.split() * len(ANNOTATORS) if len(codes.split()) == 1 else codes.split()
        segment.judgments = [
            SourceJudgment(name, _values(pressed, scheme))
            for name, pressed in zip(ANNOTATORS, keys, strict=bool(keys))
        ]
        segments.append(segment)
        whole += clause + " "
    metadata = {"genre": text["genre"]}
    return SourceDocument(text["name"], whole.strip(), "example", metadata, segments, language="en")


def _values(keys: str, scheme: schemes.Scheme) -> schemes.Values:
    """What pressing these keys on the annotator's page would give."""
    pressed = {name: field.pressed(keys) for name, field in scheme.fields.items()}
    return scheme.assess({name: value for name, value in pressed.items() if value}).values

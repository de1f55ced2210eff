"""Warnings where chains depart from the OntoNotes guidelines, version 6.0."""

from dataclasses import dataclass

from annotation.schemes.kinds.chains import Chains, entities
from corpora.formats.sources import Syntax


@dataclass(frozen=True)
class GuidelineWarning:
    check: str
    section: str
    message: str
    begin: int
    end: int


@dataclass(frozen=True)
class Check:
    name: str
    section: str
    title: str


@dataclass(frozen=True)
class Review:
    warnings: list[GuidelineWarning]
    unchecked: list[Check]


def review(value: Chains, text: str, syntax: Syntax | None) -> Review:
    dismissed = {(each["check"], each["begin"], each["end"]) for each in value["dismissed"]}
    alone = [chain[0] for chain in entities(value) if len(chain) == 1]
    message = "Nothing is linked to this mention: link it or remove it."
    kept = [place for place in alone if ("singleton", *place) not in dismissed]
    return Review([GuidelineWarning("singleton", "1.2.1", message, *place) for place in kept], [])

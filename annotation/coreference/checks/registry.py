"""A check is a function that yields the mentions at fault, registered with `@check`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto

from annotation.coreference.checks.document import Document, Mention

Finder = Callable[[Document], Iterable[Mention]]


class Needs(Enum):
    TEXT = auto()
    TAGS = auto()
    STRUCTURE = auto()

    def is_met_by(self, document: Document) -> bool:
        if self is Needs.STRUCTURE and not document.is_parsed:
            return False
        return self is Needs.TEXT or document.has_tags


@dataclass(frozen=True)
class Check:
    """`name` is stored with a dismissed warning, so it must not change."""

    name: str
    section: str
    title: str


@dataclass(frozen=True)
class Rule:
    check: Check
    message: str
    needs: Needs
    find: Finder


RULES: list[Rule] = []


def check(
    name: str, section: str, title: str, message: str, needs: Needs = Needs.TEXT
) -> Callable[[Finder], Finder]:
    """In `message`, {} stands for the mention's words."""

    def register(find: Finder) -> Finder:
        RULES.append(Rule(Check(name, section, title), message, needs, find))
        return find

    return register

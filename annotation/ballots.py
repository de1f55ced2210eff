"""Count an item's judgments by a project's way of voting."""

from collections.abc import Iterable
from functools import lru_cache

from annotation import voting
from annotation.models import Project
from annotation.schemes import Values
from annotation.stored import StoredValues
from annotation.voting import Vote


class Teller:
    """Many items have the same ballot, so each distinct one is counted once."""

    def __init__(self, project: Project, method: str = "") -> None:
        self._project, self._method = project, method or project.vote
        trusted = project.members.exclude(trust=1) if self._is_weighted else project.members.none()
        self._trust = dict(trusted.values_list("pk", "trust"))
        self._values: StoredValues[Values] = StoredValues(dict)
        self._count = lru_cache(maxsize=50_000)(self._counted)

    def count(self, ballot: Iterable[tuple[int, str]]) -> Vote:
        """`ballot` has members' ids, and their values as stored text."""
        return self._count(tuple(sorted([(text, self._trust.get(who, 1)) for who, text in ballot])))

    @property
    def _is_weighted(self) -> bool:
        return self._method == Project.Vote.WEIGHTED

    def _counted(self, ballot: tuple[tuple[str, float], ...]) -> Vote:
        project, scheme = self._project, self._project.scheme
        judgments = [self._values(text) for text, _ in ballot]
        if len(judgments) < 2:
            return Vote(judgments[0] if judgments and project.single_judgments_are_gold else None)
        if not self._is_weighted:
            unanimous = self._method == Project.Vote.UNANIMOUS
            return Vote(voting.majority(scheme, judgments, unanimous=unanimous))
        vote = voting.weighted(scheme, judgments, [trust for _, trust in ballot])
        is_sure = (vote.confidence or 0) >= project.threshold(scheme.stage_of(judgments[0]))
        return vote if is_sure else vote._replace(winners=None)

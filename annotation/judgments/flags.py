"""The flags that annotators have raised, and since when each has stood."""

from collections import defaultdict
from datetime import datetime

from annotation.models import Edit, Member, Round
from annotation.models.work import JudgmentQuerySet

ROUNDS = (*Round.VOTING, Round.Kind.REPEAT)


def standing(judgments: JudgmentQuerySet) -> JudgmentQuerySet:
    """Those whose flag calls for the adjudicator."""
    people = judgments.submitted().filter(member__kind=Member.Kind.PERSON)
    return people.filter(flagged=True, round__kind__in=ROUNDS)


def last_raised(judgments: JudgmentQuerySet) -> dict[int, datetime | None]:
    """For each flagged item, when its newest flag was raised. None is one that came by import.

    A flag with another comment is a new one. One that is merely submitted again is not.
    """
    flagged = standing(judgments)
    if not (rows := list(flagged.values_list("pk", "item", "round__kind", "submitted_at"))):
        return {}
    history = Edit.objects.filter(judgment__in=flagged).order_by("revision")
    said: dict[int, str | None] = {}
    since: dict[int, datetime] = {}
    edits = history.values_list("judgment", "revision", "flagged", "comment", "made_at")
    for judgment, revision, is_flagged, comment, made_at in edits:
        if is_flagged and revision and said.get(judgment) != comment:
            since[judgment] = made_at
        said[judgment] = comment if is_flagged else None
    times = defaultdict(list)
    for judgment, item, round, submitted_at in rows:
        # A second pass is in no fingerprint, so nothing else would tell of its arrival.
        times[item].append(submitted_at if round == Round.Kind.REPEAT else since.get(judgment))
    return {item: max(filter(None, each), default=None) for item, each in times.items()}

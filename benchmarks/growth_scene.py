"""A project of simulated labels, and what one more batch costs in it. Needs Django set up."""

import random
import time
from collections.abc import Callable
from statistics import median

from django.db import transaction
from django.db.models import F
from django.test import Client
from django.utils import timezone

from agreement.snapshots import refreshing, taking
from annotation.items import changes
from annotation.models import Batch, Judgment, Member, Project
from annotation.projects import lifecycle
from annotation.work import batches, stages
from tests import simulated
from tests.cast import Team, new_key

SENTENCES, BATCHES, OVERLAP = 5, 7, 3


def measure(scheme: str, sizes: list[int]) -> list[dict[str, float]]:
    """For each size, the median CPU seconds of each step from a submit to the dashboard."""
    teams, chance = [_labelled(scheme, documents) for documents in sizes], random.Random(1)
    lead = Client(SERVER_NAME="localhost")
    lead.force_login(teams[0].lena.user)
    # In turns, since a shared machine's speed drifts.
    turns = [[_steps(team, lead, chance) for team in teams] for _ in range(BATCHES)]
    return [
        {name: median(steps[name] for steps in own) for name in own[0]}
        for own in zip(*turns, strict=True)
    ]


def _steps(team: Team, lead: Client, chance: random.Random) -> dict[str, float]:
    batch = simulated.fill_in_a_batch(team.ann, chance)

    def show() -> None:
        page = lead.get(team.url("dashboard/"), headers={"HX-Request": "true"})
        if b"catching up" not in page.content:
            raise RuntimeError("The dashboard does not show new values.")

    return {
        "submit": _cpu(lambda: batches.submit(batch, new_key())),
        "values": _cpu(lambda: refreshing.refresh_values(team.project)),
        "page": _cpu(show),
    }


def _cpu(step: Callable[[], object]) -> float:
    began = time.process_time()
    step()
    return time.process_time() - began


@transaction.atomic
def _labelled(scheme: str, documents: int) -> Team:
    """All is judged, but for some texts in which Ann still has her place."""
    team, chance = Team.create(scheme, f"{scheme} {documents}"), random.Random(0)
    project = team.project
    people, experts = [team.ben, team.join("Cleo"), team.ann], [team.join("Eve"), team.join("Ed")]
    size = SENTENCES if project.scheme.unit in ("clause", "sentence") else 1
    lifecycle.configure(project, overlap=OVERLAP, passage_size=size)
    stages.appoint_experts(project, experts)
    names = [f"text {number:05}" for number in range(documents)]
    simulated.add_texts(team, names, SENTENCES, chance)
    for number, by_experts in enumerate([each.experts for each in project.scheme.stages] or [0]):
        for member in experts if by_experts else people:
            _label(project, member, number, BATCHES * (member == team.ann and not number), chance)
        changes.announce(project.pk, project.documents.all())
        refreshing.recount(project)
    refreshing.refresh_values(project)
    taking.take(project)
    return team


def _label(project: Project, member: Member, stage: int, left: int, chance: random.Random) -> None:
    """In bulk, since thousands of submits would take minutes."""
    passages = project.main_round.passages.filter(stage=stage).order_by("pk")
    own, now = list(passages.prefetch_related("items__document__version")[left:]), timezone.now()
    done = Batch.objects.bulk_create(
        Batch(passage=each, member=member, state=Batch.State.SUBMITTED, submitted_at=now)
        for each in own
    )
    passages.filter(batches__member=member).update(taken=F("taken") + 1)
    scheme, same = project.scheme, {"round": project.main_round, "member": member}
    Judgment.objects.bulk_create(
        Judgment(batch=batch, item=item, values=values, submitted_at=now, **same)
        for batch in done
        for item in batch.passage.items.all()
        for given in [simulated.answer(scheme, item, item.document.version.text, chance)]
        for values in [scheme.assess(given).values]
    )

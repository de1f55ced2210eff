"""What a lead does with a run: make it, try it, start it, cancel it and resume it."""

import random
from itertools import count

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from annotation.importing import predictions
from annotation.items import changes
from annotation.language_models import examples, prompts, questions
from annotation.language_models.progress import JOB, Progress, State, unasked
from annotation.models import Member, ModelAnswer, ModelRun, Project
from annotation.schemes import InvalidValue, Values
from annotation.suggestions.offering import LEARNER
from common.endpoints import Endpoint
from common.errors import Refused
from common.text import storable
from jobs.queue import enqueue

TRIAL = 10
USUAL_CONTEXT, MOST_CONTEXT = 400, 10_000
MOST_TOKENS = 10**12
LONGEST_NAME = 150


def endpoints() -> dict[str, Endpoint]:
    return dict(settings.LANGUAGE_MODELS)


@transaction.atomic
def create(
    project: Project,
    lead: Member | None,
    *,
    endpoint: str,
    prompt: str = prompts.TEMPLATE,
    context: int = USUAL_CONTEXT,
    gold_examples: int = 0,
    only_labelled: bool = False,
) -> ModelRun:
    """Nothing is sent yet."""
    if cause := questions.obstacle(project.scheme):
        raise Refused(cause)
    if endpoint not in endpoints():
        known = ", ".join(endpoints()) or "none yet"
        raise Refused(f"The administrator has set up no endpoint “{endpoint}”. Known: {known}.")
    template = storable(prompt).replace("\r\n", "\n").strip()
    if not 0 < len(template) <= prompts.LONGEST_TEMPLATE:
        raise Refused(f"A prompt has from 1 to {prompts.LONGEST_TEMPLATE:,} characters.")
    run = project.model_runs.create(
        endpoint=endpoint,
        settings=endpoints()[endpoint].settings,
        template=template,
        instructions=prompts.instructions(project, template),
        answer_schema=questions.answer_schema(project.scheme),
        guideline_version=project.guideline.version if "{guideline}" in template else None,
        context=0 if project.scheme.unit == "document" else context,
        only_labelled=only_labelled,
    )
    examples.choose(run, gold_examples, lead)
    if not unasked(run).exists():
        which = "labelled " * only_labelled + project.scheme.unit
        raise Refused(
            f"There is no {which} to ask for{', beside the examples' * bool(gold_examples)}."
        )
    return run


def endpoint_of(run: ModelRun) -> Endpoint:
    """Refuses if the next answers would not be of a kind with the earlier ones."""
    endpoint = endpoints().get(run.endpoint)
    if endpoint is None:
        raise Refused(f"This server or its worker has no endpoint “{run.endpoint}”.")
    if endpoint.settings != run.settings:
        raise Refused("The administrator has changed the model or its settings. Make a new run.")
    if questions.answer_schema(run.project.scheme) != run.answer_schema:
        raise Refused("The scheme’s fields or labels have changed. Make a new run.")
    return endpoint


@transaction.atomic
def try_out(run: ModelRun, lead: Member | None) -> None:
    """Ask for ten items. The run keeps these answers, and they are no labels until it starts."""
    _take_turn(run)
    if run.member_id:
        raise Refused("This run has been started, so there is nothing left to try.")
    if not run.answers.filter(in_trial=True).exists():
        ModelAnswer.objects.bulk_create(
            ModelAnswer(run=run, item_id=item, in_trial=True) for item in _trial_items(run, lead)
        )
    run.answers.filter(state=State.REFUSED).update(state=State.WAITING, problem="")
    _set_going(run)


@transaction.atomic
def start(run: ModelRun, *, token_cap: int, name: str = "", ask_again: bool = False) -> None:
    """Also resumes. With `ask_again`, items whose request was refused or lost are sent anew."""
    _take_turn(run)
    if token_cap <= run.tokens:
        raise Refused(f"The cap is for the whole run, which has used {run.tokens:,} tokens.")
    if run.member is None:
        name = name.strip() or free_name(run)
        if len(name) > LONGEST_NAME or name.casefold() in _taken_names(run.project):
            raise Refused(f"The name “{name}” is taken or too long. Give the model another.")
        run.member = predictions.store(run.project, name, {})
    elif name and name != run.member.name:
        raise Refused(f"This run’s labels already stand under the name “{run.member.name}”.")
    if ask_again:
        stranded = [] if Progress(run).is_busy else [State.SENT]
        unanswered = run.answers.filter(state__in=[State.REFUSED, State.LOST, *stranded])
        unanswered.update(state=State.WAITING, problem="")
    run.token_cap = token_cap
    run.save(update_fields=["member", "token_cap"])
    _set_going(run)


def cancel(run: ModelRun) -> None:
    """Answers that are under way are still kept."""
    stop(run, "It was cancelled.")


def stop(run: ModelRun, note: str) -> None:
    ModelRun.objects.filter(pk=run.pk, is_running=True).update(is_running=False, note=note)


def free_name(run: ModelRun) -> str:
    stem, taken = run.model[: LONGEST_NAME - 10], _taken_names(run.project)
    names = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def values_of(answer: ModelAnswer, project: Project) -> Values | None:
    """Read from the model's words each time, so that a label that was renamed is followed."""
    if answer.state not in (State.VALID, State.EXAMPLE):
        return None
    try:
        values = questions.read(project.scheme, answer.text)
    except InvalidValue:  # The scheme has changed since.
        return None
    return project.scheme.parts.as_stored(values, answer.part_order)


def answers_for(run: ModelRun, reader: Member | None) -> QuerySet[ModelAnswer]:
    """A model's answers and the gold in its prompt are labels, and hidden as any others are."""
    answers = run.answers.filter(item__in=examples.readable(run.project, reader))
    return answers.select_related("run__project").order_by("pk")


def _take_turn(run: ModelRun) -> None:
    """One run at a time, so that a project takes up at most one of the server's workers."""
    changes.lock_project(run.project_id)
    run.refresh_from_db()
    endpoint_of(run)
    others = run.project.model_runs.filter(is_running=True).exclude(pk=run.pk)
    if busy := [other.pk for other in others if Progress(other).is_busy]:
        raise Refused(f"Run {busy[0]} of this project is still running. Wait for it, or cancel it.")


def _set_going(run: ModelRun) -> None:
    anew = {"note": "", "failures_in_a_row": 0, "waits_in_a_row": 0}
    ModelRun.objects.filter(pk=run.pk).update(is_running=True, **anew)
    enqueue(JOB, run.pk)
    run.refresh_from_db()


def _trial_items(run: ModelRun, lead: Member | None) -> list[int]:
    """Those whose gold the lead may see are best. The draw is fixed, so prompts can be compared."""
    readable = unasked(run).filter(pk__in=examples.readable(run.project, lead))
    chosen: list[int] = []
    for items in (readable.filter(gold__isnull=False), readable, unasked(run)):
        ids = list(items.exclude(pk__in=chosen).order_by("pk").values_list("pk", flat=True))
        chosen += random.Random(0).sample(ids, min(TRIAL - len(chosen), len(ids)))
        if len(chosen) == TRIAL:
            break
    return chosen


def _taken_names(project: Project) -> set[str]:
    names = [*project.members.values_list("name", flat=True), LEARNER, "gold"]
    return {name.casefold() for name in names}

"""How the labels came about, for the methods. Each sentence rests on what is stored."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, F, Q, QuerySet

from agreement.figures.wording import counted, listed
from agreement.reports.suggestions import methods as by_models
from annotation.crowd import chance
from annotation.judgments.passes import SENT_BACK
from annotation.learner import results
from annotation.models import Crowd, Gold, Item, Judgment, Member, Project, Round, Worker
from annotation.models.work import JudgmentQuerySet
from annotation.suggestions import sample
from annotation.suggestions.offering import LEARNER
from annotation.work import cues, training


def judgments(project: Project) -> JudgmentQuerySet:
    """Those on the items of the corpus, in any round."""
    return Judgment.objects.filter(item__in=Item.objects.of(project))


def _beside_main(project: Project, kind: Round.Kind) -> JudgmentQuerySet:
    """Those of `judgments` in another round's batches, found without going through the rest."""
    # As ids, so that PostgreSQL's planner knows how few passages they have.
    rounds = list(project.rounds.filter(kind=kind).values_list("pk", flat=True))
    return Judgment.objects.filter(
        batch__passage__round__in=rounds,
        item__retired_at=None,
        item__document__is_live=True,
        item__document__for_training=False,
    )


def plan(project: Project) -> Iterator[str]:
    unit, main = project.scheme.unit, judgments(project).counted()
    counts = main.aggregate(all=Count("pk"), imported=Count("pk", filter=Q(revision=0)))
    imported, typed = counts["imported"], counts["all"] > counts["imported"]
    if imported:
        among = f"all {counts['all']:,}" if project.has_lots else "these"
        which = f"{imported:,} of {among}" if typed else "All"
        yield f"{which} judgments were imported from files."
    if project.scheme.stages:
        return
    rows = Item.objects.of(project).values_list("overlap").annotate(Count("pk"))
    overlaps = sorted(rows, reverse=True)
    plans = [f"{counted(n, 'judgment')} each for {counted(items, unit)}" for n, items in overlaps]
    if len(overlaps) == 1:
        plans = [f"{counted(overlaps[0][0], 'judgment')} per {unit}"]
    yield f"The plan {'is taken to be' if imported and not typed else 'was'} {listed(plans)}."


def trained(project: Project) -> Iterator[str]:
    key = dict(Gold.objects.filter(item__in=training.items(project)).values_list("item", "values"))
    given = Judgment.objects.submitted().filter(round=project.round(Round.Kind.TRAINING))
    answered, right = Counter[int](), Counter[int]()
    for member, item, values in given.filter(item__in=key).values_list("member", "item", "values"):
        answered[member] += 1
        right[member] += training.is_right(project.scheme, values, key[item])
    if not answered:
        return
    mark = project.round(Round.Kind.TRAINING).pass_mark
    passed = {m for m in answered if training.Score(right[m], answered[m], len(key), mark).passed}
    yield (
        f"Training had {counted(len(key), project.scheme.unit)} outside the corpus, each followed "
        f"by its answer; {len(passed):,} of the {len(answered):,} who took it reached the pass "
        f"mark of {mark}%."
    )
    if others := len(_people(judgments(project).voting()) - passed):
        yield f"{counted(others, 'annotator')} took part without having passed it."


def conditions(project: Project) -> Iterator[str]:
    """What may have moved agreement."""
    counts = (
        judgments(project)
        .counted()
        .aggregate(
            versions=Count("guideline_version", distinct=True),
            seen=Count("pk", filter=Q(submitted_at__gt=F("member__blindness_lifted_at"))),
            drawn=Count("pk", filter=~Q(part_order="")),
        )
    )
    if (versions := counts["versions"]) > 1:
        yield f"The judgments were made under {versions} versions of the guideline."
    if seen := counts["seen"]:
        yield f"{counted(seen, 'judgment')} came from a lead who could see the others’ labels."
    if drawn := counts["drawn"]:
        parts = listed([f"“{part.label}”" for part in project.scheme.parts.shuffled])
        yield (
            f"For {counted(drawn, 'judgment')}, {parts} were shown in a random order, drawn anew "
            "for each annotator and item."
        )
    yield from suggestions(project)


def suggestions(project: Project) -> Iterator[str]:
    """What the page put before annotators."""
    scheme, main = project.scheme, judgments(project).counted()
    yield from by_models(project)
    if seen := cues.made_with(project, main).count():
        names = dict.fromkeys(cue.field for cue in scheme.cues if cue.field)
        fields = f" for {listed([f'“{scheme.fields[n].label}”' for n in names])}" if names else ""
        share = "all" if seen == (total := main.count()) else f"{seen:,} of the {total:,}"
        yield f"Cue words{fields} were underlined for {share} judgments, which can raise agreement."
    for flag in scheme.attributes:
        if flag.suggested_by:
            yield (
                f"“{flag.label}” was ticked in advance for every annotator wherever a parse "
                f"showed a {flag.suggested_by}, which can raise agreement on it."
            )


def crowd(project: Project) -> Iterator[str]:
    round = project.round(Round.Kind.QUESTION)
    answered = Judgment.objects.submitted().filter(batch__passage__round=round)
    asked = answered.filter(item__gold__source__in=Gold.GIVEN)
    if questions := asked.values("item").distinct().count():
        yield (
            f"Workers were checked with {counted(questions, 'gold question')}, whose answers enter "
            "no figure. A worker’s trust is the share that they answered correctly."
        )
        for least in Crowd.objects.filter(project=project).values_list("min_trust", flat=True):
            yield (
                f"A trust below {least:g} by more than chance (one-sided binomial test, "
                f"p ≤ {chance.LEVEL:g}) stopped a worker, unless a lead vouched for them."
            )
            stopped = Worker.objects.filter(
                member__project=project, member__state=Member.State.STOPPED
            )
            marks = stopped.values_list("questions_right", "questions_answered")
            if others := sum(not chance.falls_short(*each, least) for each in marks):
                yield f"A lead or an earlier rule stopped {counted(others, 'other worker')}."
    if count := project.members.filter(state=Member.State.STOPPED).count():
        yield f"The judgments of {counted(count, 'stopped worker')} were set aside."


def tie_breaks(project: Project) -> Iterator[str]:
    round, scheme = project.round(Round.Kind.TIE_BREAK), project.scheme
    given = _beside_main(project, Round.Kind.TIE_BREAK).submitted()
    if by_name := sorted(given.values_list("member__name").annotate(Count("pk"))):
        fields = " or ".join(f"“{scheme.fields[name].label}”" for name in round.fields)
        yield (
            f"Where two annotators differed{f' in {fields}' * bool(fields)}, a third judged the "
            f"{scheme.unit} without seeing their labels "
            f"(tie-breaks: {listed([f'{count:,} by {name}' for name, count in by_name])}). "
            "Tie-breaks count towards gold, and not in agreement."
        )


def second_looks(project: Project) -> Iterator[str]:
    unit, given = project.scheme.unit, judgments(project).submitted()
    looks = _beside_main(project, Round.Kind.SECOND).submitted()
    if looks.exists():
        sampled = looks.counted().values("item").distinct().count()
        # Passages from before second looks were turned on, or from after they were turned off.
        in_passages = given.counted().filter(batch__passage__follows=None).values("item")
        whole = in_passages.annotate(n=Count("pk")).filter(n__gt=1).count()
        rest = f"and on the {counted(whole, unit)} of passages that went to several annotators"
        unaided = ", where there was no suggestion" * sample.is_drawn(project)
        yield (
            f"A random sample of {counted(sampled, unit)} (seed {project.sample_seed}) was judged "
            f"again, and agreement is computed on it {rest if whole else 'alone'}{unaided}."
        )
        if doubted := looks.filter(round__kind=Round.Kind.SECOND).count():
            yield (
                f"A further {counted(doubted, unit)} got a second judgment because a linear model, "
                "trained on the labels of other documents, found the first unlikely. These count "
                "towards gold, and not in agreement."
            )
        yield "Annotators saw neither the first label nor why they were asked."
    if project.informative_first:
        yield "Passages on which a linear model was least certain were handed out first."


def learner(project: Project) -> Iterator[str]:
    """Its name alone would tell a reader nothing."""
    is_scored = project.members.filter(kind=Member.Kind.MODEL, name=LEARNER).exists()
    if is_scored or sample.submitted(project).filter(source=LEARNER, is_shown=True).exists():
        yield (
            f"“{LEARNER}” is a linear model on word n-grams. It predicted each document from the "
            "labels of other documents."
        )
        if project.scheme.name in results.shipped_names():
            yield "For English texts, it can draw on a model of the Situation Entities corpus."


def repeats(project: Project) -> Iterator[str]:
    round = project.round(Round.Kind.REPEAT)
    again = _beside_main(project, Round.Kind.REPEAT)
    made = again.submitted() | again.filter(edits__key=SENT_BACK)
    if people := len(_people(made)):
        items = counted(made.values("item").distinct().count(), project.scheme.unit)
        yield (
            f"In a repeat round, with a wait of {counted(round.wait_days, 'day')}, "
            f"{counted(people, 'annotator')} judged {items} again without seeing their first pass. "
            "Consistency compares the passes as they were made, and the second enters no other "
            "figure."
        )
    else:
        yield "A repeat round has been set up, and has no second pass yet."


def _people(given: QuerySet[Judgment]) -> set[int]:
    return set(given.values_list("member", flat=True).distinct())

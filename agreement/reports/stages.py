"""A project with stages: its funnel, the confidence in each stage, and the experts' table."""

from collections.abc import Iterator

from django.utils.text import slugify

from agreement.display import confidence
from agreement.display.document import Chart, Table, percent
from agreement.figures.figure import Figure
from agreement.figures.shapes import Group, StageSummary
from agreement.figures.wording import coefficient
from agreement.kinds import AnyKind
from annotation.models import Project
from annotation.schemes import Scheme
from annotation.schemes.stages import Stage
from annotation.voting.funnel import Fate


def of(scheme: Scheme, group: Group) -> list[tuple[Stage, StageSummary]]:
    return list(zip(scheme.stages, group["stages"], strict=True))


def figures(group: Group) -> list[Figure]:
    return [figure for summary in group["stages"] for figure in summary["figures"]]


def tables(scheme: Scheme, group: Group) -> Iterator[Table]:
    if scheme.stages:
        yield _funnel(scheme, group)
    for stage in scheme.stages:
        yield from experts(stage, group)


def charts(scheme: Scheme, group: Group) -> Iterator[Chart]:
    for stage, summary in of(scheme, group):
        yield from confidences(stage, summary, scheme.unit)


def confidences(stage: Stage, summary: StageSummary, unit: str) -> Iterator[Chart]:
    if total := sum(counts := summary["confidence"]):
        caption = (
            f"{stage.label}: fully judged {unit}s by the confidence of their best answer. "
            f"Below {summary['threshold']:g}: {summary['below_threshold']:,} of {total:,}."
        )
        name = _table_name(stage, "confidence")
        rows = [
            [f"{low:.1f} to {high:.1f}", f"{count:,}", percent(count, total)]
            for (low, high), count in zip(confidence.BOUNDS, counts, strict=True)
        ]
        table = Table(name, caption, ["Confidence", f"{unit.capitalize()}s", "%"], rows)
        yield Chart(confidence.histogram(counts, unit), table)


def experts(stage: Stage, group: Group) -> Iterator[Table]:
    """One judge's verdicts against the other's, for the two who have most in common."""
    field, detail = stage.headline, group["fields"].get(stage.headline.name)
    if not (stage.experts and detail and detail["confusions"]):
        return
    pair = max(detail["confusions"], key=lambda each: sum(n for *_, n in each["cells"]))
    name_of = {each["id"]: each["name"] for each in group["annotators"]}
    names = [name_of[pk] for pk in pair["annotators"]]
    labels = [field.show_category(name) for name in detail["categories"]]
    counts = [[0] * len(labels) for _ in labels]
    for row, column, count in pair["cells"]:
        counts[row][column] = count
    rows = [_with_total(label, row) for label, row in zip(labels, counts, strict=True)]
    caption = f"{field.label}: {names[0]} in rows, {names[1]} in columns."
    for figure in detail["figures"]:
        if figure["measure"] == "cohen_kappa" and figure["annotators"] == names:
            caption += f" Cohen’s κ is {coefficient(figure['value'], 4)}."
    caption += "".join(f" {sentence}" for sentence in _acceptable(stage, group))
    foot = [_with_total("total", [sum(column) for column in zip(*counts, strict=True)])]
    yield Table(_table_name(stage, "verdicts"), caption, [names[0], *labels, "total"], rows, foot)


def methods(project: Project, whole: Group) -> Iterator[str]:
    scheme = project.scheme
    yield f"The work had {len(scheme.stages)} stages, each fed by the one before."
    for number, (stage, summary) in enumerate(of(scheme, whole)):
        who = " by experts" * stage.experts
        is_needed = project.vote == Project.Vote.WEIGHTED and not stage.experts
        needed = f" and a confidence of {summary['threshold']:g} or a ruling needed" * is_needed
        yield (
            f"In the stage “{stage.label}”, with {project.overlap_at(number)} judgments{who} "
            f"planned for each {scheme.unit}{needed}, {summary['judgments']:,} judgments were "
            f"made on {summary['judged']:,}, and {summary['fates'][Fate.PASSED]:,} passed."
        )
        if stage.experts:
            yield (
                f"There, each {scheme.unit} passed if its gold did, or, without gold, if no "
                "expert rejected it."
            )
    yield (
        "An answer’s confidence is the trust of those who gave it over the trust of all who "
        f"answered. Agreement and confidence include the {scheme.unit}s that did not pass."
    )


def as_data(group: Group, kinds: list[AnyKind]) -> dict[str, object]:
    stages = [{k: v for k, v in each.items() if k != "figures"} for each in group["stages"]]
    summaries = {kind.field.name: kind.summary(group) for kind in kinds}
    winners = {name: dict(each["winners"]) for name, each in summaries.items() if "winners" in each}
    return {"found": group["items"], "stages": stages, "winners": winners}


def as_text(scheme: Scheme, group: Group) -> Iterator[str]:
    for stage, summary in of(scheme, group):
        fates = ", ".join(f"{count:,} {fate}" for fate, count in summary["fates"].items())
        yield f"Stage {stage.name}: {fates}."


def _acceptable(stage: Stage, group: Group) -> Iterator[str]:
    stops = " or ".join(f"“{stage.headline.show_category(name)}”" for name in stage.stops_at)
    for figure in figures(group):
        if (figure["field"], figure["measure"]) == (stage.headline.name, "share_acceptable"):
            yield f"In {figure['value']:.1%} of {figure['n']:,}, no expert said {stops}."


def _funnel(scheme: Scheme, group: Group) -> Table:
    found = group["items"]
    rows = [["found", f"{found:,}", percent(found, found), "", "", ""]]
    for stage, summary in of(scheme, group):
        passed, *others = (summary["fates"][fate] for fate in Fate)
        rows.append(
            [stage.outcome, f"{passed:,}", percent(passed, found), *(f"{n:,}" for n in others)]
        )
    caption = (
        f"How far the {scheme.unit}s came. Those that did not pass a stage wait for judgments, "
        "are unsettled (below the threshold or tied), or were ended by “none” or a rejection."
    )
    head = ["Step", f"{scheme.unit.capitalize()}s", "%", "Waiting", "Unsettled", "Ended"]
    return Table("funnel", caption, head, rows)


def _table_name(stage: Stage, subject: str) -> str:
    """A stage may be called anything, and this names a file and a label in LaTeX."""
    return slugify(f"{stage.name}-{subject}", allow_unicode=True)


def _with_total(label: str, counts: list[int]) -> list[str]:
    return [label, *(f"{count:,}" for count in [*counts, sum(counts)])]

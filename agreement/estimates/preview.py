"""A plan for gold, summed up by a worker for the lead who is about to apply it."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from agreement.display import confidence
from agreement.display.charts import Histogram
from agreement.estimates.making import Plan, Step
from annotation.gold.cases import GoldRow
from annotation.judgments.stored_values import StoredValues
from annotation.models import Member
from annotation.repair import rescheming
from annotation.review import excerpts
from annotation.schemes import Field, Scheme, Values
from annotation.voting import rules
from annotation.work import blind

EXAMPLES = 8


class Example(NamedTuple):
    excerpt: excerpts.Excerpt
    values: Values | None
    fields: list[Field]


@dataclass(frozen=True)
class Preview:
    outcomes: Counter[str]
    with_gold: int
    unsettled: int
    gained: int
    lost: int
    altered: int
    labels: list[dict[str, Any]]
    examples: list[Example]
    modelled: list[Field]
    reliability: list[tuple[str, list[float | None]]]
    converged: bool
    confidence: Histogram | None

    @property
    def changed(self) -> int:
        return self.gained + self.lost + self.altered


def summary(plan: Plan, reader: Member) -> dict[str, Any]:
    """As JSON. It names items and members by their ids, so `preview` decides what is shown."""
    scheme = reader.project.scheme
    changed = _changed(scheme, plan.steps)
    return {
        "fingerprint": rescheming.fingerprint(reader.project),
        "outcomes": Counter(step.outcome for step in plan.steps),
        "with_gold": sum(step.after is not None for step in plan.steps),
        "unsettled": sum(step.unsettled for step in plan.steps),
        "gained": sum(step.before is None for step in changed),
        "lost": sum(step.after is None for step in changed),
        "altered": sum(bool(step.before and step.after) for step in changed),
        "labels": _labels(scheme, plan.steps),
        "examples": _spread(reader, changed),
        "reliability": {name: fit.reliability for name, fit in plan.fits.items()},
        "converged": all(fit.converged for fit in plan.fits.values()),
        "confidence": confidence.binned(plan.confidences),
    }


def preview(found: dict[str, Any], reader: Member) -> Preview | None:
    """Of a stored summary, unless its labels are those of an earlier scheme."""
    if (found := dict(found)).pop("fingerprint") != rescheming.fingerprint(reader.project):
        return None
    scheme, bins = reader.project.scheme, found["confidence"]
    modelled = [field for field in scheme.measured if field.name in found["reliability"]]
    shown: dict[str, Any] = {
        "outcomes": Counter(found["outcomes"]),
        "examples": _examples(reader, found["examples"]),
        "modelled": modelled,
        "reliability": _reliability(reader, [found["reliability"][f.name] for f in modelled]),
        "confidence": confidence.histogram(bins, scheme.unit) if any(bins) else None,
    }
    return Preview(**found | shown)


def _changed(scheme: Scheme, steps: list[Step]) -> list[Step]:
    """Steps that change a label. Gold that only gets another source is not among them."""
    values: StoredValues[Values] = StoredValues(dict)
    split = cache(lambda *texts: rules.split_fields(scheme, list(map(values, texts))))

    def differ(before: GoldRow | None, after: GoldRow | None) -> bool:
        return bool(split(before.values, after.values) if before and after else before or after)

    return [step for step in steps if differ(step.before, step.after)]


def _labels(scheme: Scheme, steps: list[Step]) -> list[dict[str, Any]]:
    label = StoredValues(scheme.summarize)
    before = Counter(label(step.before.values) for step in steps if step.before)
    after = Counter(label(step.after.values) for step in steps if step.after)
    total = after.total() or 1
    return [
        {"name": name, "before": before[name], "after": after[name], "share": after[name] / total}
        for name in sorted(before | after, key=lambda name: (-after[name], -before[name], name))
    ]


def _spread(reader: Member, changed: list[Step]) -> list[dict[str, Any]]:
    """Changes that the reader may see, spread evenly over the corpus."""
    visible = set(blind.items_for(reader).values_list("pk", flat=True))
    steps = [step for step in changed if step.item in visible]
    values: StoredValues[Values] = StoredValues(dict)
    return [
        {
            "item": item,
            "before": before and values(before.values),
            "after": after and values(after.values),
        }
        for item, _, before, after, *_ in steps[:: max(1, len(steps) // EXAMPLES)][:EXAMPLES]
    ]


def _examples(reader: Member, changes: list[dict[str, Any]]) -> list[Example]:
    """The reader may have become an annotator since, or an item may have been repaired."""
    by_item = {each["item"]: each for each in changes}
    visible = set(blind.items_for(reader).filter(pk__in=by_item).values_list("pk", flat=True))
    examples = []
    for excerpt in excerpts.with_labels(reader, [pk for pk in by_item if pk in visible]):
        change = by_item[excerpt.item.pk]
        both = [values for values in (change["before"], change["after"]) if values is not None]
        fields = rules.causes(rules.split_fields(reader.project.scheme, both))
        examples.append(Example(excerpt, change["after"], fields))
    return examples


def _reliability(
    reader: Member, columns: list[dict[str, float]]
) -> list[tuple[str, list[float | None]]]:
    members = reader.project.members.filter(pk__in={pk for column in columns for pk in column})
    return [
        (member.name, [column.get(str(member.pk)) for column in columns])
        for member in members.order_by("name")
    ]

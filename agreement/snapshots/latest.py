"""The latest figures: the last complete snapshot, under any values that have come since."""

from typing import Any

from agreement.figures.figure import Figure, figures_within
from agreement.figures.shapes import Diagnosis, FieldDetail, Group, GroupValues
from agreement.models import Snapshot
from annotation.models import Project

_UNDIAGNOSED = Diagnosis(by_label=[], costly_pairs=[], causes=[], odd_ones=[], over_time=[])


def snapshot(project: Project) -> Snapshot | None:
    """One that is not complete has the intervals and the diagnosis of the last that was."""
    last = {each.is_complete: each for each in project.snapshots.order_by("pk")}
    complete, values = last.get(True), last.get(False)
    if values is None:
        return complete
    groups = complete.groups if complete else []
    whole, *genres = values.content["groups"]
    by_name = {group["name"]: group for group in groups[1:]}
    by_name |= {each["name"]: _group(by_name.get(each["name"]), each) for each in genres}
    values.content["groups"] = [
        _group(groups[0] if groups else None, whole),
        *(by_name[name] for name in sorted(by_name)),
    ]
    return values


def _group(earlier: Group | None, values: GroupValues) -> Group:
    earlier = earlier or Group(**values, signature="", marks=[])
    marked = {
        name: _summary(earlier["marked"].get(name, {}), summary)
        for name, summary in values["marked"].items()
    }
    fields = {
        name: _field(earlier["fields"].get(name, field), field)
        for name, field in values["fields"].items()
    }
    return {**earlier, **values, "fields": fields, "marked": marked}


def _summary(earlier: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    def key(figure: Figure) -> tuple[str, ...]:
        return figure["group"], figure["field"], figure["measure"], *figure["annotators"]

    before = {key(figure): figure for figure in figures_within(earlier)}
    for figure in figures_within(values):
        figure.update(_with_interval(figure, before.get(key(figure))))
    return earlier | values


def _field(earlier: FieldDetail, values: FieldDetail) -> FieldDetail:
    def key(figure: Figure) -> tuple[str, ...]:
        return figure["measure"], *figure["annotators"]

    before = {key(figure): figure for figure in earlier["figures"]}
    figures = [_with_interval(figure, before.get(key(figure))) for figure in values["figures"]]
    detail: FieldDetail = {**_UNDIAGNOSED, **earlier, **values, "figures": figures}
    detail.pop("label_figures", None)  # The scheme may have ceased to go by label.
    by_label = earlier.get("label_figures", {})
    if "label_figures" in values:
        detail["label_figures"] = {
            label: _with_interval(figure, by_label.get(label))
            for label, figure in values["label_figures"].items()
        }
    return detail


def _with_interval(figure: Figure, earlier: Figure | None) -> Figure:
    """The earlier interval, unless the value has left it."""
    if earlier is None or earlier["low"] is None or earlier["high"] is None:
        return figure
    if figure["value"] is None or not earlier["low"] <= figure["value"] <= earlier["high"]:
        return figure
    return figure | {
        "interval": earlier["interval"],
        "low": earlier["low"],
        "high": earlier["high"],
    }

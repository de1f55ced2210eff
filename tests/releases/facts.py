"""What must still be true of a project after an upgrade, in terms that name no id."""

from agreement import reports
from agreement.snapshots import refreshing
from annotation.items import segmenters
from annotation.models import Edit, Gold, Item, Judgment, ModelAnswer, Ruling, Suggestion


def of(project):
    refreshing.recount(project, None)
    judgments = Judgment.objects.filter(batch__member__project=project)
    gold = Gold.objects.filter(item__document__project=project)
    return {
        "scheme": project.scheme.name,
        "texts": dict(project.documents.in_corpus().values_list("name", "version__text")),
        "members": sorted(project.members.values_list("name", flat=True)),
        "items": Item.objects.of(project).count(),
        "edits": Edit.objects.filter(judgment__in=judgments).count(),
        "rulings": Ruling.objects.filter(author__project=project).count(),
        "judgments": {f"{_place(j.item)} {j.member.name}": _judgment(j) for j in judgments},
        "gold": {_place(each.item): each.values for each in gold},
        "figures": _figures(project),
        "removed": sorted(project.documents.removed().values_list("name", flat=True)),
        "suggestions": Suggestion.objects.filter(judgment__in=judgments).count(),
        "model_answers": ModelAnswer.objects.filter(run__project=project).count(),
        "frozen_reports": {each.name: sorted(each.files) for each in project.frozen_reports.all()},
        "segmenter": (segmenter := segmenters.of(project)) and segmenter.documents,
    }


def lost(kept, now, path=""):
    """Where `now` no longer says what was kept. A later release may add keys."""
    if isinstance(kept, dict) and isinstance(now, dict):
        return [
            loss
            for key in kept
            for loss in lost(kept[key], now.get(key, "absent"), f"{path}/{key}")
        ]
    return [] if kept == now else [f"{path}: {kept!r} became {now!r}"]


def _place(item):
    return f"{item.document.name} {item.number}.{item.stage}"


def _judgment(judgment):
    return {
        "values": judgment.values,
        "comment": judgment.comment,
        "flagged": judgment.flagged,
        "submitted_at": judgment.submitted_at and judgment.submitted_at.isoformat(),
    }


def _figures(project):
    def name(figure):
        return " ".join([figure["field"], figure["measure"], *sorted(figure["annotators"])])

    figures = reports.build(project).figures
    return {name(each): round(each["value"], 9) for each in figures if each["value"] is not None}

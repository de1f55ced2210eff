"""The long lists that a worker prepares. See `annotation.projects.prepared`.

Each is one reader's. Its page checks again that they may see the entries that it shows.
"""

from typing import Any

from django.db.models import Count
from django.http import QueryDict
from django.utils.dateformat import format as format_date

from annotation.crowd import roster, terms
from annotation.items import changes
from annotation.learner import doubts
from annotation.models import Gold, Member, Project
from annotation.models.texts import ItemQuerySet
from annotation.projects import guidelines, prepared
from annotation.projects.prepared import preparation
from annotation.repair import merging, proposals
from annotation.work import blind, pace, stages

# A search reads little of each judgment, and people search often.
SEARCH_EASE = 12
UNANSWERED_KEPT = 100


@preparation(ease=SEARCH_EASE)
def found_items(project: Project, reader: int, query: str) -> list[int]:
    from annotation.forms.search import SearchForm

    return SearchForm(project.members.get(pk=reader), QueryDict(query)).search().item_ids()


@preparation()
def open_proposals(project: Project, reader: int) -> list[proposals.Ids]:
    return [each.ids for each in proposals.open_to(project.members.get(pk=reader))]


@preparation(ease=5)
def paces(project: Project) -> dict[str, Any]:
    forecast = pace.forecast(project)
    return {
        "forecast": vars(forecast)
        | {"finish": forecast.finish and format_date(forecast.finish, "j F Y")},
        "paces": [
            vars(each)
            | {
                "member": {name: getattr(each.member, name) for name in ("pk", "name", "state")},
                "last_submitted_at": each.last_submitted_at and each.last_submitted_at.isoformat(),
            }
            for each in pace.of_annotators(project)
        ],
    }


@preparation(ease=10)
def guideline_usage(project: Project) -> dict[str, Any]:
    return {"usage": list(guidelines.usage(project).items())}


@preparation(ease=10)
def older_judgments(
    project: Project, version: int, annotator: int | None, imported: bool
) -> list[tuple[str, int]]:
    """How many of each annotator's could be sent back."""
    only = project.members.get(pk=annotator) if annotator else None
    older = guidelines.made_before(project, version, annotator=only, imported=imported)
    return list(older.values_list("member__name").annotate(Count("pk")).order_by("member__name"))


@preparation(ease=10)
def judgments_to_come(project: Project) -> dict[str, Any]:
    return {"to_come": roster.judgments_to_come(terms.of(project))}


@preparation(ease=10)
def question_material(project: Project, reader: int) -> dict[str, list[int]]:
    """The passages that could be gold questions, and the first items that lack an answer."""
    lead = project.members.get(pk=reader)
    # A later stage has items only once an earlier one is answered, so they come first.
    unanswered = without_answer(lead).order_by("-stage", "pk")[:UNANSWERED_KEPT]
    return {
        "choosable": list(terms.choosable(lead).order_by("pk").values_list("pk", flat=True)),
        "unanswered": list(unanswered.values_list("pk", flat=True)),
    }


def without_answer(reader: Member) -> ItemQuerySet:
    items = blind.items_for(reader).filter(stage__in=stages.of_the_crowd(reader.project))
    return items.exclude(gold__source__in=Gold.GIVEN)


def _gold(project: Project) -> object:
    """Settling changes gold after the change that called for it."""
    return prepared.state_of_labels(project), changes.are_pending(project.pk)


@preparation(depends_on=_gold)
def doubted_gold(project: Project, reader: int) -> list[Any]:
    found = doubts.ranked(project, with_unruled_gold(project.members.get(pk=reader)))
    return [(each.item, each.field, each.given, each.suggested, each.doubt) for each in found]


def with_unruled_gold(reader: Member) -> ItemQuerySet:
    items = blind.items_for(reader).filter(gold__isnull=False)
    return items.exclude(gold__source=Gold.Source.ADJUDICATOR)


@preparation(depends_on=_gold)
def merge_preview(project: Project, **names: str) -> dict[str, Any]:
    return vars(merging.Merge(project, **names).preview())

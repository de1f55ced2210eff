"""A lead's tasks and exports that need figures. See `annotation.projects.tasks`."""

from typing import Any

from django.dispatch import receiver

from agreement import estimates
from agreement.estimates import Method, preview
from annotation.exporting.dataset import Contents
from annotation.items.changes import card_wanted
from annotation.models import Member
from annotation.projects.tasks import Result, action


@action("Applying the method", "The method is applied.", "gold")
def apply_gold(lead: Member, method: str, **options: Any) -> Result:
    return {"with_gold": estimates.apply(lead.project, Method(method), **options)}


@action("Working out the preview", "The preview is ready.", "gold", only_reads=True)
def preview_gold(lead: Member, method: str, **options: Any) -> Result:
    return preview.summary(estimates.plan(lead.project, Method(method), **options), lead)


@action("Freezing the report", "The report is frozen as “{name}”.", "report-page")
def freeze_report(lead: Member, name: str, **options: Any) -> Result:
    from agreement.reports import freezing  # brings NumPy

    frozen = freezing.freeze(lead.project, name, lead, **options)
    return {"frozen_report": frozen.pk, "name": frozen.name}


@receiver(card_wanted)
def _describe_dataset(contents: Contents, **kwargs: Any) -> str:
    from agreement.reports import dataset_card  # brings NumPy

    return dataset_card.card(contents)

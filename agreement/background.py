"""A lead's tasks that need figures. See `annotation.projects.tasks`."""

from typing import Any

from agreement import estimates
from agreement.estimates import Method, preview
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

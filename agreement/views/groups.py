"""The dashboard's card that compares the groups of any metadata key."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agreement import preparations
from annotation.models import Member
from annotation.projects.access import REVIEWERS, for_roles
from annotation.views import waiting
from common.errors import Refused


@for_roles(*REVIEWERS)
@waiting.may_wait("Grouping by metadata")
def card(request: HttpRequest, member: Member) -> HttpResponse:
    from agreement.snapshots import grouping  # brings NumPy

    by, keys = (
        request.GET.get("by", ""),
        waiting.answer(request, member, preparations.metadata_keys),
    )
    context: dict[str, Any] = {"by": by, "keys": keys.content, "table": None, "refusal": ""}
    try:
        if by:
            grouping.check_among(member.project, by, keys.content)
            answer = waiting.answer(request, member, preparations.groups, by=by)
            context |= {"table": answer.content, "now": answer.began_at}
    except Refused as refusal:
        context["refusal"] = str(refusal)
    return render(request, "agreement/groups.html", context)

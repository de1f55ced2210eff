"""Walk every route of a project."""

import re
from itertools import product

from django.urls import URLResolver, get_resolver

from agreement.models import FrozenReport
from annotation.models import (
    Batch,
    ExportFile,
    Import,
    Item,
    Member,
    ModelRun,
    ProjectDocument,
    Task,
)
from clausewise.models import Webhook

ID_OF = {
    "webhooks": Webhook,
    **dict.fromkeys(["items", "answers", "repair"], Item),
    "batches": Batch,
    "exports": ExportFile,
    "frozen": FrozenReport,
    "imports": Import,
    "people": Member,
    "runs": ModelRun,
    "tasks": Task,
    "texts": ProjectDocument,
}
WORDS = {"content": ["judgments", "gold", "distributions"], "format": ["csv", "json", "jsonl"]}


def routes(resolver=None, prefix=""):
    """Each route's pattern and view."""
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, prefix + str(entry.pattern))
        else:
            yield "/" + prefix + str(entry.pattern), entry.callback


def project_routes():
    return [(pattern, view) for pattern, view in routes() if "<slug:slug>" in pattern]


def addresses(pattern, project):
    """The pattern filled in with every id, of any project, that its `pk` could stand for."""
    kind = re.search(r"([\w-]+)/<int:pk>", pattern)
    ids = list(ID_OF[kind[1]].objects.values_list("pk", flat=True)) if kind else []
    names = re.findall(r"<\w+:(\w+)>", pattern)
    choices = [(WORDS | {"slug": [project.slug], "pk": ids}).get(name) or [1] for name in names]
    template = re.sub(r"<[^>]+>", "{}", pattern)
    return [template.format(*values) for values in product(*choices)]


def everything_seen_by(client, project):
    responses = (
        client.get(address, {"status": "all"})
        for pattern, _ in project_routes()
        for address in addresses(pattern, project)
    )
    return "\n".join(response.getvalue().decode(errors="replace") for response in responses)

"""Call the API as a member, and walk all its operations."""

import re

from django.test import Client

from accounts import tokens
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
from clausewise.api.urls import urlpatterns
from clausewise.models import Webhook
from jobs.models import Job

ID_OF = {
    "webhooks": Webhook,
    "batches": Batch,
    "documents": ProjectDocument,
    "exports": ExportFile,
    "imports": Import,
    "items": Item,
    "jobs": Job,
    "members": Member,
    "reports": FrozenReport,
    "runs": ModelRun,
    "tasks": Task,
    "workers": Member,
}


class Api:
    """Paths are below the project, unless they begin with a slash."""

    def __init__(self, who, project=None):
        secret = tokens.issue(getattr(who, "user", who), "test")
        self.client = Client(headers={"Authorization": f"Bearer {secret}"})
        self.project = project or who.project

    def address(self, path):
        return path if path.startswith("/") else f"/api/v1/projects/{self.project.slug}/{path}"

    def get(self, path, **query):
        return self.client.get(self.address(path), query)

    def results(self, path, **query):
        return self.get(path, **query).json()["results"]

    def send(self, method, path, body=None):
        send = getattr(self.client, method)
        return send(self.address(path), body or "", content_type="application/json")

    def post(self, path, body=None):
        return self.send("post", path, body)

    def upload(self, path, **fields):
        return self.client.post(self.address(path), fields)


def operations():
    """The pattern, method and operation of everything but the schema."""
    return [
        (f"/{route.pattern}", method, operation)
        for route in urlpatterns
        if str(route.pattern) != "api/v1/openapi.json"
        for method, operation in route.callback.cls.operations.items()
    ]


def addresses(pattern, project):
    """The pattern filled in with every id, of any project, that it could stand for."""
    address = pattern.replace("<slug:project>", project.slug).replace("<int:version>", "1")
    kind = re.search(r"(\w+)/<int:id>", pattern)
    ids = ID_OF[kind[1]].objects.values_list("pk", flat=True) if kind else []
    return [address.replace("<int:id>", str(id)) for id in ids or [1]]


def everything_told_to(api):
    """The replies to every operation on every id, reads before writes."""
    queries = {"download_report": "?format=csv", "undo_ruling": "?revision=0"}
    replies = [
        api.client.generic(method, address + queries.get(operation.function.__name__, ""))
        for pattern, method, operation in sorted(operations(), key=lambda each: each[1] != "get")
        # One is there to end blindness, and the other takes seconds and reads no project.
        if operation.function.__name__ not in ("lift_blindness", "create_example_project")
        for address in addresses(pattern, api.project)
    ]
    return "\n".join(reply.getvalue().decode(errors="replace") for reply in replies)

"""Run a study from Python, over the REST API. The manual is docs/reference/client.md."""

from clausewise.client.errors import ApiError, ClientError, JobFailed, Problem, Unreachable
from clausewise.client.project import Client, Project
from clausewise.client.rows import Rows

__all__ = [
    "ApiError",
    "Client",
    "ClientError",
    "JobFailed",
    "Problem",
    "Project",
    "Rows",
    "Unreachable",
]

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.models import Role, Task
from annotation.projects import tasks
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape
from clausewise.api.resources.jobs import JobShape, about_the_job


class TaskShape(Shape):
    id = serializers.IntegerField()
    action = serializers.ChoiceField(list(tasks.ACTIONS))
    state = serializers.ChoiceField(
        Task.State.values, help_text="Read `tasks/{id}/` until it is no longer `pending`."
    )
    result = serializers.DictField(help_text="As the operation that began it says, once done.")
    problems = serializers.ListField(child=serializers.CharField(), help_text="Why it failed.")
    job = JobShape(allow_null=True, read_only=True)

    def to_representation(self, task: Task) -> dict[str, Any]:
        return super().to_representation(task) | about_the_job(tasks.status(task), "problems")


@operation(Role.LEAD, query=PageQuery, reply=TaskShape)
def list_tasks(call: Call) -> QuerySet[Task]:
    """List the tasks that you began in the last week, the latest first."""
    return tasks.tasks_of(call.member).order_by("-pk")


@operation(Role.LEAD, reply=TaskShape)
def get_task(call: Call, id: int) -> Task:
    """Read how a task stands, and its result."""
    return get_object_or_404(tasks.tasks_of(call.member), pk=id)

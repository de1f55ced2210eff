"""What the forms of the adjudicator's and the lead's pages share."""

from annotation.models import Project


def comparable_fields(project: Project) -> list[tuple[str, str]]:
    fields = project.scheme.fields.values()
    return [(field.name, field.label) for field in fields if field.asked and field.voted]

"""Where a request stops doing its own work, and hands it to the worker."""

from annotation.models import Item, Judgment, Member, Project

# So many items or judgments take a fraction of a second, which is less than waiting for a job.
SMALL = 10_000


def is_small(project: Project, ease: int = 1) -> bool:
    """Work that is `ease` times lighter than the usual allows so many times more."""
    items = Item.objects.filter(document__project=project)
    judgments = Judgment.objects.filter(batch__member__project=project)
    most = ease * SMALL
    return not (judgments[most:].exists() or items[most:].exists())


def has_little_work(member: Member) -> bool:
    return not Judgment.objects.by(member)[SMALL:].exists()

"""Forget who someone is, and keep their labels. See docs/guides/administrator/accounts.md."""

from itertools import count

from django.db import transaction

from accounts import activation
from accounts.models import User
from annotation.crowd import standing
from annotation.items import changes
from annotation.models import ExportFile, Member, Project, Worker
from annotation.projects import members
from common.errors import Refused


@transaction.atomic
def anonymise_account(user: User) -> None:
    """Give the person a pseudonym in each of their projects, and delete the account."""
    activation.deactivate(user)
    for member in user.memberships.order_by("project"):
        _anonymise(member)
    user.delete()  # with the invitations that it accepted, which name the person


@transaction.atomic
def anonymise_member(member: Member) -> str:
    """For someone known to this project alone: a worker, or a name. Returns their new name."""
    changes.lock_project(member.project_id)
    member.refresh_from_db()
    if member.kind != Member.Kind.PERSON:
        raise Refused(f"{member.name} is no person.")
    if member.user and not member.user.is_guest:
        raise Refused(f"{member.name} has an account, which only the administrator can anonymise.")
    name = _anonymise(member)
    if member.user:
        member.user.delete()
    return name


def _anonymise(member: Member) -> str:
    project = member.project
    changes.lock_project(project.pk)
    if member.is_worker:
        name = member.name  # only a number, by which the lead knows their work
        standing.finish(member.worker)
        # No study link takes an id in brackets, so nobody can come in under this one.
        Worker.objects.filter(member=member).update(external_id=f"[anonymised {member.pk}]")
    else:
        name = _pseudonym(project)
        members.withdraw(member)
        Member.objects.filter(pk=member.pk).update(name=name)
        _rename_in_imports(project, member.name, name)
        # The dashboard is computed again, and shows nothing with the old name meanwhile.
        project.snapshots.all().delete()
        changes.announce(project.pk, project.documents.none())
    project.prepared.all().delete()
    ExportFile.objects.filter(requested_by__project=project).delete()
    return name


def _pseudonym(project: Project) -> str:
    taken = set(project.members.values_list("name", flat=True))
    return next(name for number in count(1) if (name := f"anonymous-{number}") not in taken)


def _rename_in_imports(project: Project, old: str, new: str) -> None:
    for upload in project.imports.all():
        if old in (names := upload.summary.get("annotators", ())):
            upload.summary["annotators"] = sorted(new if name == old else name for name in names)
            upload.save(update_fields=["summary"])

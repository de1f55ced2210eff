"""Invite people to a project and give them roles."""

from collections.abc import Collection
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from accounts import invitations
from accounts.models import Invitation, User
from annotation.models import Batch, Member, Project, Role
from annotation.work import batches, finality, sightings, stages
from common import lookups
from common.errors import Refused
from common.translation import stored, tr

OWN_PLACE = """
    annotation_member member JOIN annotation_project project ON project.id = member.project_id
    WHERE member.user_id = %s AND project.slug = %s AND project.is_live
"""


def listed(project: Project) -> QuerySet[Member]:
    """The team, without the crowd."""
    team = project.members.filter(is_worker=False)
    return team.exclude(state=Member.State.IMPORTING).order_by("name")


def find(user: User, slug: str) -> Member | None:
    """The user's place in a project's team. The administrator joins as a lead on entering."""
    found = lookups.first((Member, Project), OWN_PLACE, [user.pk, slug])
    if not found or found[0].state == Member.State.REMOVED:
        return _admit_administrator(user, slug) if user.is_superuser else None
    member: Member = found[0]
    member.project = found[1]
    return None if member.is_worker else member


def start_page(member: Member) -> str:
    """The path of the page on which the member's work begins."""
    page = "dashboard" if member.is_lead else "work" if member.is_annotator else "queue"
    return reverse(page, args=[member.project.slug])


@transaction.atomic
def invite(
    project: Project, name: str, roles: Collection[str], email: str = ""
) -> tuple[Member, str]:
    """Add a member, and return the path of the link by which they join, unless it is mailed."""
    try:
        member = project.members.create(name=name, **_role_flags(roles))
    except IntegrityError as error:
        raise Refused(f"This project already has someone called {name}.") from error
    return member, issue_link(member, email)


@transaction.atomic
def issue_link(member: Member, email: str = "") -> str:
    """A new link for a member with no account, such as an imported name. It voids the old one."""
    if not _invitable().filter(pk=member.pk).exists():
        raise Refused(f"{member.name} needs no invitation.")
    if member.invitation:
        member.invitation.delete()
    roles = " and ".join(member.roles)
    purpose = stored(
        "Join “%(project)s” as %(name)s (%(roles)s).",
        project=member.project.name[:100],
        name=member.name,
        roles=roles,
    )
    member.invitation, path = invitations.issue(purpose)
    member.save(update_fields=["invitation"])
    if email:
        invitations.send(member.invitation, email)
        return ""
    return path


def admit_as_lead(project: Project, user: User) -> Member:
    """The user's place in the project. A new one is a lead's, under a name that is free."""
    taken = set(project.members.values_list("name", flat=True))
    names = (f"{user.username} {number}" if number > 1 else user.username for number in count(1))
    defaults = {"name": next(name for name in names if name not in taken), "is_lead": True}
    return project.members.get_or_create(user=user, defaults=defaults)[0]


@transaction.atomic
def set_roles(member: Member, roles: Collection[str]) -> None:
    if Role.LEAD not in roles:
        _keep_a_lead(member)
    flags = _role_flags(roles)
    before = Member.objects.get(pk=member.pk)
    sightings.before_changing(before, stages.open_to(before))
    finality.before_hiding(before)
    Member.objects.filter(pk=member.pk).update(**flags)
    if not flags["is_annotator"]:
        _release_batches(member)


@transaction.atomic
def set_state(member: Member, state: Member.State) -> None:
    """Pause, remove or bring back a member. What they have submitted counts in any case."""
    if state == Member.State.REMOVED:
        _keep_a_lead(member)
        withdraw(member)
    else:
        Member.objects.filter(pk=member.pk).update(state=state)


@transaction.atomic
def withdraw(member: Member) -> None:
    """Remove a member, even the last lead: the administrator can always name another."""
    _release_batches(member)
    member.assignments.all().delete()
    Invitation.objects.filter(pk=member.invitation_id or 0).delete()
    Member.objects.filter(pk=member.pk).update(state=Member.State.REMOVED)


def lift_blindness(lead: Member) -> None:
    """Let a lead who annotates see all labels. It is recorded, and cannot be taken back."""
    still_blind = Member.objects.filter(pk=lead.pk, is_lead=True, blindness_lifted_at=None)
    still_blind.update(blindness_lifted_at=timezone.now())


@receiver(invitations.accepted)
def _link_account(invitation: Invitation, user: User, **kwargs: Any) -> str | None:
    member = Member.objects.filter(invitation=invitation).first()
    if member is None:
        return None
    if not member.project.is_live:
        raise Refused(tr("This project has been deleted."))
    if user.memberships.filter(project=member.project_id).exists():
        raise Refused(
            tr(
                "You are already in this project. This link is for %(name)s: pass it on, or sign "
                "out before you open it.",
                name=member.name,
            )
        )
    if not _invitable().filter(pk=member.pk).update(user=user, invitation=None):
        raise Refused(tr("This link is no longer valid."))
    return start_page(member)


def _invitable() -> QuerySet[Member]:
    """A link fills an empty place. It never leads to an account, nor to the place of one."""
    people = Member.objects.filter(user=None, kind=Member.Kind.PERSON, is_worker=False)
    return people.exclude(state=Member.State.REMOVED)


def _admit_administrator(user: User, slug: str) -> Member | None:
    """Even after a removal, or a project that lost its last lead could never get another."""
    project = Project.objects.filter(slug=slug, is_live=True).first()
    if project is None:
        return None
    removed = project.members.filter(user=user, state=Member.State.REMOVED)
    removed.update(state=Member.State.ACTIVE, is_lead=True)
    return admit_as_lead(project, user)


def _role_flags(roles: Collection[str]) -> dict[str, bool]:
    if not roles:
        raise Refused("Choose at least one role.")
    return {f"is_{role}": role in roles for role in Role.values}


def _keep_a_lead(leaving: Member) -> None:
    leads = leaving.project.members.filter(is_lead=True, user__is_active=True)
    others = leads.exclude(pk=leaving.pk).exclude(state=Member.State.REMOVED)
    if leaving.is_lead and not others.exists():
        raise Refused("A project needs a lead. Make someone else a lead first.")


def _release_batches(member: Member) -> None:
    for batch in member.batches.filter(state=Batch.State.OPEN):
        batches.release(batch)

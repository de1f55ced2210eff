from django.shortcuts import get_object_or_404

from annotation.models import Member, Role
from annotation.projects import members, reclaiming
from clausewise import anonymising
from clausewise.api.operations import Call, operation
from clausewise.api.resources.members import MemberShape


@operation(Role.LEAD, reply=MemberShape)
def reclaim_member(call: Call, id: int) -> Member:
    """Go on under a name that has no account, as after opening an archive."""
    former = get_object_or_404(members.listed(call.project), pk=id)
    if former != call.member:
        reclaiming.reclaim(call.member, former)
    return call.project.members.get(pk=id)


@operation(Role.LEAD, reply=MemberShape)
def anonymise_member(call: Call, id: int) -> Member:
    """Give a pseudonym to a worker, or to a name without an account. It cannot be undone."""
    anonymising.anonymise_member(get_object_or_404(call.project.members, pk=id))
    return call.project.members.get(pk=id)


@operation(Role.LEAD, reply=MemberShape)
def lift_blindness(call: Call) -> Member:
    """See all labels although you annotate too. It is recorded, and cannot be taken back."""
    members.lift_blindness(call.member)
    return call.project.members.get(pk=call.member.pk)

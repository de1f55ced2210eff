from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.http import public_url
from annotation.forms.people import SET_BY_LEADS
from annotation.models import Member, Role
from annotation.projects import members
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape

STATES = [state.value for state in SET_BY_LEADS]


def roles_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ChoiceField(Role.values), min_length=1, max_length=len(Role), **options
    )


class MemberShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    kind = serializers.ChoiceField(Member.Kind.values)
    state = serializers.ChoiceField(STATES)
    roles = roles_field()
    account = serializers.CharField(source="user.username", allow_null=True)
    blindness_lifted_at = serializers.DateTimeField(allow_null=True)


class InvitationShape(Shape):
    member = MemberShape()
    link = serializers.CharField(
        allow_null=True, help_text="It works once, and is shown only now. Null if it is mailed."
    )


class MailShape(Shape):
    email = serializers.EmailField(
        max_length=254, required=False, help_text="Mails the link, if the server sends mail."
    )


class NewMemberShape(MailShape):
    name = serializers.CharField(max_length=150)
    roles = roles_field()


class MemberChangeShape(Shape):
    roles = roles_field(required=False)
    state = serializers.ChoiceField(STATES, required=False)


class MemberQuery(PageQuery):
    name = serializers.CharField(required=False)
    kind = serializers.ChoiceField(Member.Kind.values, required=False)
    state = serializers.ChoiceField(STATES, required=False)


@operation(Role.LEAD, query=MemberQuery, reply=MemberShape)
def list_members(call: Call) -> QuerySet[Member]:
    """List a project’s people and models."""
    return members.listed(call.project).filter(**call.data).select_related("user")


@operation(Role.LEAD, body=NewMemberShape, reply=InvitationShape, status=201)
def invite_member(call: Call) -> dict[str, Any]:
    """Add a member, and get the link by which they join."""
    return _invitation(call, *members.invite(call.project, **call.data))


@operation(Role.LEAD, reply=MemberShape)
def get_member(call: Call, id: int) -> Member:
    """Read one member."""
    return _colleague(call, id)


@operation(Role.LEAD, body=MemberChangeShape, reply=MemberShape)
@transaction.atomic
def update_member(call: Call, id: int) -> Member:
    """Change a member’s roles, or pause, remove or bring them back."""
    if "roles" in call.data:
        members.set_roles(_colleague(call, id), call.data["roles"])
    if "state" in call.data:
        members.set_state(_colleague(call, id), Member.State(call.data["state"]))
    return _colleague(call, id)


@operation(Role.LEAD, body=MailShape, reply=InvitationShape, status=201)
def renew_invitation(call: Call, id: int) -> dict[str, Any]:
    """Make a new link for a member with no account, and void the old one."""
    member = _colleague(call, id)
    return _invitation(call, member, members.issue_link(member, **call.data))


def _invitation(call: Call, member: Member, path: str) -> dict[str, Any]:
    return {"member": member, "link": public_url(call.request, path) if path else None}


def _colleague(call: Call, id: int) -> Member:
    return get_object_or_404(members.listed(call.project), pk=id)

"""Conditions on passages as SQL. Every new batch asks several, and Django is slow to build them."""

from django.db.models import BooleanField, F, Func, Q

from annotation.models import Member


def where(sql: str, member: Member, passage: str = "pk") -> Q:
    """In `sql`, {member} is the member's id and {passage} the column of that name."""
    template = sql.format(passage="%(expressions)s", member=int(member.pk))
    return Q(Func(F(passage), template=template, output_field=BooleanField()))

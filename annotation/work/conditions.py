"""Conditions on passages as SQL. Every new batch asks several, and Django is slow to build them."""

from django.db.models import BooleanField, F, Func, Q

from annotation.models import Member

# Asked passage by passage, so that a query for the first few need not list all they had.
NOT_HAD = """NOT EXISTS (
    SELECT 1 FROM annotation_batch had
    WHERE had.passage_id = {passage} AND had.member_id = {member} AND had.state <> 'released'
)"""


def where(sql: str, member: Member, passage: str = "pk") -> Q:
    """In `sql`, {member} is the member's id and {passage} the column of that name."""
    template = sql.format(passage="%(expressions)s", member=int(member.pk))
    return Q(Func(F(passage), template=template, output_field=BooleanField()))

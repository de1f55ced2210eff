from django.utils import timezone

from accounts.models import User
from annotation.models import Member, Project
from common import lookups

SOURCE = """
    annotation_member member JOIN annotation_project project ON project.id = member.project_id
    JOIN accounts_user "user" ON "user".id = member.user_id WHERE member.id = %s
"""


def cells(found):
    values = [getattr(found, field.attname) for field in found._meta.concrete_fields]
    return [(type(value), value) for value in values]


def test_objects_come_as_django_would_give_them(team):
    Member.objects.filter(pk=team.ann.pk).update(passed_training_at=timezone.now())
    Project.objects.update(genre_overlaps={"news": 3})
    ann = Member.objects.get(pk=team.ann.pk)
    found = lookups.first((Member, Project, User), SOURCE, [ann.pk])
    assert [*map(cells, found)] == [*map(cells, [ann, ann.project, ann.user])]
    assert lookups.first((Member,), SOURCE, [0]) == []

"""Let a worker in, with an account that has no password and belongs to one study."""

import uuid

from django.db import IntegrityError, transaction
from django.db.models import F, Q

from accounts.models import User
from annotation.errors import Refused
from annotation.models import Crowd, Worker


def admit(crowd: Crowd, external_id: str) -> Worker:
    """Give someone who has just consented one of the study's places."""
    has_room = Q(max_workers=None) | Q(admitted__lt=F("max_workers"))
    place = Crowd.objects.filter(has_room, pk=crowd.pk, is_open=True)
    try:
        with transaction.atomic():
            if not place.update(admitted=F("admitted") + 1):
                raise Refused("This study takes no more participants.")
            number = Crowd.objects.values_list("admitted", flat=True).get(pk=crowd.pk)
            member = crowd.project.members.create(
                name=f"worker-{number}",
                user=User.objects.create_user(f"guest-{uuid.uuid4().hex}", is_guest=True),
                is_annotator=True,
                is_worker=True,
            )
            return crowd.workers.create(member=member, external_id=external_id)
    except IntegrityError as error:
        raise Refused("Someone has already begun this study with this id.") from error

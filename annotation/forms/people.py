from typing import Any

from django import forms
from django.conf import settings

from annotation.forms import PlainForm
from annotation.models import Member, Role

# A worker is stopped on the crowd's page, which also sets their judgments aside.
SET_BY_LEADS = (Member.State.ACTIVE, Member.State.PAUSED, Member.State.REMOVED)


class RolesForm(PlainForm):
    roles = forms.MultipleChoiceField(
        choices=Role.choices, widget=forms.CheckboxSelectMultiple, initial=[Role.ANNOTATOR]
    )


class StateForm(PlainForm):
    state = forms.ChoiceField(choices=[(state.value, state.label) for state in SET_BY_LEADS])


class MailForm(PlainForm):
    email = forms.EmailField(
        label="E-mail address",
        max_length=254,
        required=False,
        help_text="Without one, you get the link to pass on yourself.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_MAIL:
            del self.fields["email"]


class InviteForm(MailForm, RolesForm):
    name = forms.CharField(max_length=150, help_text="As it will appear in reports.")

    field_order = ["name", "email", "roles"]

from django import forms

from annotation.forms import PlainForm
from annotation.schemes.kinds.text import MAX_LENGTH


class TrainingForm(PlainForm):
    is_on = forms.BooleanField(required=False, label="Annotators must pass training first")
    pass_mark = forms.IntegerField(min_value=0, max_value=100, label="Pass mark, in percent")


class AnswerForm(PlainForm):
    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    values = forms.JSONField()
    reason = forms.CharField(max_length=MAX_LENGTH)

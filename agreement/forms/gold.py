from django import forms

from agreement.estimates import Method
from annotation.forms import PlainForm


class MethodForm(PlainForm):
    method = forms.TypedChoiceField(choices=Method.choices, coerce=Method)
    replace_imported = forms.BooleanField(required=False)
    threshold = forms.FloatField(required=False, min_value=0, max_value=1)


class TaskForm(PlainForm):
    task = forms.IntegerField(required=False)

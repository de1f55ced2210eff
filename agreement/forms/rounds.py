from typing import Any

from django import forms

from agreement.forms import comparable_fields
from annotation.forms import PlainForm
from annotation.forms.texts import ManyFilesField
from annotation.models import Project, Round


class TieBreakForm(PlainForm):
    is_on = forms.BooleanField(required=False, label="Send ties to a third annotator")
    deciding = forms.MultipleChoiceField(
        required=False, label="When the two differ in", widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, project: Project, data: Any) -> None:
        round, scheme = project.round(Round.Kind.TIE_BREAK), project.scheme
        initial = {"is_on": round.is_on, "deciding": round.fields or [scheme.headline.name]}
        super().__init__(data, initial=initial)
        self.offer("deciding", comparable_fields(project))


class RepeatForm(PlainForm):
    wait_days = forms.IntegerField(
        min_value=0,
        max_value=3650,
        label="Days to wait",
        help_text="Between someone’s first pass over a passage and their second.",
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data, initial={"wait_days": project.round(Round.Kind.REPEAT).wait_days})
        self.fields["documents"] = forms.ModelMultipleChoiceField(
            project.documents.in_corpus(), required=False
        )


class ModelLabelsForm(PlainForm):
    name = forms.CharField(max_length=150, label="Name of the model")
    table = ManyFilesField(label="Its labels")

from typing import Any

from django import forms

from annotation import exporting
from annotation.exporting import antecedents
from annotation.forms import PlainForm
from annotation.schemes import Scheme

CONTENTS = [
    ("judgments", "Judgments: each annotator’s labels"),
    ("gold", "Gold: the accepted labels"),
    ("distributions", "Distributions: the votes for each label"),
]


class ExportForm(PlainForm):
    content = forms.ChoiceField(
        label="What",
        widget=forms.RadioSelect,
        initial="judgments",
        choices=CONTENTS,
    )
    format = forms.ChoiceField()
    layout = forms.ChoiceField(
        label="Layout of a table",
        initial="long",
        choices=[
            ("long", "Long: a row for each judgment"),
            ("wide", "Wide: annotators and gold side by side"),
        ],
    )
    anonymous = forms.BooleanField(label="Replace people’s names with codes", required=False)

    def __init__(self, data: Any, scheme: Scheme) -> None:
        super().__init__(data)
        if antecedents.is_offered(scheme):
            more = ("antecedents", "Antecedents: those of each anaphor, with their confidence")
            self.offer("content", [*CONTENTS, more])
        obstacles = {
            name: exporting.obstacle(writer, scheme) for name, writer in exporting.FORMATS.items()
        }
        self.fields["format"] = forms.ChoiceField(
            choices=[
                (name, exporting.FORMATS[name].title) for name in obstacles if not obstacles[name]
            ],
            help_text=" ".join(filter(None, obstacles.values())),
        )

import re
from typing import Any

from django import forms

from annotation.anaphors.matching import WORD
from annotation.forms import PlainForm
from annotation.schemes.anaphors import MAX_CAP, Anaphors


class SoughtForm(PlainForm):
    """What to look for. With no parameters, it is what the scheme says."""

    noun = forms.MultipleChoiceField(required=False)
    own = forms.CharField(
        required=False, max_length=1000, label="Other nouns", help_text="Separated by spaces."
    )
    cap = forms.IntegerField(min_value=1, max_value=MAX_CAP, label="At most, for each noun")

    def __init__(self, sought: Anaphors, data: Any) -> None:
        super().__init__(data if "cap" in data else {"noun": sought.nouns, "cap": sought.cap})
        others = tuple(noun for noun in sought.nouns if not sought.category_of(noun))
        self.categories = [*sought.categories, *([("other", others)] if others else [])]
        self.offer("noun", [(noun, noun) for _, nouns in self.categories for noun in nouns])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        own = re.findall(WORD, data.get("own", "").lower())
        data["nouns"] = list(dict.fromkeys([*data.get("noun", ()), *own]))
        if not data["nouns"] and not self.errors:
            raise forms.ValidationError("Choose at least one noun.")
        return data


class DecisionForm(PlainForm):
    """`shown` is one field for all its keys, since a request may hold only a thousand."""

    shown = forms.CharField(required=False)
    keep = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    rest = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["keep"] = set(data.get("keep") or ())
        data["drop"] = set(data.get("shown", "").split()) - data["keep"]
        return data

from collections.abc import Sequence
from copy import copy

from django import forms

from annotation.crowd import roster, terms, trust
from annotation.forms import PlainForm
from annotation.models import Crowd

ARRIVAL = ["consent", "completion_code", "completion_url", "id_parameter"]
AMOUNT = ["max_workers", "items_per_worker", "price_per_judgment", "abandoned_after_minutes"]
QUALITY = ["quiz_size", "question_share", "min_trust", "min_seconds"]


class TermsForm(forms.ModelForm):  # type: ignore[type-arg]
    """Terms that would stop workers are valid once `stop` names just those workers."""

    stopping: Sequence[roster.Record] = ()

    completion_url = forms.URLField(
        required=False,
        max_length=500,
        assume_scheme="https",
        label="Or redirect to",
        help_text="Such as the completion address that Prolific gives you.",
    )

    class Meta:
        model = Crowd
        fields = [*ARRIVAL, *AMOUNT, *QUALITY]
        labels = {
            "consent": "Consent text",
            "id_parameter": "Name of the worker’s id in the link",
            "max_workers": "Maximum number of workers",
            "abandoned_after_minutes": "Minutes until an idle batch is reassigned",
            "quiz_size": "Questions in the quiz",
            "question_share": "Hidden gold questions, %",
            "min_trust": "Minimum trust",
            "min_seconds": "Minimum seconds per judgment",
        }
        help_texts = {
            "consent": "In Markdown. Add who you are and how to reach you.",
            "max_workers": "Empty for no limit. Stopped workers count.",
            "items_per_worker": "Gold questions count. Empty for no limit.",
            "price_per_judgment": "In your currency. Only used for sums.",
            "abandoned_after_minutes": "An untouched batch then goes to another worker.",
            "quiz_size": "They come before any work.",
            "question_share": "Of the batches after the quiz.",
            "min_trust": "Share of gold questions right, 0 to 1. Clearly lower stops a worker.",
            "min_seconds": "A faster judgment is flagged.",
        }
        widgets = {"consent": forms.Textarea({"rows": 11})}

    def arrival(self) -> list[forms.BoundField]:
        return [self[name] for name in ARRIVAL]

    def amount(self) -> list[forms.BoundField]:
        return [self[name] for name in AMOUNT]

    def quality(self) -> list[forms.BoundField]:
        return [self[name] for name in QUALITY]

    def clean_items_per_worker(self) -> int | None:
        quota: int | None = self.cleaned_data["items_per_worker"]
        if quota == 0:
            raise forms.ValidationError("Give at least 1, or leave it empty for no limit.")
        return quota

    def clean_completion_url(self) -> str:
        url: str = self.cleaned_data["completion_url"]
        if url and not url.lower().startswith(("http://", "https://")):
            raise forms.ValidationError("The address must begin with https:// or http://.")
        return url

    def clean(self) -> None:
        super().clean()
        quota, quiz = self.cleaned_data.get("items_per_worker"), self.cleaned_data.get("quiz_size")
        if quota and quiz and quota <= quiz:
            self.add_error("items_per_worker", "The quiz alone would use these up.")
        if not self.errors and self.instance.pk and terms.SCORING.intersection(self.changed_data):
            self._ask_before_stopping()

    @property
    def stopping_ids(self) -> str:
        return " ".join(map(str, sorted(record.worker.member_id for record in self.stopping)))

    def _ask_before_stopping(self) -> None:
        tried = copy(self.instance)
        for name in terms.SCORING:
            setattr(tried, name, self.cleaned_data[name])
        failing = set(trust.would_stop(tried))
        self.stopping = [each for each in roster.records(tried) if each.worker in failing]
        if self.stopping and self.data.get("stop") != self.stopping_ids:
            self.add_error(None, "These settings would stop workers.")


class DrawForm(PlainForm):
    count = forms.IntegerField(min_value=1, max_value=500, label="Number of questions")


class IdsField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isascii() and value.isdigit() and len(value) < 19


class TicksForm(PlainForm):
    """One page of passages, and those of them that are ticked."""

    shown = IdsField(coerce=int, required=False)
    ticked = IdsField(coerce=int, required=False)

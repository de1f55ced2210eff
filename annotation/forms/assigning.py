from collections.abc import Iterable
from typing import Any

from django import forms

from annotation.forms import PlainForm
from annotation.models import Assignment, Member, Project
from annotation.work import assignment


class AssignmentSettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Project
        fields = [
            *("is_paused", "assigns_automatically", "informative_first", "overlap"),
            *("sample_share", "sample_seed", "abandoned_after_days"),
        ]
        labels = {
            "is_paused": "Pause the project",
            "assigns_automatically": "Hand out unassigned passages automatically",
            "informative_first": "Hand out the most informative passages first",
            "sample_share": "Percentage of passages that get the overlap",
            "sample_seed": "Random seed for drawing the passages that get the overlap",
            "abandoned_after_days": "Days until an untouched batch is offered to others",
        }
        help_texts = {
            "assigns_automatically": "Annotators are paired with each other equally often.",
            "overlap": "How many annotators label each item.",
            "informative_first": "Those that the learner is least sure of.",
            "sample_share": "Drawn in each genre. The rest is labelled once.",
        }


class AssigneesForm(PlainForm):
    people = forms.MultipleChoiceField(
        required=False,
        label="Only for",
        help_text="With nobody ticked, it is open to all.",
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(
        self, project: Project, data: Any, present: Iterable[Assignment] = (), **options: Any
    ) -> None:
        super().__init__(data, initial={"people": [each.member_id for each in present]}, **options)
        self.annotators = {str(member.pk): member for member in assignment.annotators(project)}
        self.offer("people", [(pk, member.name) for pk, member in self.annotators.items()])

    def clean_people(self) -> list[Member]:
        return [self.annotators[pk] for pk in self.cleaned_data["people"]]


class GenreForm(AssigneesForm):
    genre = forms.CharField(widget=forms.HiddenInput, strip=False)
    overlap = forms.IntegerField(required=False, min_value=1, max_value=50)

    @classmethod
    def of(cls, project: Project, genre: str, data: Any) -> "GenreForm":
        present = Assignment.objects.filter(member__project=project, genre=genre)
        form = cls(project, data, present, auto_id=False)
        form.initial.update(genre=genre, overlap=project.genre_overlaps.get(genre))
        return form

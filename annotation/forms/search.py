from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from annotation import schemes
from annotation.forms import Choices, PlainForm, genre_choices, stage_choices
from annotation.models import Judgment, Member
from annotation.projects import members
from annotation.review.search import Agreement, Label, Search
from common.errors import Refused
from common.translation import tr

ABOUT_OTHERS = ("annotator", "other", "agreement")
MAX_LABELS = 3


class LongSelect(forms.Select):
    """Django renders a template for each option, which for thousands takes most of a second."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = str(value or "")
        rows = [
            f'<option value="{key}"{" selected" * (key == chosen)}>{escape(str(text))}</option>'
            for key, text in ((escape(str(key)), text) for key, text in self.choices)
        ]
        options = SafeString("".join(rows))
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


class SearchForm(PlainForm):
    """Its fields are the parameters of a shareable address. See docs/reference/searching.md."""

    q = forms.CharField(label=gettext_lazy("Words"), required=False, max_length=200)
    stage = forms.TypedChoiceField(
        label=gettext_lazy("Stage"), required=False, coerce=int, empty_value=None
    )
    field = forms.ChoiceField(label=gettext_lazy("Field"), required=False)
    annotator = forms.ChoiceField(required=False)
    gave = forms.ChoiceField(label=gettext_lazy("Label"), required=False)
    other = forms.ChoiceField(label="Another gave", required=False)
    agreement = forms.ChoiceField(required=False, choices=[("", "any"), *Agreement.choices])
    genre = forms.ChoiceField(label=gettext_lazy("Genre"), required=False)
    document = forms.TypedChoiceField(
        label=gettext_lazy("Document"),
        required=False,
        coerce=int,
        empty_value=None,
        widget=LongSelect,
    )
    flagged = forms.BooleanField(label=gettext_lazy("Flagged"), required=False)
    oddity = forms.ChoiceField(
        required=False, choices=Judgment.Oddity.choices, widget=forms.HiddenInput
    )
    label = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def __init__(self, reader: Member, data: Any) -> None:
        super().__init__(data)
        project = reader.project
        self.reader, self.scheme = reader, project.scheme
        fields = {name: field for name, field in self.scheme.fields.items() if field.categorical}
        self.subject = fields.get(data.get("field"), self.scheme.headline)
        people = members.listed(project) if reader.reviews else [reader]
        self.people = {str(member.pk): member for member in people}
        self.offer(
            "field", [("", tr("any field")), *((name, f.label) for name, f in fields.items())]
        )
        self.offer("annotator", [("", "anyone"), *((pk, m.name) for pk, m in self.people.items())])
        self.offer("gave", self._categories(data.get("gave", "")))
        self.offer("other", self._categories(data.get("other", "")))
        self.offer("stage", stage_choices(project))
        if not project.scheme.stages:
            del self.fields["stage"]
        self.offer("genre", genre_choices(project))
        documents = project.documents.in_corpus().order_by("pk").values_list("pk", "name")
        self.offer("document", [("", tr("all documents")), *documents])
        if not reader.reviews:
            for name in ABOUT_OTHERS:
                del self.fields[name]

    def search(self) -> Search:
        if not self.reader.reviews and any(map(self.data.get, ABOUT_OTHERS)):
            raise Refused(
                tr("This link asks about other people’s labels. You can search your own.")
            )
        data = self.checked()
        annotator = self.people.get(data.get("annotator", ""))
        asked = [Label(annotator, data["gave"]), Label(None, data.get("other", ""))]
        return Search(
            self.reader,
            words=data["q"],
            field=self.scheme.fields.get(data["field"]),
            labels=self._linked(data["label"] or []) + [each for each in asked if each.category],
            agreement=data.get("agreement", ""),
            annotator=annotator,
            stage=data.get("stage"),
            **{name: data[name] for name in ("genre", "document", "flagged", "oddity")},
        )

    def _linked(self, texts: list[str]) -> list[Label]:
        """The labels of a dashboard link, each written MEMBER:CATEGORY."""
        if len(texts) > MAX_LABELS:
            raise Refused(
                tr("A link can name at most %(max_labels)s labels.", max_labels=MAX_LABELS)
            )
        pairs = [text.partition(":")[::2] for text in texts]
        if not all(pk in self.people and self._is_category(name) for pk, name in pairs):
            raise Refused(tr("This link names a label or person that is not here."))
        return [Label(self.people[pk], name) for pk, name in pairs]

    def _categories(self, chosen: str) -> Choices:
        """The declared ones, and the set of several values that a link may ask for."""
        names = self.subject.categories()
        if chosen not in names and self._is_category(chosen):
            names = [*names, chosen]
        return [
            ("", tr("any label")),
            *((name, self.subject.show_category(name)) for name in names),
        ]

    def _is_category(self, name: str) -> bool:
        try:
            return self.subject.category({self.subject.name: self.subject.value_of(name)}) == name
        except schemes.InvalidValue:
            return False

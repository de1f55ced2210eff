"""Let a page's form check a request too, so that pages and scripts meet one set of rules."""

from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from rest_framework import serializers

from clausewise.api.parsing import Shape, an_id


class FormShape(Shape):
    # The fields of `form`, and any that the subclass declares. It checks types, and describes
    # the keys in the OpenAPI schema. The rules are the form's: see `checked` and `changed`.

    form: ClassVar[type[forms.Form] | type["forms.ModelForm[Any]"]]
    # For a PATCH, in which a key that is left out keeps its value.
    is_change: ClassVar[bool] = False

    def get_fields(self) -> dict[str, Any]:
        derived = {name: _field(each) for name, each in self.form.base_fields.items()}
        fields = derived | super().get_fields()
        for field in fields.values():
            field.required = field.required and not self.is_change
        return fields


def _field(field: forms.Field) -> Any:
    words = ". ".join(str(each) for each in (field.label, field.help_text) if each)
    options: dict[str, Any] = {"required": field.required, "help_text": words or None}
    match field:
        case forms.BooleanField():
            return serializers.BooleanField(**options)
        case forms.IntegerField():
            is_whole = not isinstance(field, forms.FloatField | forms.DecimalField)
            kind: Any = serializers.IntegerField if is_whole else serializers.FloatField
            limits = {name: getattr(field, name) for name in ("min_value", "max_value")}
            return kind(allow_null=not field.required, **limits, **options)
        case forms.MultipleChoiceField():
            return serializers.ListField(child=serializers.CharField(), **options)
        case forms.ChoiceField() if not isinstance(field, forms.ModelChoiceField) and field.choices:
            return serializers.ChoiceField([str(key) for key, _ in field.choices], **options)  # type: ignore[union-attr]
    options["max_length"] = getattr(field, "max_length", None)
    return serializers.CharField(allow_blank=not field.required, trim_whitespace=False, **options)


def ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=an_id(), **options)


def checked(form: forms.BaseForm) -> dict[str, Any]:
    """The cleaned data. What the form objects to is a 400, by key."""
    if not form.is_valid():
        by_key = {"" if key == NON_FIELD_ERRORS else key: [*m] for key, m in form.errors.items()}
        raise serializers.ValidationError(by_key)
    return form.cleaned_data


def current(form: forms.BaseForm) -> dict[str, Any]:
    """What the page would show in this form."""
    return {field.name: field.initial for field in form}


def filled(make: Callable[[Any], Any], data: dict[str, Any]) -> Any:
    """The form that `make` gives, as its page would send it after these entries were changed."""
    shown = make(None)
    if absent := sorted(data.keys() - shown.fields.keys()):
        complaint = f"It does not apply here. These do: {', '.join(shown.fields)}."
        raise serializers.ValidationError(dict.fromkeys(absent, complaint))
    return make({shown.add_prefix(key): value for key, value in (current(shown) | data).items()})


def changed(make: Callable[[Any], Any], data: dict[str, Any]) -> dict[str, Any]:
    """All of the form's cleaned data, with these entries changed."""
    return checked(filled(make, data))

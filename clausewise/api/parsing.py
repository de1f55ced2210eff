"""Read requests strictly, so that nothing further in meets what it cannot store."""

from collections.abc import Mapping
from itertools import islice
from typing import IO, Any

from django.conf import settings
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from common.text import storable
from corpora.formats import json_bodies
from corpora.segmenter import language

MOST_UNKNOWN_KEYS = 100


class StrictJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], *args: Any, **kwargs: Any) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise ParseError(f"A JSON body has at most {limit // 2**20} MB. Send it in parts.")
        return parse_json(body)


def parse_json(text: str | bytes) -> Any:
    try:
        data = json_bodies.parse(
            text.encode(errors="surrogatepass") if isinstance(text, str) else text
        )
    except ValueError as error:
        raise ParseError(str(error)) from error
    _check(data)
    return data


def _check(data: Any) -> None:
    if isinstance(data, str) and storable(data) != data:
        raise ParseError("A string holds NUL or half a surrogate pair, which cannot be stored.")
    if isinstance(data, dict | list):
        for part in [*data, *data.values()] if isinstance(data, dict) else data:
            _check(part)


class LanguageField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, **options)

    def to_internal_value(self, data: Any) -> str:
        try:
            return language.tag(super().to_internal_value(data))
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from error


class Shape(serializers.Serializer[Any]):
    # The keys of a request or a reply. An unknown one is refused, so that a typo is noticed.
    # (A docstring would be inherited, and describe every shape in the OpenAPI schema.)

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise serializers.ValidationError({"": ["Expected a JSON object."]})
        known = [name for name, field in self.fields.items() if not field.read_only]
        complaint = f"Unknown key. Known keys: {', '.join(known) or 'none'}."
        strangers = (key for key in data if key not in known)
        unknown: dict[str, Any] = dict.fromkeys(islice(strangers, MOST_UNKNOWN_KEYS), complaint)
        try:
            checked = super().to_internal_value(data)
        except serializers.ValidationError as error:
            raise serializers.ValidationError(unknown | dict(error.detail)) from error  # type: ignore[arg-type]
        if unknown:
            raise serializers.ValidationError(unknown)
        return checked


class NothingShape(Shape):
    # The reply when what the request was about is gone.
    detail = serializers.CharField(default="Done.")


def whole_number(least: int = 1, most: int = 2**31 - 1, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, **options)


def an_id(**options: Any) -> serializers.IntegerField:
    return whole_number(most=2**53 - 1, **options)


def values_field(**options: Any) -> serializers.DictField:
    return serializers.DictField(help_text="By the names of the scheme’s fields.", **options)

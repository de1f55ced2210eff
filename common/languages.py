"""Answer a request in its browser's language. A language is one .po file in `locale`.

There is no LocaleMiddleware: only the pages of annotators ask for this, and all else is English.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, wraps
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.utils import translation
from django.utils.translation import trans_real

from common.translation import ENGLISH, Reader, best, reader, term

if TYPE_CHECKING:
    from polib import POFile

FOLDER = Path(__file__).parent / "locale"
# The contexts of what scripts say, and of sentences that the database holds in English.
SCRIPT, STORED = "script", "stored"
# Plural rules look at the last two digits, so larger numbers go as those from 100 to 199.
COUNTS = range(200)

View = Callable[..., HttpResponseBase]


@cache
def files() -> dict[str, Path]:
    return {path.stem.lower().replace("_", "-"): path for path in FOLDER.glob("*.po")}


@contextmanager
def reading(request: HttpRequest) -> Iterator[None]:
    asked = trans_real.parse_accept_lang_header(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))
    wanted = tuple(code for code, weight in asked if weight)
    code = best(wanted, {ENGLISH, *files()}) or ENGLISH
    before = reader.set(Reader(wanted, _catalogue(code)))
    try:
        with nullcontext() if code == translation.get_language() else translation.override(code):
            yield
    finally:
        reader.reset(before)


def translated(view: View) -> View:
    """For a view outside the doors to projects and studies, which see to this themselves."""

    @wraps(view)
    def respond(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with reading(request):
            response = view(request, *args, **kwargs)
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return respond


def retold(sentence: str) -> str:
    """What `stored` made, in the reader's language. Anyone's own words stay as they are."""
    for pattern, words in _stored(translation.get_language()):
        if found := pattern.fullmatch(sentence):
            values = found.groupdict()
            for name in values.keys() & {"unit", "roles"}:
                values[name] = ", ".join(map(term, values[name].split(" and ")))
            return words % values
    return sentence


@cache
def for_scripts(code: str) -> dict[str, Any] | None:
    """For static/js/translation.js. The plural rule goes as a table, since no page may eval."""
    if code not in files():
        return None
    words = {
        entry.msgid: entry.msgstr or [form for _, form in sorted(entry.msgstr_plural.items())]
        for entry in _entries(code).translated_entries()
        if entry.msgctxt == SCRIPT
    }
    rule = _compiled(code).plural  # type: ignore[attr-defined]
    return {"words": words, "forms": "".join(str(rule(count)) for count in COUNTS)}


@cache
def _stored(code: str) -> list[tuple[re.Pattern[str], str]]:
    entries = _entries(code).translated_entries() if code in files() else []
    return [
        (re.compile(re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.+?)", re.escape(each.msgid))), each.msgstr)
        for each in entries
        if each.msgctxt == STORED
    ]


@cache
def _catalogue(code: str) -> trans_real.DjangoTranslation:
    """Django's own, with ours laid over it in memory, so that no .mo file has to be built."""
    catalogue = trans_real.translation(code)
    if code in files():
        catalogue.merge(_compiled(code))
    return catalogue


def _compiled(code: str) -> GNUTranslations:
    return GNUTranslations(BytesIO(_entries(code).to_binary()))


@cache
def _entries(code: str) -> "POFile":
    import polib  # an English server never needs it

    return polib.pofile(files()[code].read_text(encoding="utf-8"))

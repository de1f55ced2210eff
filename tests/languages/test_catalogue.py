"""The .po files are whole, and nothing that an annotator reads has been left out of them."""

import ast
import re
from collections import Counter

import polib
import pytest
from django.template import engines
from django.template.base import TextNode

from common import languages
from tests.languages.catalogue import ROOT, begun, messages, updated

FILES = sorted(languages.files().values())
NO_WORDS = {"Clausewise", "Enter", "Esc", "Tab", "XXXX"}
# Templates that only a lead or adjudicator gets, though they lie among the others.
OF_REVIEWERS = "lead questions setup worker workers accounts chips manage"
# What a page of annotators says to a lead or adjudicator alone, who get it in English.
TO_REVIEWERS = {
    "annotation/guideline.html": "Edit judgment Send back older ones Imported with no version "
    "Counting judgments",
    "annotation/history.html": "Open for adjudication Rulings",
    "annotation/items.html": "all gave appear here once lead has unless you may still have to "
    "label them",
    "annotation/waiting.html": "This goes on if you leave the page The download starts by itself "
    "and can then go back",
}
REFUSING = """
    accounts/forms.py accounts/identities.py accounts/invitations.py accounts/openid.py
    accounts/throttle.py accounts/views/*.py annotation/outbox.py annotation/judgments/saving.py
    annotation/work/finality.py annotation/forms/search.py annotation/forms/workers.py
    annotation/views/labelling.py annotation/views/workers.py annotation/views/search.py
"""


def marks(text):
    """What a translation must keep: placeholders, tags, and what could end an attribute."""
    return Counter(re.findall(r'%\(\w+\)s|%%?|\{\d?\}|</?\w+[^>]*>|["<>]|^ | $', text))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_language_has_every_message_and_no_other(path):
    """`python -m tests.languages.catalogue` brings the file up to date."""
    file = polib.pofile(path)
    assert {(each.msgctxt, each.msgid) for each in file} == messages().keys()
    assert [each.msgid for each in updated(file) if not each.translated()] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_translation_keeps_its_placeholders_and_markup(path):
    file = polib.pofile(path)
    forms = int(re.search(r"nplurals=(\d)", file.metadata["Plural-Forms"])[1])
    for entry in file:
        given = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert len(given) == (forms if entry.msgid_plural else 1), entry.msgid
        assert all(marks(each) == marks(entry.msgid) for each in given), entry.msgid


def test_german_says_that_it_is_machine_translated():
    assert "Machine-translated" in polib.pofile(languages.files()["de"]).header


def test_a_new_file_has_the_plural_forms_of_its_language():
    entry = updated(begun("pl")).find("{0} link", msgctxt=languages.SCRIPT)
    assert list(entry.msgstr_plural) == [0, 1, 2, 3]


def bare_words(source):
    nodes = engines["django"].from_string(source).template.nodelist.get_nodes_by_type(TextNode)
    html = " ".join(node.s for node in nodes)
    spoken = re.findall(r'\b(?:aria-label|title|placeholder|alt|data-confirm)="([^"]*)"', html)
    return set(re.findall("[A-Za-z]{2,}", " ".join([re.sub("<[^>]*>|&\\w+;", " ", html), *spoken])))


def test_no_template_of_annotators_has_bare_words():
    assert bare_words('<a title="Go on">{% translate "Yes" %} or no</a>') == {
        "Go",
        "on",
        "or",
        "no",
    }
    folder, missed = ROOT / "templates", {}
    for path in folder.rglob("*.html"):
        name, source = path.relative_to(folder).as_posix(), path.read_text(encoding="utf-8")
        is_theirs = re.match(r"crowd/|accounts/|parts/.*_keys|\d", name)
        if "translate " in source or (is_theirs and path.stem not in OF_REVIEWERS.split()):
            body = re.sub(r"\{% block (?:width|body_class) %\}.*?\{% endblock %\}", "", source)
            if words := bare_words(body) - NO_WORDS - set(TO_REVIEWERS.get(name, "").split()):
                missed[name] = words
    assert missed == {}


def bare_sentences(script):
    """Strings that read as prose. Class names and selectors have no capital and no full stop."""
    code = re.sub(r"(?<![:\\])//.*", "", script)
    code = re.sub(r"/\*.*?\*/|\bplural\(.*?\)", "", code, flags=re.DOTALL)
    strings = re.findall(r'(\bt)?`([^`]*)`|"([^"\n]*)"', code)
    bare = (re.sub(r"\$\{.*?\}", "", a or b) for tag, a, b in strings if not tag)
    return [text for text in bare if re.search(r"^[A-Z][a-z]+:? [a-z“]|[a-z] [a-z]+[.?]$", text)]


def test_no_script_of_annotators_has_a_bare_sentence():
    assert bare_sentences('say(t`Go on.`, "Not saved", `${n} to do.`)') == ["Not saved", " to do."]
    for path in (ROOT / "static/js").rglob("*.js"):
        source = path.read_text(encoding="utf-8")
        is_theirs = "translation.js" in source or path.parent.name in ("widgets", "chains")
        if is_theirs:
            assert bare_sentences(source) == [], path.name


def test_no_refusal_for_annotators_is_a_bare_sentence():
    paths = [path for pattern in REFUSING.split() for path in ROOT.glob(pattern)]
    said = [
        each
        for path in paths
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        for each in _said_by(node)
    ]
    assert len(said) > 40
    literal = [ast.unparse(each) for each in said if isinstance(each, ast.Constant | ast.JoinedStr)]
    assert [text for text in literal if re.search("[a-z] [a-z]", text)] == []


def _said_by(node):
    if isinstance(node, ast.Yield) and node.value:
        return [node.value]
    says = isinstance(node, ast.Call) and re.search(
        r"Refused|ValidationError|^messages\.", ast.unparse(node.func)
    )
    return node.args[-1:] if says else []

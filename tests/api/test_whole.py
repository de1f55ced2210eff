"""Whatever a page can write, the API can too, and by the same function."""

import inspect

import pytest
from django import forms

from clausewise.api.forms import FormShape
from tests.api.calls import operations
from tests.api.writes import innermost, name_of, surface_of, takes_writes, writers_called_by
from tests.routes import routes

# By how their address begins.
PAGES_WITHOUT = {
    "A token that leaked must not give anyone an account, or more tokens.": (
        "/account/ /accounts/ /tokens/"
    ),
    "A script has a token, and no session.": (
        "/sign-in/ /sign-out/ /join/ /reset/ /forgotten/ /openid/"
    ),
    "A crowd's worker is a guest, who has no token.": "/study/",
}
FUNCTIONS_WITHOUT = {
    "jobs.queue.enqueue": "The server's page asks for a backup. A script has the command.",
    "annotation.projects.prepared.ask": "It only has the worker prepare what a page shows.",
    "annotation.importing.uploads.read_again": "A script gives the options with its upload.",
    "annotation.importing.model_labels.start_uploads": "A script waits for `import_tables`.",
    "annotation.crowd.trust.submit": "It is a worker's submission.",
    "annotation.work.batches.hand_in_alone": "A script hands in its training a batch at a time.",
    "annotation.anaphors.hits.accept": "`anaphors/` accepts the same hits by their keys.",
    "annotation.work.batches.release_abandoned": "Taking a batch does it too.",
}


def pages():
    views = {pattern: innermost(view) for pattern, view in routes() if "/api/" not in pattern}
    return {pattern: view for pattern, view in views.items() if takes_writes(view)}


def api_writes():
    return {each.function.__name__: each for _, method, each in operations() if method != "get"}


def lacking(api):
    """Each page that takes a write, with the functions by which it writes and the API does not."""
    reached = {
        name for each in api.values() for name in writers_called_by(innermost(each.function))
    }
    views = dict(routes())
    exempt = tuple(" ".join(PAGES_WITHOUT.values()).split())
    return {
        name: pattern
        for pattern, view in pages().items()
        if not pattern.startswith(exempt) and not hasattr(views[pattern], "writes_nothing")
        # A page whose write was not found must not pass for that.
        for name in (writers_called_by(view) or {name_of(view)}) - reached
    }


def test_the_api_calls_every_function_by_which_a_page_writes():
    found = lacking(api_writes())
    assert {name: page for name, page in found.items() if name not in FUNCTIONS_WITHOUT} == {}
    assert found.keys() == FUNCTIONS_WITHOUT.keys(), "an exception is no longer needed"


@pytest.mark.parametrize(
    ("operation", "function"),
    [
        ("answer_training_item", "annotation.gold.rulings.answer"),
        ("revise_guideline", "annotation.projects.guidelines.revise"),
        ("restart_training", "annotation.work.training.restart"),  # one of a page's two buttons
        ("apply_gold_method", "agreement.estimates.making.apply"),  # by way of a task
        ("freeze_report", "agreement.reports.freezing.freeze"),  # imported inside the view
    ],
)
def test_a_missing_operation_is_noticed(operation, function):
    api = api_writes()
    del api[operation]
    assert function in lacking(api)


def test_every_setting_on_a_page_is_a_key_of_the_api():
    """One function stores them all, so that calling it proves nothing."""
    keys = set()
    for each in api_writes().values():
        shape = each.body
        owner = shape.form if shape and issubclass(shape, FormShape) else shape
        meta = getattr(owner, "Meta", None)
        keys |= {(meta.model, key) for key in shape().fields} if meta else set()
    on_pages = {
        (form.Meta.model, key)
        for view in pages().values()
        for form in surface_of(view)
        if inspect.isclass(form) and issubclass(form, forms.ModelForm)
        if form.__module__.startswith(("annotation", "agreement"))
        for key in form.base_fields
    }
    assert len(on_pages) > 20
    assert on_pages - keys == set()

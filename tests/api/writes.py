"""Which functions that write a view calls, found by reading the source."""

import ast
import inspect
import re
import sys
import textwrap
from functools import cache
from types import FunctionType

from django.db.models import Model

OURS = {"accounts", "agreement", "annotation", "clausewise", "common", "corpora", "jobs"}
# Code that only passes a request on. What it calls is what the page or the API does.
SURFACE = re.compile(r"\.(views|forms|api|background|actions|outbox)(\.|$)")
# It stores what it has worked out, for the next reader.
CACHES = {"annotation.items.cutting.segments_of"}
ORM_WRITES = {
    *("create", "get_or_create", "update_or_create", "bulk_create", "bulk_update"),
    *("save", "delete", "executemany", "create_user"),
}


def name_of(function):
    return f"{function.__module__}.{function.__qualname__}"


def innermost(view):
    view = getattr(view, "view_class", view)
    return inspect.unwrap(view)


@cache
def _tree(code):
    tree = ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]
    tree.decorator_list = []
    return tree


def _is_ours(thing):
    is_code = isinstance(thing, FunctionType | type) and thing.__name__ != "<lambda>"
    return is_code and thing.__module__.partition(".")[0] in OURS


@cache
def _named_in(code):
    """Our functions and classes that it mentions, whether it calls them or hands them on."""
    scope, nodes = dict(vars(sys.modules[code.__module__])), list(ast.walk(_tree(code)))
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            exec(ast.unparse(node), scope)

    def find(node):
        if isinstance(node, ast.Attribute):
            owner = find(node.value)
            is_namespace = inspect.ismodule(owner) or inspect.isclass(owner)
            return getattr(owner, node.attr, None) if is_namespace else None
        return scope.get(node.id) if isinstance(node, ast.Name) else None

    named = list(map(find, nodes))
    named += [each for table in named if type(table) is dict for each in table.values()]
    found = (inspect.unwrap(each) for each in named if callable(each))
    return {each for each in found if _is_ours(each) and each is not code}


@cache
def _writes_itself(code):
    if name_of(code) in CACHES:
        return False
    for node in ast.walk(_tree(code)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            verb, owner = node.func.attr, ast.unparse(node.func.value)
            if any(each.__name__ == verb for each in _named_in(code)):
                continue  # a function of ours with such a name, as in `lifecycle.create`
            # A dict and a set have `update` too, but take no keywords here, forms' aside.
            is_update = verb == "update" and node.keywords and not node.args
            if verb in ORM_WRITES or (is_update and not owner.endswith((".initial", ".attrs"))):
                return True
    return False


def _reach(code, follows):
    seen, waiting = {code}, [code]
    while waiting:
        new = {each for each in _named_in(waiting.pop()) if follows(each)} - seen
        seen |= new
        waiting += new
    return seen


@cache
def _writes(code):
    is_model = inspect.isclass(code) and issubclass(code, Model)
    return not is_model and any(map(_writes_itself, _reach(code, inspect.isfunction)))


def surface_of(view):
    """The view, with the helpers and forms that it uses."""
    return _reach(view, lambda each: SURFACE.search(each.__module__))


@cache
def takes_writes(view):
    """Whether it looks at the method or the body. Whoever else's view it is may do so."""
    if not _is_ours(view) or inspect.isclass(view):
        return True
    source = "".join(map(inspect.getsource, surface_of(view)))
    return bool(re.search(r"POST|posted\(|request\.(method|body|FILES)|require_http", source))


@cache
def writers_called_by(view):
    """A view or a form that writes by itself counts as one, since the API could not call it."""
    if not _is_ours(view):
        return set()
    surface = surface_of(view)
    called = {each for code in surface for each in _named_in(code)} - surface
    return {*map(name_of, filter(_writes, called)), *map(name_of, filter(_writes_itself, surface))}

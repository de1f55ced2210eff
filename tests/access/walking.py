"""Ask any route as any visitor, see what that wrote, and leave no trace."""

import re
from copy import deepcopy
from dataclasses import dataclass

from django.db import connection, transaction
from django.http import HttpResponseBase
from django.test import Client

from accounts import tokens
from clausewise.api.urls import urlpatterns
from tests.access.rules import Answer
from tests.routes import routes

PARAMETER = re.compile(r"(?:([\w-]+)/)?<\w+:(\w+)>")
WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "(\w+)"')
BOOKKEEPING = {"django_session", "accounts_token"}


def served():
    """The pattern of each route and method, by the key that the rules know it by."""
    pages = [(path, None) for path, _ in routes() if path != "/api/v1/<path:route>"]
    operations = [
        (f"/{route.pattern}", method.upper())
        for route in urlpatterns
        for method in route.callback.cls.http_method_names
    ]
    return {(re.sub("<.*?>", "*", path), method): path for path, method in pages + operations}


def address(pattern, values):
    """An id is looked up by the word before it, and any other parameter by its name."""

    def fill(match):
        before, name = match.groups()
        value = values[before] if before in values and name != "name" else values[name]
        return f"{before}/{value}" if before else str(value)

    return PARAMETER.sub(fill, pattern)


@dataclass
class Visit:
    response: HttpResponseBase
    body: bytes
    written: set[str]

    @property
    def answer(self):
        status, onward = self.response.status_code, self.response.get("Location", "")
        if status == 401 or onward.startswith("/sign-in/?next="):
            return Answer.SIGN_IN
        if re.fullmatch(r"/study/[\w-]+/", onward):
            return Answer.TO_LINK
        return {403: Answer.DENIED, 404: Answer.HIDDEN}.get(status, Answer.IN)


class Visitor:
    """They show all that they have: their session, and a token."""

    def __init__(self, user=None):
        self.client = Client()
        if user:
            self.client = Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'test')}"})
            self.client.force_login(user)

    def ask(self, method, address):
        written, cookies = set(), deepcopy(self.client.cookies)

        def watch(execute, sql, parameters, many, context):
            result = execute(sql, parameters, many, context)
            if (write := WRITE.match(sql)) and (context["cursor"].rowcount or "INSERT" in write[0]):
                written.add(write[1])
            return result

        with transaction.atomic(), connection.execute_wrapper(watch):
            response = self.client.generic(method, address)
            body = response.getvalue()
            transaction.set_rollback(True)
        self.client.cookies = cookies
        return Visit(response, body, written - BOOKKEEPING)

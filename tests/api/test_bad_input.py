import pytest

from annotation.work import assignment
from tests.api.calls import Api, addresses, operations
from tests.cast import document

BODIES = [
    b"[" * 100_000,
    b'{"a":' * 500 + b"1" + b"}" * 500,
    rb'{"name": "a\u0000b"}',
    rb'{"\ud800": 1}',
    b'{"name": ' + b"9" * 5000 + b"}",
    b"\xff\xfe\xfd",
    b"null",
    b"[]",
]
VALUES = ["1e999", "NaN", '"nan"', "9" * 400, "-1", "[[]]", '{"a": {}}', "null", '""']


@pytest.fixture
def cleo(team):
    team.add(document("lion", 1))
    member = team.join("Cleo", "lead", "annotator")
    assignment.next_batch(member)
    return Api(member)


def test_no_operation_takes_a_body_that_cannot_be_stored(cleo):
    for pattern, method, operation in operations():
        for body in BODIES if operation.body else ():
            reply = cleo.send(method, addresses(pattern, cleo.project)[0], body)
            assert reply.status_code == (415 if operation.takes_files else 400), pattern
            assert reply.json().keys() == {"detail", "problems"}


def test_no_filter_takes_nul_and_no_id_is_too_large(cleo):
    for pattern, method, operation in operations():
        if method == "get":
            address = addresses(pattern, cleo.project)[0]
            for name in operation.query().fields:
                assert cleo.get(address, **{name: "\0"}).status_code == 400
                assert cleo.get(address, **{name: "9" * 30}).status_code < 500
            if "<int:id>" in pattern:
                huge = addresses(pattern.replace("<int:id>", "9" * 30), cleo.project)[0]
                needed = {"name": "report.md"} if "frozen" in pattern else {}
                assert cleo.get(huge, **needed).status_code == 404


@pytest.mark.parametrize("key", ["revision", "seconds", "values"])
def test_odd_values_in_an_edit_are_refused(team, cleo, key):
    path = f"batches/{cleo.results('batches/')[0]['id']}/judgments/"
    for value in VALUES:
        entry = f'{{"item": {team.item(1).pk}, "values": {{}}, "{key}": {value}}}'
        assert cleo.post(path, f'{{"judgments": [{entry}]}}').status_code == 422, value


def test_a_body_past_the_limit_is_refused(cleo, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    assert cleo.send("patch", "", {"description": "x" * 100}).status_code == 400


def test_an_unknown_route_gets_json_with_a_hint(cleo):
    assert "End it with a slash" in cleo.get("items").json()["detail"]
    assert cleo.get("nothing/").status_code == 404

"""An annotator's requests make the same queries however much there is, and has been done."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.work import batches
from tests.cast import STATE, document, new_key, to_do

QUERIES = {"work page": 13, "next batch": 23, "labelling page": 17, "save": 5, "submit": 13}


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("documents", "clauses", "done"), [(5, 2, 1), (12, 6, 3)])
def test_the_number_of_queries_does_not_grow(team, visit, documents, clauses, done):
    team.add(*(document(f"text {number}", clauses) for number in range(documents)))
    for member in [team.ann, team.ben] * done:
        batches.submit(team.label(member, [STATE] * clauses, submit=False), new_key())
    client, counts = visit(team.ann), {}

    def counted(name, request, *arguments):
        with CaptureQueriesContext(connection) as queries:
            response = request(*arguments)
        counts[name] = sum("SAVEPOINT" not in query["sql"] for query in queries)
        return response

    def send(name, **entry):
        body = {"user": str(team.ann.user.key), "entries": [entry | {"batch": batch.pk}]}
        response = counted(name, client.post, "/outbox/", body, "application/json")
        assert response.json()["results"] == [{"saved": True}]

    counted("work page", client.get, team.url("work/"))
    page = counted("next batch", client.post, team.url("work/")).url
    batch = counted("labelling page", client.get, page).context["batch"]
    edits = {judgment.item_id: new_key() for judgment in to_do(batch)}
    for item, key in edits.items():
        send("save", id=key, item=item, values=STATE, seconds=1, guideline=1)
    send("submit", id=new_key(), type="submit", builds_on=edits)
    assert counts == QUERIES

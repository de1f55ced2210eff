from accounts import tokens
from tests.cast import document


def test_a_full_page_of_items_may_have_a_document_for_each(team, client):
    team.add(*(document(f"post{number}", 1) for number in range(1000)))
    headers = {"Authorization": f"Bearer {tokens.issue(team.lena.user, 'test')}"}
    page = client.get("/api/v1/projects/lions/items/?page_size=1000", headers=headers).json()
    assert page["results"][999]["text"] == "Clause 1 of post999 holds."

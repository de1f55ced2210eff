from tests import hostile_uploads


def test_every_hostile_file_is_refused_by_page_api_and_command_within_a_gigabyte():
    outcomes = hostile_uploads.outcomes()
    assert {each["way"] for each in outcomes} == {"page", "api", "command", "outbox"}
    assert [each for each in outcomes if each["stored"] or not each["refused"]] == []

import pytest

from corpora.formats import ReadOptions
from tests.corpora.formats.samples import document, problems

LINES = "\nShe left \nbecause it rained.\n \n\nNobody minded.\n"
MARKED = "<P>\n<S> She left\nbecause it rained. </S> <P>\n<edu>Nobody minded.</edu>"


@pytest.mark.parametrize("content", [LINES, LINES.replace("\n", "\r\n"), MARKED])
def test_each_line_is_a_clause_and_blank_lines_end_paragraphs(content):
    rain = document({"rain.edus": content})
    assert rain.text == "She left because it rained.\n\nNobody minded."
    clauses = [rain.text[each.begin : each.end] for each in rain.segments]
    assert clauses == ["She left", "because it rained.", "Nobody minded."]


def test_plain_text_is_read_by_line_only_on_request():
    assert document({"rain.txt": LINES}).segments is None
    rain = document({"rain.txt": LINES}, options=ReadOptions(one_per_line=True))
    assert [each.line for each in rain.segments] == [2, 3, 6]


def test_markup_alone_is_refused():
    assert problems({"a.edu": "<P>\n"}) == ["a.edu: the file has only markup, and no clause"]

import json

import pytest

from corpora.formats import SourceFile, read

TEXT = "  Owls hunt. "


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("spans.csv", f'document,text,begin,end\nowl,"{TEXT}",2,6\n'),
        ("unquoted.csv", 'document,text,begin,end,note\nowl,  Owls hunt. ,2,6,"Say, ""who"""'),
        ("spans.jsonl", json.dumps({"document": "owl", "text": TEXT, "begin": 2, "end": 6})),
    ],
)
def test_offsets_count_the_white_space_at_the_start_of_a_cell(name, content):
    [document] = read([SourceFile(name, content.encode())]).documents
    [segment] = document.segments
    assert (document.text, document.text[segment.begin : segment.end]) == (TEXT, "Owls")
